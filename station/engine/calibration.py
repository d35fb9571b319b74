"""The score statistics of each method: those that ship, and a user's own.

`station.evaluation.calibration` fits them.
"""

import json
from dataclasses import asdict, dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path

import numpy as np

from station.core.biometrics import Array, Modality
from station.errors import ModelError
from station.fusion.evidence import Cohort, EvidenceCurve
from station.fusion.impostor_tail import ImpostorTail
from station.fusion.pipeline import ScoreMap
from station.fusion.ranks import RankWeights
from station.fusion.svm import Svm


@dataclass(frozen=True, eq=False)
class Calibration:
    """The fitted numbers that turn one method's raw scores into a decision."""

    name: str
    recognizers: list[str]
    """What it was fitted with: each recognizer's version, and the hash of each network."""
    curves: dict[Modality, EvidenceCurve]
    least_evidence: dict[Modality, list[float]]
    """For each band of quality: what a sample must give, or it vetoes the match."""
    score_maps: dict[str, ScoreMap]
    """By recognizer name, for two-level fusion."""
    rank_weights: dict[Modality, RankWeights]
    svm: Svm
    impostor_tails: dict[str, list[ImpostorTail]]
    """For each set of modalities, such as "face+voice": one for each corpus and condition."""
    genuine: Array
    """(n, 3) points for the map's clouds."""
    impostor: Array

    def to_json(self) -> str:
        """The text of a calibration file, with a line for each part. NaN is written as null."""

        def plain(array: Array) -> object:
            return np.where(np.isnan(array), np.array(None), array.astype(float).round(6)).tolist()

        lines = [f'"{k}": {json.dumps(v, default=plain)}' for k, v in asdict(self).items()]
        return "{\n" + ",\n".join(lines) + "\n}\n"

    @classmethod
    def from_json(cls, text: bytes) -> "Calibration":
        """Read what `to_json` wrote."""
        stored = json.loads(text)
        svm = stored["svm"]
        return cls(
            name=stored["name"],
            recognizers=stored["recognizers"],
            curves={
                Modality(modality): EvidenceCurve(**curve | {"cohort": Cohort(**curve["cohort"])})
                for modality, curve in stored["curves"].items()
            },
            least_evidence={Modality(m): own for m, own in stored["least_evidence"].items()},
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


def subset_name(modalities: list[Modality]) -> str:
    """The key of `modalities` in `Calibration.impostor_tails`."""
    return "+".join(modalities)


@cache
def shipped(name: str) -> Calibration:
    """Load the calibration `name`, such as "pretrained", from the package."""
    folder = files("station.engine") / "calibrations"
    return Calibration.from_json((folder / f"{name}.json").read_bytes())


def own_path(models: Path, name: str) -> Path:
    """Where the folder `models` keeps a user's own calibration `name`."""
    return models / f"{name}.calibration.json"


def calibration_for(name: str, recognizers: list[str], *, models: Path | None) -> Calibration:
    """The user's own calibration `name` if the folder `models` has one, and else the shipped one.

    Raises:
        ModelError: It was not fitted with these `recognizers`, or cannot be read.
    """
    if models is not None and (path := own_path(models, name)).exists():
        return _own(path, recognizers)
    if shipped(name).recognizers != recognizers:
        if name != "pretrained":
            raise ModelError(f"A recognizer has changed: rebuild the {name} calibration.")
        raise ModelError(
            f"A model in {models} is damaged or is not the published one, so the shipped "
            "thresholds do not hold: delete it and run `station models`, or fit thresholds for "
            "it with `station calibrate CORPUS`."
        )
    return shipped(name)


def _own(path: Path, recognizers: list[str]) -> Calibration:
    advice = "run `station calibrate CORPUS` again, or delete it"
    try:
        calibration = Calibration.from_json(path.read_bytes())
    except OSError as error:
        raise ModelError(f"{path} cannot be read: {error.strerror}.") from error
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise ModelError(f"{path} is damaged: {advice}.") from error
    if calibration.recognizers != recognizers:
        raise ModelError(f"{path} was fitted for other models or another release: {advice}.")
    return calibration
