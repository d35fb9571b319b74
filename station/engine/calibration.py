"""The score statistics that ship with each method. `training/calibration.py` rebuilds them."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from json import loads

import numpy as np

from station.core.biometrics import Array, Modality
from station.fusion.evidence import Cohort, EvidenceCurve
from station.fusion.pipeline import ScoreMap
from station.fusion.ranks import RankWeights
from station.fusion.svm import Svm
from station.fusion.tail import Tail


@dataclass(frozen=True, eq=False)
class Calibration:
    recognizers: list[str]
    """The versions of the recognizers that it was made with."""
    curves: dict[Modality, EvidenceCurve]
    score_maps: dict[str, ScoreMap]
    """By recognizer name, for two-level fusion."""
    rank_weights: dict[Modality, RankWeights]
    svm: Svm
    tails: dict[str, list[Tail]]
    """For each set of modalities, such as "face+voice": one for each corpus and condition."""
    genuine: Array
    """(n, 3) points for the map's clouds."""
    impostor: Array


def subset_name(modalities: list[Modality]) -> str:
    return "+".join(modalities)


@cache
def shipped(name: str) -> Calibration:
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
        tails={key: [Tail(**tail) for tail in tails] for key, tails in stored["tails"].items()},
        genuine=np.array(stored["genuine"], float),
        impostor=np.array(stored["impostor"], float),
    )
