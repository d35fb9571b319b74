"""Run each of a method's networks once, which compiles it and shows whether it is damaged."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Protocol, runtime_checkable

import numpy as np

from station.core.biometrics import RATE, Image, Modality, Quality
from station.engine.method import Method
from station.engine.probe import Presentation
from station.face.geometry import Face
from station.face.sample import FaceSample
from station.face.tracker import Follower
from station.voice.sample import VoiceSample
from station.voice.spectrum import frames

_FACE = Face(
    np.array([40.0, 30, 80, 100]), np.array([[62.0, 68], [98, 68], [80, 88], [66, 106], [94, 106]])
)


def run_finder(method: Method) -> None:
    """Have it search noise. A damaged model is a `ModelError`."""
    if isinstance(method.finder, Follower):
        method.finder.glance(_picture())
        method.finder.follow(_picture(), _FACE)


def run_recognizers(method: Method) -> None:
    """Feed them noise in the shape of a face and of speech. A damaged model is a `ModelError`."""
    sound = np.random.default_rng(0).uniform(-0.1, 0.1, 2 * RATE).astype(np.float32)
    quality = Quality(1, {"seconds": 2, "channel": 0})
    face_sample = FaceSample(_picture(), quality, _FACE)
    voice_sample = VoiceSample(sound, quality, np.ones(len(frames(sound)), bool))
    method.extract(
        Presentation(samples={Modality.FACE: (face_sample,), Modality.VOICE: (voice_sample,)})
    )


@contextmanager
def loading(method: Method, *, voice: bool, face: bool = False) -> Iterator[None]:
    """Load the networks for these modalities on another thread meanwhile, the slowest first."""
    wanted = [r for r in method.recognizers if voice and r.modality is Modality.VOICE]
    faces = [method.finder, *(r for r in method.recognizers if r.modality is Modality.FACE)]
    with ThreadPoolExecutor(1) as pool:
        for part in [*wanted, *(faces if face else [])]:
            if isinstance(part, _Loadable):
                pool.submit(part.load)  # If it fails, so does the search, which then says why.
        yield


@runtime_checkable
class _Loadable(Protocol):
    def load(self) -> None: ...


def _picture() -> Image:
    return np.random.default_rng(0).integers(256, size=(160, 160, 3), dtype=np.uint8)
