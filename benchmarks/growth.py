"""Whether time grows faster than the job: each command at a usual size, and at ten times it."""

import os
import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import soundfile

import station
from benchmarks.bench import LINEAR, Bench, Figure, cpu_seconds
from benchmarks.scale import grow
from station.core.biometrics import RATE
from station.media.files import read_audio, read_image
from station.media.takes import find_takes

PEOPLE, TAKES = 20, 2
"""How many people a usual job has, and the most takes that each has enrolled or probed."""
IMPORTS = {
    "standard": ("standard", True, "desk", 500),
    "standard without the models": ("standard", False, "desk", 150),
    "alam2014": ("alam2014", False, "desk", 150),
    "agrawal2007": ("agrawal2007", False, "iris", 150),
}
"""The method, whether it has the models, the corpus, and how many people a usual gallery has."""
NEWCOMERS = 64


def growth(bench: Bench) -> Iterator[Figure]:
    os.environ["STATION_PASSPHRASE"] = "for timing only"
    for corpus, methods in (("desk", ("standard", "alam2014")), ("iris", ("agrawal2007",))):
        usual, tenfold = (_commands(bench, corpus, methods, PEOPLE * times) for times in (1, 10))
        for what in usual:
            yield Figure(f"{corpus}, {PEOPLE} people: {what}", usual[what], "s")
            yield Figure("  ten times as many", tenfold[what] / usual[what], "x", at_most=LINEAR)
    yield from imports(bench)
    yield from _large_files(bench)


def imports(bench: Bench) -> Iterator[Figure]:
    """Whether a person of one take costs more to import into a gallery of ten times the size."""
    for title, (method, has_models, corpus, size) in IMPORTS.items():
        root = bench.scratch / f"import {title}"
        models = bench.models if has_models else root / "no models"
        _copy_people(bench.corpora / corpus, root, 1 + NEWCOMERS, takes=1)
        (root / "first").mkdir()
        (root / "enroll" / "0").rename(root / "first" / "0")
        _import(root / "first", root / "gallery", models, method)
        costs = []
        for people in (size, 10 * size):
            grow(root / "gallery", models, people, method)
            copy = shutil.copytree(root / "gallery", root / str(people))
            costs.append(1000 * _import(root / "enroll", copy, models, method) / NEWCOMERS)
        shutil.rmtree(root)
        yield Figure(f"import a person beside {size:,}, {title}", costs[0], "ms CPU")
        yield Figure("  beside ten times as many", costs[1] / costs[0], "x", at_most=LINEAR / 10)


def _import(source: Path, gallery: Path, models: Path, method: str) -> float:
    """CPU seconds, once the gallery is open and the networks are loaded."""
    with station.open(gallery, models=models, method=method) as desk:
        desk.models.warm_up()
        return cpu_seconds(lambda: list(desk.import_people(desk.plan_import(source))))


def _commands(bench: Bench, corpus: str, methods: tuple[str, ...], people: int) -> dict[str, float]:
    root = bench.scratch / f"{corpus}-{people}"
    _copy_people(bench.corpora / corpus, root, people)
    gallery, one = ("--gallery", root / "gallery"), sorted(root.glob("probe/0/*"))[:2]
    commands = {"import": ("import", root / "enroll", *gallery)}
    for method in methods:
        chosen = ("--method", method)
        if method != "standard":
            commands[f"template rebuild, {method}"] = ("identify", *one, *gallery, *chosen)
        each = ("identify", "--each", root / "probe", *gallery)
        commands[f"identify --each, {method}"] = (*each, *chosen)
    commands["evaluate"] = ("evaluate", root)
    commands["export"] = ("export", root / "export.station", *gallery)
    return {what: bench.station(*command)[0] for what, command in commands.items()}


def _copy_people(corpus: Path, root: Path, count: int, takes: int = TAKES) -> None:
    """Where the corpus runs out, its people are used again under new names."""
    names = sorted(folder.name for folder in (corpus / "enroll").iterdir())
    for number in range(count):
        for source, target in (("enroll", "enroll"), ("dev", "probe")):
            (folder := root / target / str(number)).mkdir(parents=True)
            for take in find_takes(corpus / source / names[number % len(names)])[:takes]:
                for path in (*take.paths, *take.irises):
                    shutil.copyfile(path, folder / path.name)


def _large_files(bench: Bench) -> Iterator[Figure]:
    photo, sound = sorted((bench.corpora / "desk" / "dev").glob("*/*"))[:2]
    large, long = bench.scratch / "large.jpg", bench.scratch / "long.wav"
    cv2.imwrite(str(large), cv2.resize(read_image(photo), (3300, 3660)))
    soundfile.write(long, np.resize(read_audio(sound), 60 * RATE), RATE)
    gallery = ("--gallery", bench.scratch / f"desk-{PEOPLE}" / "gallery")
    for method in ("standard", "alam2014", "agrawal2007"):
        identify = partial(bench.station, "identify", *gallery, "--method", method)
        identify(photo, sound)  # Builds the templates.
        yield Figure(f"one identify, {method}", identify(photo, sound)[0], "s")
        yield Figure("  a 12-megapixel photo and a minute of speech", identify(large, long)[0], "s")
