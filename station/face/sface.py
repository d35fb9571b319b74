"""SFace (Zhong et al. 2021): 128 numbers for an aligned face, compared by their cosine."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from station.core.biometrics import Array, Image, Matcher, Modality
from station.core.subspace import unit
from station.face.geometry import similarity
from station.face.restore import restore, sharpen
from station.face.sample import FaceSample
from station.face.warp import warp
from station.networks.catalogue import SFACE
from station.networks.embeddings import Remembered, cosine_matcher, pool
from station.networks.runtime import Network

SIDE = 112
LANDMARKS = np.array(
    [38.29 + 51.70j, 73.53 + 51.50j, 56.03 + 71.74j, 41.55 + 92.37j, 70.73 + 92.20j]
)
"""Where the network was trained to find the eyes, the nose and the mouth's corners, as x + iy."""
POOLED = 4
"""How many of a probe's frames are used, the best first."""


class SFace:
    modality = Modality.FACE
    is_distance = False

    def __init__(self, models: Path) -> None:
        self._network = Network(models / SFACE.file, shape=[1, 3, SIDE, SIDE])
        self.name = f"sface/1/{self._network.fingerprint}"
        self._plain = Remembered[FaceSample](lambda sample: self.embed(align(sample)))
        self._mirrored = Remembered[FaceSample](lambda s: self.embed(cv2.flip(align(s), 1)))

    def feature(self, samples: Sequence[FaceSample]) -> Array:
        best = samples[:POOLED]
        return pool([self._plain(s) for s in best], [s.quality.value for s in best])

    def template(self, samples: Sequence[FaceSample]) -> Array:
        # The mirror image helps a little: worth its time once, but not for every probe.
        both = [self._plain(sample) + self._mirrored(sample) for sample in samples]
        return pool(both, [sample.quality.value for sample in samples]).astype(np.float16)

    def matcher(self, templates: Sequence[Array]) -> Matcher:
        return cosine_matcher(templates)

    def embed(self, aligned: Image) -> Array:
        batch = cv2.dnn.blobFromImage(restore(sharpen(aligned)), swapRB=True)
        return unit(self._network(batch)["fc1"][0])


def align(sample: FaceSample) -> Image:
    """The least-squares turn, scale and shift onto `LANDMARKS`: one complex multiply and add."""
    found = sample.face.points @ [1, 1j]
    spread = found - found.mean()
    turn = np.vdot(spread, LANDMARKS) / np.vdot(spread, spread)
    shift = LANDMARKS.mean() - turn * found.mean()
    return warp(sample.data, similarity(turn, shift), (SIDE, SIDE))
