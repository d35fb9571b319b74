"""The score statistics that ship with each method. `training/calibration.py` rebuilds them."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from json import loads

import numpy as np

from station.core.biometrics import Array, Modality
from station.fusion.evidence import Cohort, EvidenceCurve
from station.fusion.impostor_tail import ImpostorTail
from station.fusion.pipeline import ScoreMap
from station.fusion.ranks import RankWeights
from station.fusion.svm import Svm


@dataclass(frozen=True, eq=False)
class Calibration:
    """The fitted numbers that turn one method's raw scores into a decision."""

    recognizers: list[str]
    """The versions of the recognizers that it was made with."""
    curves: dict[Modality, EvidenceCurve]
    score_maps: dict[str, ScoreMap]
    """By recognizer name, for two-level fusion."""
    rank_weights: dict[Modality, RankWeights]
    svm: Svm
    impostor_tails: dict[str, list[ImpostorTail]]
    """For each set of modalities, such as "face+voice": one for each corpus and condition."""
    genuine: Array
    """(n, 3) points for the map's clouds."""
    impostor: Array


def subset_name(modalities: list[Modality]) -> str:
    """The key of `modalities` in `Calibration.impostor_tails`."""
    return "+".join(modalities)


@cache
def shipped(name: str) -> Calibration:
    """Load the calibration `name`, such as "pretrained", from the package."""
    stored = loads((files("station.engine") / "calibrations" / f"{name}.json").read_bytes())
    svm = stored["svm"]
    return Calibration(
        recognizers=stored["recognizers"],
        curves={
            Modality(modality): EvidenceCurve(**curve | {"cohort": Cohort(**curve["cohort"])})
            for modality, curve in stored["curves"].items()
        },
        score_maps={name: ScoreMap(**fields) for name, fields in stored["score_maps"].items()},
        rank_weights={Modality(m): RankWeights(**w) for m, w in stored["rank_weights"].items()},
        svm=Svm(**svm | {key: np.array(svm[key]) for key in ("support_vectors", "weights")}),
        impostor_tails={
            key: [ImpostorTail(**tail) for tail in tails]
            for key, tails in stored["impostor_tails"].items()
        },
        genuine=np.array(stored["genuine"], float),
        impostor=np.array(stored["impostor"], float),
    )
