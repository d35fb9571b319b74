"""One candidate's score after each step, from the recognizers to the SVM."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from station.core.biometrics import Array, Modality
from station.engine.result import Ranking
from station.engine.two_level_fusion import TwoLevelFusion, first_level
from station.fusion.pipeline import CENTRE, UNDECIDED, ScoreMap, Stages

UNIT = (0.0, 1.0)


@dataclass(frozen=True)
class Step:
    """One score, and the scale that it is shown on."""

    value: float
    limits: tuple[float, float]
    """The worst end, and then the best."""
    mark: float | None = None
    """The threshold or the neutral value, which is marked on the scale."""
    lower: float | None = None
    upper: float | None = None
    """Below `lower` this score alone says impostor, and above `upper` genuine."""
    verdict: int = UNDECIDED


@dataclass(frozen=True)
class Lane:
    """The steps of one recognizer."""

    name: str
    modality: Modality
    steps: Sequence[Step]


@dataclass(frozen=True)
class Trace:
    """The steps of every recognizer for one candidate."""

    titles: Sequence[str]
    lanes: Sequence[Lane]
    """Only for the modalities that both the probe and the person have."""
    fused: Step | None
    """The SVM's score. None if these steps are only an illustration."""
    note: str


def is_two_level(ranking: Ranking) -> bool:
    """Whether `ranking` was made by two-level fusion."""
    return isinstance(ranking.method.fusion, TwoLevelFusion)


def evidence_trace(ranking: Ranking, row: int) -> Trace:
    """The steps of evidence fusion for the person in `row` of `ranking`."""
    boundary, lanes = ranking.boundary, []
    names = {r.modality: _plain(r.name) for r in ranking.method.recognizers}
    for modality in _compared(ranking, row):
        reading = ranking.readings[modality]
        span = float(np.nanmin(reading.scores)), float(np.nanmax(reading.scores))
        own = float(ranking.points[row, modality.axis])
        steps = [
            Step(float(reading.scores[row]), span[::-1] if reading.is_distance else span),
            Step(float(reading.evidence[row]), boundary.limits, boundary.neutral),
            Step(own, boundary.limits, 0, lower=boundary.veto, verdict=-(own < boundary.veto)),
        ]
        lanes.append(Lane(names[modality], modality, steps))
    note = (
        "Evidence is a log-likelihood ratio that allows for quality: 0 says nothing. It is lowered "
        "where someone else is plainly better. In the red band, a modality vetoes the match."
    )
    return Trace(
        ("Score", "Evidence", "Against rivals"),
        lanes,
        _fused(ranking, row),
        note,
    )


def two_level_trace(ranking: Ranking, row: int) -> Trace:
    """The steps of two-level fusion for the person in `row` of `ranking`.

    Under another method they are an illustration, fitted on its development points.
    """
    fusion, lanes = ranking.method.fusion, []
    for modality in _compared(ranking, row):
        reading = ranking.readings[modality]
        if isinstance(fusion, TwoLevelFusion):
            maps, stages = fusion.calibration.score_maps, reading.stages
            fused = reading.scores
        else:
            name, axis = f"{modality} evidence", modality.axis
            clouds = ranking.boundary.genuine[:, axis], ranking.boundary.impostor[:, axis]
            maps = {name: ScoreMap.fit(*clouds, is_distance=False)}
            fused, found = first_level({name: ranking.points[:, axis]}, maps, {name: 1})
            stages = found
        lanes += _lanes(modality, maps, stages, fused, row)
    titles = ("Raw", "Min-max", "Aligned; elimination", "Weighted", "Modality")
    offsets = "Past an elimination offset, a score alone says impostor (red) or genuine (green)."
    if is_two_level(ranking):
        note = f"{offsets} In a search, elimination may refuse but never accepts."
        return Trace(titles, lanes, _fused(ranking, row), note)
    note = (
        "An illustration that decides nothing: the steps of Agrawal et al., fitted on the SVM "
        f"map's clouds and applied to this method's evidence. {offsets}"
    )
    return Trace(titles, lanes, None, note)


def _lanes(
    modality: Modality,
    maps: Mapping[str, ScoreMap],
    stages: Mapping[str, Stages],
    fused: Array,
    row: int,
) -> list[Lane]:
    lanes = []
    for name, own in stages.items():
        fitted = maps[name]
        span = (fitted.high, fitted.low) if fitted.is_distance else (fitted.low, fitted.high)
        # Between offsets that cross, a score is past both and so decides nothing.
        lower, upper = sorted((fitted.lower, fitted.upper))
        steps = [
            Step(float(own.raw[row]), span),
            Step(float(own.normalized[row]), UNIT, fitted.threshold),
            Step(float(own.aligned[row]), UNIT, CENTRE, lower, upper, int(own.verdict[row])),
            Step(float(own.weighted[row]), UNIT, CENTRE),
            Step(float(fused[row]), UNIT, CENTRE),
        ]
        if not np.isnan(own.raw[row]):
            lanes.append(Lane(_plain(name), modality, steps))
    return lanes


def _fused(ranking: Ranking, row: int) -> Step:
    own, threshold = float(ranking.scores[row]), ranking.boundary.threshold
    reach = max(abs(own - threshold), 3.0)
    return Step(own, (threshold - reach, threshold + reach), threshold)


def _compared(ranking: Ranking, row: int) -> list[Modality]:
    return [m for m, reading in ranking.readings.items() if not np.isnan(reading.scores[row])]


def _plain(recognizer: str) -> str:
    return recognizer.split("/")[0]
