"""A large gallery on a PostgreSQL server that this starts, over loopback.

Most of its people are random templates with no samples, which a desk does not read as it starts.
"""

import shutil
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median

import numpy as np

import station
from benchmarks.bench import Bench, Figure
from station.core.subspace import unit
from station.engine.methods import load_method
from station.engine.search import Engine
from station.gallery import counters, shelf, tables
from station.gallery.moving import move
from station.gallery.names import Details
from station.gallery.store import Gallery
from station.media.takes import find_takes
from tests.postgres import Postgres

SIZES = (10_000, 100_000)
_AT_ONCE = 5000


def shared(bench: Bench, sizes: tuple[int, ...] = SIZES) -> Iterator[Figure]:
    folder = bench.scratch / "gallery-shared"
    shutil.copytree(bench.gallery("wild"), folder)
    with Postgres(quick=False) as server:
        for size in sizes:
            _grow(folder, size)
            url, copy = server.new_database(), bench.scratch / f"gallery-moved-{size}"
            with Gallery.open(shutil.copytree(folder, copy)) as gallery:
                start = time.perf_counter()
                move(gallery, url)
            yield Figure(f"{size:,} people: move to the server", time.perf_counter() - start, "s")
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                yield from process.submit(_measure, bench, url, folder).result()


def _grow(folder: Path, size: int) -> None:
    """Straight into the tables, since enrolling one by one would take minutes."""
    rng = np.random.default_rng(size)
    with Gallery.open(folder) as gallery, gallery.transaction():
        database, consent = gallery.database, gallery.consent(1)
        database.run("PRAGMA cache_size = -500000")
        names = {row.id: row.name for row in database.select(tables.recognizers)}
        for start in range(len(gallery.people()), size, _AT_ONCE):
            numbers = range(start, min(start + _AT_ONCE, size))
            added = gallery.add_people([Details(f"No. {n}", f"E{n}", "") for n in numbers], consent)
            for first in database.select(tables.templates, person=1):
                name = names[first.recognizer]
                like = gallery.templates(name, [1])[1]
                drawn = np.broadcast_to(like, (len(added), *like.shape))
                if like.dtype == np.float16 and like.size > 100:  # An embedding.
                    drawn = unit(rng.standard_normal(drawn.shape, np.float32)).astype(like.dtype)
                slots, kind = counters.take(database, tables.shelf, len(added)), name.split("/")[0]
                contents, rows = [], []
                for person, slot, own in zip(added, slots, drawn, strict=True):
                    content = shelf.packed(database, own.tobytes(), None)
                    contents.append({"slot": slot, "kind": kind, "content": content})
                    rows.append(first._asdict() | {"person": person.id, "slot": slot})
                database.insert(tables.shelf, *contents)
                database.insert(tables.templates, *rows)


def _measure(bench: Bench, url: str, folder: Path) -> list[Figure]:
    start, cpu = time.perf_counter(), time.process_time()
    with station.open(url) as desk:
        engine = desk.engine()
        ready, cpu = time.perf_counter() - start, time.process_time() - cpu
        with Gallery.open(url) as other_desk:
            delays = [delay for _ in range(3) for delay in _delays(other_desk, engine)]
        with Gallery.open(folder) as local:
            engines = engine, Engine(local, load_method("standard", bench.models))
            takes = find_takes(bench.corpora / "wild" / "dev")[:20]
            probes = [engine.method.probe(files.read()) for files in takes]
            # In turns, so that both meet the same load.
            times = [[_seconds(one.identify, probe) for one in engines] for probe in probes * 3]
    there, here = map(median, zip(*times, strict=True))
    return [
        Figure("  a desk is ready, with its networks", ready, "s", at_most=10),
        Figure("    the desk's CPU time for that", cpu, "s"),
        Figure("  a change reaches another desk, the median", median(delays), "s"),
        Figure(f"    the slowest of {len(delays)}", max(delays), "s", at_most=1),
        Figure("  search and fusion of one probe", 1000 * there, "ms"),
        Figure("    over the same in a local gallery", there / here, "times", at_most=1.1),
    ]


def _delays(writer: Gallery, engine: Engine) -> Iterator[float]:
    """From the commit of an enrollment, an edit and an erasure until `engine` searches by it."""

    def wait(is_new: Callable[[str], bool]) -> None:
        while not is_new(engine.watchlist().people[-1].name):  # Whoever changed last comes last.
            time.sleep(0.005)

    templates = {name: writer.templates(name, [1])[1] for name in engine.method.template_names}
    with writer.transaction():
        id = writer.add_person("newcomer", []).id
        writer.store_templates(id, templates)
    yield _seconds(wait, "newcomer".__eq__)
    writer.update(id, name="renamed")
    yield _seconds(wait, "renamed".__eq__)
    writer.remove(id)
    yield _seconds(wait, "renamed".__ne__)


def _seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start
