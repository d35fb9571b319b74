"""Fusion over calibrated evidence, from one recognizer for each modality."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from station.core.biometrics import Array, Modality, Recognizer
from station.engine.calibration import Calibration
from station.engine.comparison import Comparison, Reading
from station.fusion.boundary import Boundary
from station.fusion.evidence import LIMITS, EvidenceCurve, as_similarities, with_rival_penalty
from station.fusion.ranks import RankWeights

VETO = -2.0
"""Evidence below this, about seven to one against, refuses a match."""


@dataclass(frozen=True, eq=False)
class EvidenceFusion:
    """A `Fusion` whose SVM takes each modality's evidence, after the rival penalty."""

    calibration: Calibration
    recognizers: Sequence[Recognizer[Any]]

    @property
    def rank_weights(self) -> Mapping[Modality, RankWeights]:
        return self.calibration.rank_weights

    def read(self, comparison: Comparison) -> dict[Modality, Reading]:
        readings = {}
        for recognizer in self.recognizers:
            if (modality := recognizer.modality) in comparison.scores:
                scores = comparison.scores[modality][recognizer.name]
                similarities = as_similarities(scores, is_distance=recognizer.is_distance)
                curve = self.calibration.curves[modality]
                evidence = evidence_of(curve, similarities, comparison, modality)
                readings[modality] = Reading(
                    scores, recognizer.is_distance, with_rival_penalty(evidence), evidence
                )
        return readings

    def boundary(self, readings: Mapping[Modality, Reading], *, fmr: float) -> Boundary:
        """One threshold for any `readings`, so that no evidence is like no modality."""
        tails = [tail for tails in self.calibration.impostor_tails.values() for tail in tails]
        return Boundary(
            svm=self.calibration.svm,
            threshold=max(tail.threshold(fmr) for tail in tails),
            neutral=0.0,
            veto=VETO,
            limits=LIMITS,
            unit="evidence",
            genuine=self.calibration.genuine,
            impostor=self.calibration.impostor,
        )

    def eliminate(self, readings: Mapping[Modality, Reading]) -> None:
        """Nothing is settled before the SVM."""


def evidence_of(
    curve: EvidenceCurve, similarities: Array, comparison: Comparison, modality: Modality
) -> Array:
    """(people,) evidence, allowing for the probe's quality and for how much each enrolled.

    Args:
        curve: The modality's calibration.
        similarities: (people,) scores, higher is better.
        comparison: Gives the quality and the amounts.
        modality: The one that was compared.
    """
    quality = comparison.presentation.qualities[modality].value
    amount = comparison.enrolled_amount[:, modality.axis]
    return curve(similarities, quality=quality, amount=amount)
