"""The fusion of Agrawal et al. (2007): recognizers within a modality, then an SVM across."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import compress

import numpy as np

from station.core.biometrics import Array, Modality
from station.engine.calibration import Calibration, subset_name
from station.engine.comparison import Comparison, Reading
from station.engine.evidence_fusion import evidence_of
from station.fusion.boundary import Boundary
from station.fusion.impostor_tail import strictest
from station.fusion.pipeline import CENTRE, ScoreMap, Stages, join_verdicts, static_weights
from station.fusion.ranks import RankWeights


@dataclass(frozen=True, eq=False)
class TwoLevelFusion:
    """A `Fusion` whose SVM takes each modality's weighted mean of its recognizers' scores."""

    calibration: Calibration
    weights: Mapping[str, float]
    """Each recognizer's static weight within its modality, by name."""

    @property
    def rank_weights(self) -> Mapping[Modality, RankWeights]:
        return self.calibration.rank_weights

    def read(self, comparison: Comparison) -> dict[Modality, Reading]:
        readings = {}
        for modality, raw in comparison.scores.items():
            scores, stages = first_level(raw, self.calibration.score_maps, self.weights)
            evidence = evidence_of(self.calibration.curves[modality], scores, comparison, modality)
            readings[modality] = Reading(scores, False, scores, evidence, stages=stages)
        return readings

    def boundary(self, readings: Mapping[Modality, Reading], *, fmr: float) -> Boundary:
        """The strictest threshold of any set of modalities that someone is compared on."""
        present = np.array([~np.isnan(reading.scores) for reading in readings.values()]).T
        subsets = {subset_name(list(compress(readings, row))) for row in np.unique(present, axis=0)}
        known = self.calibration.impostor_tails
        # No corpus pairs voices with irises, so a set never seen gets the strictest of all.
        every = [tail for tails in known.values() for tail in tails]
        tails = [tail for subset in subsets - {""} for tail in known.get(subset, every)] or every
        return Boundary(
            svm=self.calibration.svm,
            threshold=strictest(tails, fmr),
            neutral=CENTRE,
            veto=-np.inf,
            limits=(0.0, 1.0),
            unit="score",
            genuine=self.calibration.genuine,
            impostor=self.calibration.impostor,
        )

    def eliminate(self, readings: Mapping[Modality, Reading]) -> Array:
        return join_verdicts([s.verdict for r in readings.values() for s in r.stages.values()])


def first_level(
    raw: Mapping[str, Array], score_maps: Mapping[str, ScoreMap], weights: Mapping[str, float]
) -> tuple[Array, dict[str, Stages]]:
    """Fuse one modality's recognizers.

    Args:
        raw: Each recognizer's scores, by name.
        score_maps: Each recognizer's fitted parameters.
        weights: Each recognizer's static weight.

    Returns:
        The modality's scores, and each recognizer's scores after every step.
    """
    stages = {name: score_maps[name].apply(scores) for name, scores in raw.items()}
    weighted = [stage.weighted for stage in stages.values()]
    return static_weights(weighted, [weights[name] for name in stages]), stages
