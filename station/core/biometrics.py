"""The words that every layer shares: take, sample, quality, recognizer."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, ClassVar, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from station.core.reasons import Flaw

Array = NDArray[Any]
Image = NDArray[Any]
"""uint8, (height, width, 3) in BGR order, or (height, width) where it is called grey."""
Audio = NDArray[Any]
"""float32, (n,), mono, within [-1, 1], at `RATE`."""

RATE = 16_000


class Modality(StrEnum):
    """The kind of trait that a sample shows."""

    FACE = "face"
    VOICE = "voice"
    IRIS = "iris"

    @property
    def axis(self) -> int:
        """Its place in any array with a column for each modality."""
        return list(Modality).index(self)


EVERY_MODALITY = frozenset(Modality)


@dataclass(frozen=True, eq=False)
class Take:
    """All that was captured of one person on one occasion."""

    name: str = ""
    frames: tuple[Image, ...] = ()
    audio: Audio | None = None
    irises: tuple[Image, ...] = ()
    """Grey images of one eye each."""
    times: tuple[float, ...] = ()
    """For a video, when each frame was shown, in seconds from the first sample of `audio`."""
    prompt: str = ""
    """The digits that the person was asked to say, if any."""


@dataclass(frozen=True)
class Quality:
    value: float
    """From 0 (ruined) to 1."""
    measures: Mapping[str, float]
    """What the value was judged from, such as `snr` or `blur`."""
    flaw: Flaw | None = None
    """The worst fault, or None for a good sample."""


@dataclass(frozen=True, eq=False)
class Sample:
    """One trait, found in a take. Each modality adds what it found, such as the eyes."""

    modality: ClassVar[Modality]
    data: Array
    """What the gallery keeps: a face with a margin, trimmed speech, or an iris image."""
    quality: Quality


S_contra = TypeVar("S_contra", bound=Sample, contravariant=True)

NO_TEMPLATE = np.empty(0, np.float16)
"""The template of a person who has no usable sample for a recognizer."""

Matcher = Callable[[Array], NDArray[np.floating[Any]]]
"""Scores one probe's feature against all templates at once: one score each, in their order."""


class Recognizer(Protocol[S_contra]):
    @property
    def name(self) -> str:
        """Keys the template cache, so it changes whenever features or templates do."""

    @property
    def modality(self) -> Modality: ...

    @property
    def is_distance(self) -> bool:
        """Whether a smaller score is a better one."""

    def feature(self, samples: Sequence[S_contra]) -> Array:
        """Pool the samples of one probe."""

    def template(self, samples: Sequence[S_contra]) -> Array:
        """Pool the samples of one subject. It depends on nobody else's."""

    def matcher(self, templates: Sequence[Array]) -> Matcher:
        """Prepare to search one or more subjects, who may be only a part of a large gallery."""
