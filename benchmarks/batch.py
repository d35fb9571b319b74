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
        lines = own[0][1].splitlines()
        pace[system] = 1000 * median(seconds for seconds, _ in own) / len(lines)
        rank_1, fnir = _accuracy(
            list(map(_said if system == "station" else str.split, lines)), enrolled
        )
        what = f"wild/probe: {system} (rank-1 {rank_1:.1%}, FNIR {fnir:.1%} at 1% FPIR)"
        yield Figure(what, pace[system], "ms/take")
    for system in list(runs)[1:]:
        ratio, least = pace[system] / pace["station"], 2 if system == "glued" else None
        yield Figure(f"  the station's speed over {system}", ratio, "x", at_least=least)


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
