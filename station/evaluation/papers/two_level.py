"""The whole fusion of Agrawal et al., fitted on given scores and not taken from a calibration."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from station.core.biometrics import Array
from station.engine.two_level_fusion import first_level
from station.fusion.pipeline import CENTRE, UNDECIDED, ScoreMap, Stages, join_verdicts
from station.fusion.svm import Svm

DEGREE = 2
FEWEST = 10
"""With fewer of either class left after elimination, the SVM is trained on all the scores."""
MOST = 2000
"""The most points of each class that the SVM is trained on."""

Scores = Mapping[str, Array]
"""Raw scores by recognizer name, all of one shape."""


@dataclass(frozen=True, eq=False)
class Levels:
    """The output of the first level of fusion, which is the SVM's input."""

    stages: Mapping[str, Stages]
    """By recognizer name."""
    verdicts: Array
    """What data elimination decided, over all the recognizers."""
    points: Array
    """(..., modalities), NaN where all of a modality's recognizers failed."""


@dataclass(frozen=True, eq=False)
class FirstLevel:
    """Normalizes each recognizer's scores, and fuses them within each modality."""

    groups: Sequence[Mapping[str, float]]
    """For each modality, its recognizers' static weights."""
    score_maps: Mapping[str, ScoreMap]

    @classmethod
    def fit(
        cls,
        scores: Scores,
        genuine: Array,
        *,
        groups: Sequence[Mapping[str, float]],
        is_distance: Mapping[str, bool],
    ) -> "FirstLevel":
        """Fit each recognizer's `ScoreMap` on development scores.

        Args:
            scores: Raw scores by recognizer.
            genuine: A mask of the scores' shape.
            groups: For each modality, its recognizers' static weights.
            is_distance: Whether lower is better, by recognizer.
        """
        maps = {
            name: ScoreMap.fit(raw[genuine], raw[~genuine], is_distance=is_distance[name])
            for name, raw in scores.items()
        }
        return cls(groups, maps)

    def __call__(self, scores: Scores) -> Levels:
        fused = [
            first_level({name: scores[name] for name in weights}, self.score_maps, weights)
            for weights in self.groups
        ]
        stages = {name: own for _, found in fused for name, own in found.items()}
        verdicts = join_verdicts([own.verdict for own in stages.values()])
        return Levels(stages, verdicts, np.stack([points for points, _ in fused], axis=-1))


def fit_svm(levels: Levels, genuine: Array) -> Svm:
    """Train the SVM on the `levels` that elimination left undecided. `genuine` is their mask."""
    rng = np.random.default_rng(0)
    classes = [mask & ~np.isnan(levels.points).all(axis=-1) for mask in (genuine, ~genuine)]
    left = [mask & (levels.verdicts == UNDECIDED) for mask in classes]
    if min(map(np.count_nonzero, left)) >= FEWEST:
        classes = left
    drawn = (rng.permutation(levels.points[mask])[:MOST] for mask in classes)
    return Svm.fit(*map(_filled, drawn), degree=DEGREE)


def svm_scores(svm: Svm, points: Array) -> Array:
    """The `svm`'s score of (..., modalities) `points`, or NaN where every modality failed.

    A single failed modality counts as the neutral score.
    """
    return np.where(np.isnan(points).all(axis=-1), np.nan, svm(_filled(points)))


def _filled(points: Array) -> Array:
    return np.where(np.isnan(points), CENTRE, points)
