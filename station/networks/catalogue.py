"""The pretrained networks, and where their makers publish them."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from station.errors import ModelError


@dataclass(frozen=True)
class Model:
    """One file to download. It is kept in the models folder under the name `file`."""

    role: str
    repository: str
    file: str
    sha256: str
    size: int
    """In bytes, roughly: for progress, and for telling people what to expect."""
    licence: str
    revision: str
    """The commit of the repository to fetch it from."""
    subfolder: str = ""
    """Where the file lies in its repository."""
    copies: tuple[str, ...] = ()
    """The SHA-256 of other files that hold this very network, and differ only in metadata."""
    own_file: str = ""
    """The name under which a user's own network takes this one's place."""

    def path_in(self, folder: Path) -> Path:
        """The file that runs in this role: the user's own if `folder` has one."""
        own = folder / self.own_file
        return own if own.is_file() else folder / self.file

    def identity(self, fingerprint: str) -> str:
        """A file's `fingerprint`, the start of its SHA-256. A copy gets the published file's."""
        is_copy = any(copy.startswith(fingerprint) for copy in self.copies)
        return self.sha256[: len(fingerprint)] if is_copy else fingerprint

    def is_published(self, fingerprint: str) -> bool:
        """Whether the file with this `fingerprint` holds the published network."""
        return self.sha256.startswith(self.identity(fingerprint))


YUNET = Model(
    role="face detector",
    repository="opencv/face_detection_yunet",
    file="face_detection_yunet_2023mar_int8bq.onnx",
    sha256="49f000ec501fef24739071fc7e68267d32209045b6822c0c72dce1da25726f10",
    size=122_489,
    licence="MIT",
    revision="3cc26e7f1014a5ee5d74a42acee58bafc9d0a310",
)
SFACE = Model(
    role="face recognizer",
    repository="opencv/face_recognition_sface",
    file="face_recognition_sface_2021dec_int8bq.onnx",
    sha256="fb143eea07838aa532d1c95df5f69899974ea0140e1fba05e94204be13ed74ee",
    size=10_667_852,
    licence="Apache-2.0",
    revision="3d7082438a6e4551e840c9b2bb60b71e8da4b524",
    own_file="face.onnx",
)
CAMPPLUS = Model(
    role="voice recognizer",
    repository="csukuangfj/speaker-embedding-models",
    file="3dspeaker_speech_campplus_sv_zh_en_16k-common_advanced.onnx",
    sha256="aa3cfc16963a10586a9393f5035d6d6b57e98d358b347f80c2a30bf4f00ceba2",
    size=28_281_000,
    licence="Apache-2.0",
    revision="0743f301363dec56491a490f6d6cbc9d67f9a3bf",
    # The copy that the tests run on: it has other metadata, and another name for one dimension.
    copies=("f5925e26d1ee02cc0587a61be54e3fdf4d25e77496ff6290d0b9962bfd4afb2a",),
    own_file="voice.onnx",
)
MOONSHINE_ENCODER = Model(
    role="digit recognizer, encoder",
    repository="onnx-community/moonshine-tiny-ONNX",
    file="encoder_model_quantized.onnx",
    sha256="c6fc4b7bc5af75c0591fd157a1f3829b533d18e9769a888fd95a62e470dd4f4a",
    size=7_937_661,
    licence="MIT",
    revision="a6da1241cd305dcd64eab1edbd615f2bb9aabb95",
    subfolder="onnx",
)
MOONSHINE_DECODER = replace(
    MOONSHINE_ENCODER,
    role="digit recognizer, decoder",
    file="decoder_model_merged_quantized.onnx",
    sha256="eed87831c3a6103534aae7d47a5d485025c659a1323901513961c39fe8a1a367",
    size=20_243_286,
)
MOONSHINE_TOKENS = replace(
    MOONSHINE_ENCODER,
    role="digit recognizer, vocabulary",
    file="tokenizer.json",
    sha256="7b913404bdd039af4756783218af4440bc07fb7d6d8258d677e34f95b3ec416f",
    size=3_761_754,
    subfolder="",
)

FACE_AND_VOICE = (YUNET, SFACE, CAMPPLUS)
MOONSHINE = (MOONSHINE_ENCODER, MOONSHINE_DECODER, MOONSHINE_TOKENS)
MODELS = (*FACE_AND_VOICE, *MOONSHINE)


def missing(folder: Path, models: Sequence[Model] = MODELS) -> list[Model]:
    """Those of `models` whose files are not in `folder`."""
    return [model for model in models if not (folder / model.file).is_file()]


def is_installed(folder: Path) -> bool:
    """Whether `folder` holds the face and voice networks. They work without the digit model."""
    return all(model.path_in(folder).is_file() for model in FACE_AND_VOICE)


def has_digit_model(folder: Path) -> bool:
    """Whether `folder` holds the speech model that checks prompted digits."""
    return not missing(folder, MOONSHINE)


def damaged(path: Path) -> ModelError:
    """The error for a model file that cannot be used."""
    if path.name in (SFACE.own_file, CAMPPLUS.own_file):
        return ModelError(
            f"{path} is damaged, or does not take the input that docs/methods.md describes: "
            "mend it or delete it."
        )
    return ModelError(f"{path} is damaged: delete it and run `station models`.")


def sha256_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise ModelError(f"{path} cannot be read: {error.strerror}.") from error
