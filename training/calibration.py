"""Rebuild the score statistics that ship in station/engine/calibrations/.

    python -m training.calibration CORPORA MODELS [pretrained built-in alam2014 agrawal2007]

CORPORA holds background/, desk/, wild/, webcam/ and iris/. Only numbers are kept: fitted
parameters, and a few hundred score pairs for the map.
"""

import json
import sys
from collections import defaultdict
from dataclasses import asdict, replace
from itertools import combinations, permutations
from pathlib import Path

import numpy as np

from station.core.biometrics import Array, Modality
from station.engine.calibration import Calibration, subset_name
from station.engine.comparison import Fusion
from station.engine.method import Method
from station.engine.methods import load_method
from station.engine.two_level_fusion import TwoLevelFusion, first_level
from station.fusion.evidence import LIMITS, Cohort, EvidenceCurve, as_similarities
from station.fusion.impostor_tail import ImpostorTail
from station.fusion.pipeline import CENTRE, ScoreMap
from station.fusion.ranks import RankWeights, fit_rank_weights
from station.fusion.svm import Svm
from training.development import Degrader, DevelopmentTrial, development_trials

FOLDER = Path(__file__).parents[1] / "station" / "engine" / "calibrations"
CORPORA = {
    "pretrained": ("desk", "wild", "webcam", "iris"),
    "built-in": ("desk", "wild", "webcam", "iris"),
    "alam2014": ("desk", "wild", "webcam"),
    "agrawal2007": ("desk", "iris"),
}
BLANK = Calibration(
    [], {}, {}, {}, Svm(np.empty((0, 3)), np.empty(0), 0, 1, 1, 0), {}, np.empty(0), np.empty(0)
)


def uncalibrated(name: str, models: Path) -> Method:
    """The method behind the calibration `name`, with its networks from `models`."""
    method = name if name in ("alam2014", "agrawal2007") else "standard"
    return load_method(
        method, models if name == "pretrained" else None, calibrations=lambda _: BLANK
    )


def calibrate(method: Method, trials: list[DevelopmentTrial]) -> Calibration:
    """Fit `method`'s calibration on `trials`. Each step is fitted on the output of the last."""
    two_level = isinstance(method.fusion, TwoLevelFusion)
    if two_level:  # The paper has no notion of quality, so it is fitted on takes as they come.
        trials = [trial for trial in trials if not trial.degraded]
    maps = {r.name: _score_map(r.name, r.is_distance, trials) for r in method.recognizers}
    made = replace(
        BLANK,
        recognizers=["/".join(r.name.split("/")[:2]) for r in method.recognizers],
        score_maps=maps if two_level else {},
        curves={modality: _curve(method, maps, modality, trials) for modality in method.modalities},
    )
    fusion = replace(method.fusion, calibration=made)
    points = [_points(fusion, trial) for trial in trials]
    genuine, impostor = _draw(points, trials)
    if two_level:
        neutral, svm = CENTRE, _monotone_svm(genuine, impostor, 3, CENTRE, (0, 1))
    else:
        # Evidence is worth the same from any modality, so the SVM is shown it on every axis.
        shuffled = (_on_every_axis(points) for points in (genuine, impostor))
        neutral, svm = 0, _monotone_svm(*shuffled, 1 if method.rule is None else 3, 0, LIMITS)
        svm = _levelled(svm, _tails(svm, neutral, points, trials), _clean(points, trials))
    return replace(
        made,
        rank_weights=_rank_weights(fusion, trials),
        svm=svm,
        impostor_tails=_tails(svm, neutral, points, trials),
        genuine=genuine[:400].round(2),
        impostor=impostor[:800].round(2),
    )


def _score_map(name: str, is_distance: bool, trials: list[DevelopmentTrial]) -> ScoreMap:
    pairs = [
        (s[name], t.genuine) for t in trials for s in t.comparison.scores.values() if name in s
    ]
    scores, genuine = (np.concatenate(column) for column in zip(*pairs, strict=True))
    return ScoreMap.fit(scores[genuine], scores[~genuine], is_distance=is_distance)


def _curve(
    method: Method, maps: dict[str, ScoreMap], modality: Modality, trials: list[DevelopmentTrial]
) -> EvidenceCurve:
    def similarities(raw: dict[str, Array]) -> Array:
        if isinstance(method.fusion, TwoLevelFusion):
            return first_level(raw, maps, method.fusion.weights)[0]
        [(name, scores)] = raw.items()
        return as_similarities(scores, is_distance=maps[name].is_distance)

    trials = [trial for trial in trials if modality in trial.comparison.scores]
    rows = [similarities(trial.comparison.scores[modality]) for trial in trials]
    cohort = Cohort.fit([r[~t.genuine & ~np.isnan(r)] for r, t in zip(rows, trials, strict=True)])
    table = np.concatenate(
        [
            np.c_[
                cohort.normalize(row),
                trial.genuine,
                np.full(len(row), trial.comparison.presentation.qualities[modality].value),
                trial.comparison.enrolled_amount[:, modality.axis],
            ]
            for row, trial in zip(rows, trials, strict=True)
        ]
    )
    return EvidenceCurve.fit(*table[~np.isnan(table[:, 0])].T, cohort=cohort)


def _points(fusion: Fusion, trial: DevelopmentTrial) -> Array:
    readings = fusion.read(trial.comparison)
    absent = np.full(len(trial.genuine), np.nan)
    return np.array([readings[m].coordinates if m in readings else absent for m in Modality]).T


def _draw(points: list[Array], trials: list[DevelopmentTrial]) -> tuple[Array, Array]:
    """Shuffled genuine points, and impostor points: from each probe its nearest, and one more."""
    rng = np.random.default_rng(0)
    genuine, impostor = [], []
    for own, trial in zip(points, trials, strict=True):
        if not np.isnan(own).all():
            others = own[~trial.genuine]
            genuine += list(own[trial.genuine])
            impostor += [others[np.nansum(others, axis=1).argmax()], rng.choice(others)]
    return rng.permutation(genuine), rng.permutation(impostor)


def _on_every_axis(points: Array) -> Array:
    return np.concatenate([points[:400, order] for order in permutations(range(3))])


def _monotone_svm(
    genuine: Array, impostor: Array, degree: int, neutral: float, limits: tuple[float, float]
) -> Svm:
    """The most curved SVM for which a higher coordinate never lowers the score."""
    genuine, impostor = (np.nan_to_num(points, nan=neutral) for points in (genuine, impostor))
    grid = np.stack(np.meshgrid(*[np.linspace(*limits, 27)] * 3), axis=-1)
    for curvature in 4.0 ** np.arange(1, -6, -1):
        gamma = curvature / (limits[1] - limits[0]) ** 2
        svm = Svm.fit(genuine, impostor, degree=degree, gamma=gamma, cost=1 / curvature)
        if all(np.diff(svm(grid), axis=axis).min() >= -1e-9 for axis in range(3)):
            return svm
    raise SystemExit("No monotone SVM was found.")


def _clean(points: list[Array], trials: list[DevelopmentTrial]) -> Array:
    """The genuine points of clean probes."""
    return np.concatenate(
        [p[t.genuine] for p, t in zip(points, trials, strict=True) if not t.degraded]
    )


def _levelled(svm: Svm, tails: dict[str, list[ImpostorTail]], genuine: Array) -> Svm:
    """Shrink the axis of any modality whose impostors reach higher than the face's do.

    One threshold serves every set of modalities, and would else be needlessly strict for a face.
    A modality with room to spare, whose genuine scores all lie far higher, gives half of it to
    safety: a few hundred people cannot show how high its rarest impostors reach.
    """
    evidence = np.linspace(*LIMITS, 500)
    score = svm(np.outer(evidence, [1, 0, 0]))

    def reach(modality: Modality) -> float:
        return np.interp(max(tail.threshold(1e-4) for tail in tails[modality]), score, evidence)

    face, gains = reach(Modality.FACE), np.ones(3)
    for axis, modality in enumerate(Modality):
        if modality in tails:
            midway = (face + np.nanquantile(genuine[:, axis], 0.01)) / 2
            gains[axis] = face / max(face, reach(modality), midway)
    return replace(svm, support_vectors=svm.support_vectors * gains)


def _tails(
    svm: Svm, neutral: float, points: list[Array], trials: list[DevelopmentTrial]
) -> dict[str, list[ImpostorTail]]:
    scores = defaultdict(list)
    for own, trial in zip(points, trials, strict=True):
        present = list(trial.comparison.scores)
        for size in range(len(present)):
            for subset in combinations(present, size + 1):
                kept = np.where([m in subset for m in Modality], own[~trial.genuine], np.nan)
                key = subset_name(list(subset)), trial.corpus, trial.degraded
                scores[key].append(svm(np.nan_to_num(kept, nan=neutral)))
    tails = defaultdict(list)
    for (subset, *_), rows in scores.items():
        tails[subset].append(ImpostorTail.fit(np.concatenate(rows)))
    return dict(tails)


def _rank_weights(fusion: Fusion, trials: list[DevelopmentTrial]) -> dict[Modality, RankWeights]:
    """As in the paper, from clean dev/ probes. Desk comes last, so its face weights stand."""
    weights: dict[Modality, RankWeights] = {}
    for corpus in ("iris", "desk"):
        mated = [t for t in trials if t.corpus == corpus and t.whole and not t.degraded]
        mated = [t for t in mated if t.genuine.any() and len(t.comparison.scores) == 2]
        if readings := [fusion.read(trial.comparison) for trial in mated]:
            fitted = fit_rank_weights(
                [np.array([found[m].scores for found in readings]) for m in readings[0]],
                np.array([trial.genuine.argmax() for trial in mated]),
                is_distance=[reading.is_distance for reading in readings[0].values()],
            )
            weights |= dict(zip(readings[0], fitted, strict=True))
    return weights


def save(name: str, calibration: Calibration) -> None:
    """Write `calibration` as `name`.json, with a line for each part. NaN is written as null."""

    def plain(array: Array) -> object:
        return np.where(np.isnan(array), None, array.astype(float).round(6)).tolist()

    lines = [f'"{k}": {json.dumps(v, default=plain)}' for k, v in asdict(calibration).items()]
    (FOLDER / f"{name}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


def main(corpora: Path, models: Path, names: list[str]) -> None:
    for name in names:
        method, degrade = uncalibrated(name, models), Degrader(corpora / "background")
        trials = [
            t
            for corpus in CORPORA[name]
            for t in development_trials(method, corpora / corpus, degrade)
        ]
        save(name, calibrate(method, trials))
        print(f"{name}: {len(trials)} trials", file=sys.stderr)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:] or list(CORPORA))
