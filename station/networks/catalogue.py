"""The three pretrained networks, and where their makers publish them."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from station.errors import ModelError


@dataclass(frozen=True)
class Model:
    role: str
    repository: str
    file: str
    sha256: str
    size: int
    """In bytes, roughly: for progress, and for telling people what to expect."""
    licence: str
    revision: str = "main"


YUNET = Model(
    role="face detector",
    repository="opencv/face_detection_yunet",
    file="face_detection_yunet_2023mar_int8bq.onnx",
    sha256="49f000ec501fef24739071fc7e68267d32209045b6822c0c72dce1da25726f10",
    size=122_489,
    licence="MIT",
)
SFACE = Model(
    role="face recognizer",
    repository="opencv/face_recognition_sface",
    file="face_recognition_sface_2021dec_int8bq.onnx",
    sha256="fb143eea07838aa532d1c95df5f69899974ea0140e1fba05e94204be13ed74ee",
    size=10_667_852,
    licence="Apache-2.0",
)
CAMPPLUS = Model(
    role="voice recognizer",
    repository="csukuangfj/speaker-embedding-models",
    file="3dspeaker_speech_campplus_sv_zh_en_16k-common_advanced.onnx",
    sha256="aa3cfc16963a10586a9393f5035d6d6b57e98d358b347f80c2a30bf4f00ceba2",
    size=28_281_000,
    licence="Apache-2.0",
    revision="0743f301363dec56491a490f6d6cbc9d67f9a3bf",
)
MODELS = (YUNET, SFACE, CAMPPLUS)


def is_installed(folder: Path) -> bool:
    return all((folder / model.file).is_file() for model in MODELS)


def sha256_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise ModelError(f"{path} cannot be read: {error.strerror}.") from error
