"""Results as JSON. Rates are shares from 0 to 1, and a figure that does not exist is null."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from math import isfinite
from typing import Any

import numpy as np

from station.evaluation.evaluation import Evaluation
from station.evaluation.measures.ranking import Confidences
from station.evaluation.measures.rates import Rate, Tradeoff
from station.evaluation.papers.agrawal2007 import AGRAWAL_TABLE, StageRow
from station.evaluation.papers.alam2014 import claims
from station.evaluation.scores.benchmark import Benchmark


def to_json(evaluation: Evaluation) -> dict[str, Any]:
    """`evaluation` as JSON values, without the score matrices and the SVM map's points."""
    stages = evaluation.stages
    found = _fields(evaluation, "scores") | {
        "problems": [{"take": take, "reason": why} for take, why in evaluation.problems],
        "noise": [
            _fields(cell) | {"cmc": {k: [r.value for r in rates] for k, rates in cell.cmc.items()}}
            for cell in evaluation.noise
        ],
        "claims": claims(evaluation.noise),
        "stages": stages and _fields(stages, "svm", "points", "genuine", "accepted"),
    }
    return {key: plain(value) for key, value in found.items()}


def benchmark_json(found: Benchmark) -> dict[str, Any]:
    """`found` as JSON values, without its scores."""
    own = _fields(found, "people", "mates", "probe_names", "scores", "fitted")
    return {key: plain(x) for key, x in (own | {"equal_error": found.equal_error}).items()}


def plain(value: object) -> Any:
    """Convert `value` to dicts, lists, text, finite numbers and None."""
    match value:
        case Rate():
            value = _fields(value, "by_person")
        case Tradeoff():
            value = _fields(value) | {"equal_error": value.equal_error}
        case StageRow():
            paper = AGRAWAL_TABLE.get((value.stage, value.name))
            value = _fields(value) | {
                "accuracy": value.accuracy,
                "paper": paper
                and dict(zip(("accuracy", "far", "frr"), _shares(paper), strict=True)),
            }
        case Confidences(right, mated, margin, probability):
            kinds = {"right": right, "wrong": mated & ~right, "stranger": ~mated}
            value = {
                kind: {"margin": margin[chosen], "probability": probability[chosen]}
                for kind, chosen in kinds.items()
            }
        case _ if is_dataclass(value):
            value = _fields(value)
    match value:
        case Mapping():
            return {str(key): plain(item) for key, item in value.items()}
        case list() | tuple() | np.ndarray():
            return [plain(item) for item in value]
        case float() | np.floating():
            return float(f"{value:.7g}") if isfinite(value) else None
    return value


def _fields(value: Any, *without: str) -> dict[str, Any]:
    return {f.name: getattr(value, f.name) for f in fields(value) if f.name not in without}


def _shares(percentages: tuple[float, ...]) -> list[float]:
    return [percentage / 100 for percentage in percentages]
