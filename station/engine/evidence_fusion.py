"""Fusion over calibrated evidence, from one recognizer for each modality."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from station.core.biometrics import Array, Modality, Recognizer
from station.core.reasons import Flaw
from station.engine.calibration import Calibration
from station.engine.comparison import Comparison, Reading
from station.fusion.boundary import Boundary
from station.fusion.evidence import (
    GOOD,
    LIMITS,
    EvidenceCurve,
    as_similarities,
    band_of,
    with_rival_penalty,
)
from station.fusion.impostor_tail import strictest
from station.fusion.ranks import RankWeights

VETO = -2.0
"""Evidence below this, about seven to one against, refuses a match."""
FADING = 6.0
"""This far above the least evidence, the demand for it no longer lowers anything."""
DISGUISING = (Flaw.MASKED, Flaw.EYES_COVERED, Flaw.NARROW_BAND, Flaw.COMPRESSED)
"""With these flaws, a person's own sample now and then scores as low as a stranger's."""
POOR, FAIR = 0.4, 0.55
"""Enrolled samples count as poor up to this quality, as all disguised ones are, and in full from
this one."""
POOR_SUPPORT, POOR_DISSENT = 0.7, 0.15
"""What is left of a poor sample's evidence for a person, and against. The latter cannot veto."""


@dataclass(frozen=True, eq=False)
class EvidenceFusion:
    """A `Fusion` whose SVM takes each modality's evidence, after the rival penalty."""

    calibration: Calibration
    recognizers: Sequence[Recognizer[Any]]

    @property
    def rank_weights(self) -> Mapping[Modality, RankWeights]:
        return self.calibration.rank_weights

    def read(self, comparison: Comparison) -> dict[Modality, Reading]:
        recognizers = (r for r in self.recognizers if r.modality in comparison.scores)
        return {r.modality: self._read(comparison, r) for r in recognizers}

    def _read(self, comparison: Comparison, recognizer: Recognizer[Any]) -> Reading:
        modality, is_distance = recognizer.modality, recognizer.is_distance
        scores = comparison.scores[modality][recognizer.name]
        similarities = as_similarities(scores, is_distance=is_distance)
        evidence = evidence_of(
            self.calibration.curves[modality], similarities, comparison, modality
        )
        quality = comparison.presentation.qualities[modality]
        band, say = band_of(quality.value), say_of(comparison, modality)
        least = self.calibration.least_evidence[modality][band]
        coordinates, unspared = with_rival_penalty(_demanding(evidence, least, say)), None
        # A disguised probe spares everyone alike.
        if quality.flaw not in DISGUISING and (spared := (say < 1) & (evidence < 0)).any():
            unspared = np.full_like(coordinates, np.nan)
            unspared[spared] = _demanding(evidence[spared] / _dissent(say[spared]), least, 1.0)
        return Reading(scores, is_distance, coordinates, evidence, band, unspared=unspared)

    def boundary(self, readings: Mapping[Modality, Reading], *, fmr: float) -> Boundary:
        """The strictest threshold of any part of the probe, since a person may lack the rest.

        A part's band of quality is that of its poorest sample.
        """
        measured = self.calibration.impostor_tails
        bands = {modality.value: reading.band or 0 for modality, reading in readings.items()}
        thresholds = [
            strictest(tails, fmr, band=min(bands[modality] for modality in part))
            for name, tails in measured.items()
            if (part := set(name.split("+"))) <= bands.keys()
        ]
        # Faces were measured on far the most people, and the other axes are levelled with theirs.
        thresholds.append(strictest(measured[Modality.FACE], fmr, band=GOOD))
        return Boundary(
            svm=self.calibration.svm,
            threshold=max(thresholds),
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
    evidence = curve(similarities, quality=quality, amount=amount)
    support = POOR_SUPPORT + (1 - POOR_SUPPORT) * _fairness(comparison, modality)
    dissent = _dissent(say_of(comparison, modality))
    weighed: Array = evidence * np.where(evidence < 0, dissent, support)
    return weighed


def say_of(comparison: Comparison, modality: Modality) -> Array:
    """(people,) from 0 to 1: how far a low score in `modality` is to be believed.

    It is 0 where the probe is disguised, or the person's enrolled samples are poor.
    """
    flaw = comparison.presentation.qualities[modality].flaw
    return _fairness(comparison, modality) * (flaw not in DISGUISING)


def _dissent(say: Array) -> Array:
    """What is left of the evidence against a person."""
    return POOR_DISSENT + (1 - POOR_DISSENT) * say


def _demanding(evidence: Array, least: float, say: Array | float) -> Array:
    """Lower the `evidence` around the `least` that is demanded, so that it meets the veto there."""
    if least <= VETO:
        return evidence
    nearness = np.minimum(
        (evidence - LIMITS[0]) / (least - LIMITS[0]), 1 - (evidence - least) / FADING
    )
    lowered: Array = evidence - (least - VETO) * np.maximum(nearness, 0) * say
    return lowered


def _fairness(comparison: Comparison, modality: Modality) -> Array:
    enrolled = comparison.enrolled_quality[:, modality.axis]
    return np.clip((enrolled - POOR) / (FAIR - POOR), 0, 1)
