"""Large galleries. Their people are random templates beside real ones, for timing only."""

import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median

import numpy as np
import psutil

from benchmarks.bench import Bench, Figure
from station.app.enrollment import Enrollment
from station.core.biometrics import Modality, Take
from station.engine.methods import load_method
from station.engine.search import Engine
from station.gallery.records import NewSample
from station.gallery.store import Gallery
from station.media.takes import find_takes

TARGETS = {1000: (None, None, 500), 10_000: (5, None, None), 100_000: (30, 5, 1500)}
"""For each size: the most ms to search, s to open, and MB."""


def scale(bench: Bench) -> Iterator[Figure]:
    folder = bench.scratch / "gallery-large"
    bench.station("import", bench.corpora / "wild" / "enroll", "--gallery", folder)
    for size in TARGETS:
        grow(folder, bench.models, size)
        # A fresh process, so that its memory is the gallery's alone.
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            yield from process.submit(_measure, bench, folder, size).result()


def grow(folder: Path, models: Path | None, size: int, method: str = "standard") -> None:
    """Add people to a gallery until it has `size`. Their templates are its first's, shuffled."""
    loaded, rng = load_method(method, models), np.random.default_rng(size)
    speck = [NewSample(Modality.FACE, np.zeros((8, 8, 3), np.uint8), 1.0, "generated")]
    with Gallery.open(folder) as gallery, gallery.transaction():
        like = {name: gallery.templates(name, [1])[1] for name in loaded.template_names}
        for number in range(len(gallery.people()), size):
            drawn = {r.name: rng.permuted(like[r.name], axis=-1) for r in loaded.recognizers}
            gallery.store_templates(
                gallery.add_person(f"generated {number}", speck).id, like | drawn
            )


def _measure(bench: Bench, folder: Path, size: int) -> list[Figure]:
    method = load_method("standard", bench.models)
    takes = [files.read() for files in find_takes(bench.corpora / "wild" / "dev")[:40]]
    probes = [method.probe(take) for take in takes]
    start = time.perf_counter()
    with Gallery.open(folder) as gallery:
        station = Engine(gallery, method)
        opened = time.perf_counter() - start
        searches = []
        for probe in probes:
            start = time.perf_counter()
            station.identify(probe)
            searches.append(1000 * (time.perf_counter() - start))
        megabytes = psutil.Process().memory_info().rss / 2**20
        own = find_takes(min((bench.corpora / "wild" / "enroll").iterdir()))
        save, remove = _save_and_remove(station, [files.read() for files in own])
    search, opening, memory = TARGETS[size]
    return [
        Figure(f"{size:,} people: open", opened, "s", at_most=opening),
        Figure("  memory, with the networks", megabytes, "MB", at_most=memory),
        Figure("  search and fusion of one probe", median(searches), "ms", at_most=search),
        Figure("  save one person, until they can be found", save, "s", at_most=1),
        Figure("  remove one person, until they cannot", remove, "s", at_most=1),
    ]


def _save_and_remove(station: Engine, takes: list[Take]) -> tuple[float, float]:
    review = Enrollment(station).review(
        [station.method.acquire(take, enrolling=True) for take in takes]
    )
    start = time.perf_counter()
    person = Enrollment(station).save_new("newcomer", review).person
    station.watchlist()
    saved = time.perf_counter()
    station.gallery.remove(person.id)
    station.watchlist()
    return saved - start, time.perf_counter() - saved
