"""Whole commands: a folder of takes beside the peers, and start-up."""

import json
from collections.abc import Iterator
from statistics import median

from benchmarks.bench import Bench, Figure

ROUNDS = 3
"""The station and the glued peers take turns, so that a busy moment falls on both."""


def batch(bench: Bench) -> Iterator[Figure]:
    wild, gallery = bench.corpora / "wild", bench.gallery("wild")
    each = ("identify", "--each", wild / "probe", "--gallery", gallery, "--json")
    enrolled = {folder.name for folder in (wild / "enroll").iterdir()}
    runs: dict[str, list[tuple[float, str]]] = {"station": []}
    for system in ("opencv", "sherpa", "dlib", "glued"):
        bench.peer("enroll", system, wild)
        runs[system] = [] if system == "glued" else [bench.peer("each", system, wild)]
    for _ in range(ROUNDS):
        runs["station"].append(bench.station(*each))
        runs["glued"].append(bench.peer("each", "glued", wild))

    pace = {}
    for system, own in runs.items():
        pairs = [
            _said(line) if system == "station" else line.split() for line in own[0][1].splitlines()
        ]
        mated = [truth == first for truth, first in pairs if truth in enrolled]
        pace[system] = 1000 * median(seconds for seconds, _ in own) / len(pairs)
        rank_1 = sum(mated) / len(mated)
        yield Figure(
            f"wild/probe, whole process: {system} (rank-1 {rank_1:.1%})", pace[system], "ms/take"
        )
    for system in list(runs)[1:]:
        ratio, least = pace[system] / pace["station"], 2 if system == "glued" else None
        yield Figure(f"  the station's speed over {system}", ratio, "x", at_least=least)


def start(bench: Bench) -> Iterator[Figure]:
    take = sorted((bench.corpora / "wild" / "dev").glob("*/*"))[:2]
    one = ("identify", *take, "--gallery", bench.gallery("wild"))
    for what, command, most in (("station --help", ("--help",), 0.3), ("one identify", one, 1.5)):
        yield Figure(what, median(bench.station(*command)[0] for _ in range(5)), "s", at_most=most)


def _said(line: str) -> list[str]:
    result = json.loads(line)
    first = result["candidates"][0]["subject"] if result["candidates"] else ""
    return [result["probe"].split("/")[0], first]
