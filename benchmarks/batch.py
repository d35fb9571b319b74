"""Whole commands: a folder of takes beside the peers, an import, and start-up."""

import json
import os
from collections.abc import Iterator
from statistics import median
from unittest.mock import patch

from benchmarks.bench import Bench, Figure
from station.networks.runtime import ON_REQUEST, precision

ROUNDS = 5
"""The station and the peers take turns, so that a busy moment falls on both."""
TARGETS = {"float32": 2, "int8": 2, "bfloat16": 3}
"""By the numbers that the networks run in: how many times as fast as the peers run apart."""


def batch(bench: Bench) -> Iterator[Figure]:
    wild, gallery = bench.corpora / "wild", bench.gallery("wild")
    enrolled = {folder.name for folder in (wild / "enroll").iterdir()}
    stations = {asked: {"STATION_PRECISION": asked} for asked in ON_REQUEST} | {precision(): {}}

    def run(system: str, part: str = "probe") -> tuple[float, str]:
        if system not in stations:
            return bench.peer("each", system, wild)
        with patch.dict(os.environ, stations[system]):
            return bench.station("identify", "--each", wild / part, "--gallery", gallery, "--json")

    for system in stations:
        run(system, f"dev/{min(enrolled)}")  # Compiles the networks.
    for system in ("opencv", "sherpa", "glued", "dlib"):
        bench.peer("enroll", system, wild)
    runs = {system: [run(system)] for system in (*stations, "opencv", "sherpa", "glued", "dlib")}
    for system in [*stations, "opencv", "sherpa"] * (ROUNDS - 1):
        runs[system].append(run(system))

    pace = {}
    for system, own in runs.items():
        lines = own[0][1].splitlines()
        pace[system] = 1000 * median(seconds for seconds, _ in own) / len(lines)
        answers = list(map(_said if system in stations else str.split, lines))
        rank_1, fnir = _accuracy(answers, enrolled)
        name = f"station in {system}" if system in stations else system
        what = f"wild/probe: {name} (rank-1 {rank_1:.1%}, FNIR {fnir:.1%} at 1% FPIR)"
        yield Figure(what, pace[system], "ms/take")
    apart = pace["opencv"] + pace["sherpa"]
    yield Figure("opencv and sherpa run apart, their sum", apart, "ms/take")
    for system in stations:
        what = f"  the station's speed over that, in {system}"
        yield Figure(what, apart / pace[system], "x", at_least=TARGETS.get(system))
    for system in ("glued", "dlib"):
        yield Figure(f"  its speed by default over {system}", pace[system] / pace[precision()], "x")


def crowd(bench: Bench) -> Iterator[Figure]:
    people, gallery = bench.corpora / "crowd" / "enroll", bench.scratch / "gallery-crowd"
    seconds, _ = bench.station("import", people, "--gallery", gallery)
    pace = 1000 * seconds / len(list(people.iterdir()))
    yield Figure("import of crowd, one photo a person", pace, "ms each", at_most=24)


def start(bench: Bench) -> Iterator[Figure]:
    take = sorted((bench.corpora / "wild" / "dev").glob("*/*"))[:2]
    one = ("identify", *take, "--gallery", bench.gallery("wild"))
    for what, command, most in (("station --help", ("--help",), 0.3), ("one identify", one, 1.5)):
        yield Figure(what, median(bench.station(*command)[0] for _ in range(5)), "s", at_most=most)


def _said(line: str) -> list[str]:
    """As the peers print it: who it is, who is first, and their score."""
    result = json.loads(line)
    [first, *_] = result["candidates"] or [{"subject": "", "score": "-inf"}]
    return [result["probe"].split("/")[0], first["subject"], first["score"]]


def _accuracy(answers: list[list[str]], enrolled: set[str]) -> tuple[float, float]:
    """Rank-1, and FNIR at the threshold that names 1% of strangers."""
    strangers = sorted(float(score) for truth, _, score in answers if truth not in enrolled)
    threshold = strangers[-1 - len(strangers) // 100]
    mated = len(answers) - len(strangers)
    right = [float(score) for truth, first, score in answers if truth == first]
    return len(right) / mated, 1 - sum(score > threshold for score in right) / mated
