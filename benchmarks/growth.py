"""Whether time grows faster than the job: each command at a usual size, and at ten times it."""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import soundfile

from benchmarks.bench import Bench, Figure
from station.core.biometrics import RATE
from station.media.files import read_audio, read_image

PEOPLE = 20
LINEAR = 12
"""Ten times the job may take this many times as long."""


def growth(bench: Bench) -> Iterator[Figure]:
    os.environ["STATION_PASSPHRASE"] = "for timing only"
    for corpus, methods in (("desk", ("standard", "alam2014")), ("iris", ("agrawal2007",))):
        usual, tenfold = (_commands(bench, corpus, methods, PEOPLE * times) for times in (1, 10))
        for what in usual:
            yield Figure(f"{corpus}, {PEOPLE} people: {what}", usual[what], "s")
            yield Figure("  ten times as many", tenfold[what] / usual[what], "x", at_most=LINEAR)
    yield from _large_files(bench)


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


def _copy_people(corpus: Path, root: Path, count: int) -> None:
    """Where the corpus runs out, its people are used again under new names."""
    names = sorted(folder.name for folder in (corpus / "enroll").iterdir())
    for number in range(count):
        for source, target in (("enroll", "enroll"), ("dev", "probe")):
            (folder := root / target / str(number)).mkdir(parents=True)
            for path in (corpus / source / names[number % len(names)]).iterdir():
                (folder / path.name).write_bytes(path.read_bytes())


def _large_files(bench: Bench) -> Iterator[Figure]:
    photo, sound = sorted((bench.corpora / "desk" / "dev").glob("*/*"))[:2]
    large, long = bench.scratch / "large.jpg", bench.scratch / "long.wav"
    cv2.imwrite(str(large), cv2.resize(read_image(photo), (3300, 3660)))
    soundfile.write(long, np.resize(read_audio(sound), 60 * RATE), RATE)
    gallery = ("--gallery", bench.gallery("desk"))
    for method in ("standard", "alam2014", "agrawal2007"):
        identify = partial(bench.station, "identify", *gallery, "--method", method)
        identify(photo, sound)  # Builds the templates.
        yield Figure(f"one identify, {method}", identify(photo, sound)[0], "s")
        yield Figure("  a 12-megapixel photo and a minute of speech", identify(large, long)[0], "s")
