"""SFace (Zhong et al. 2021): 128 numbers for an aligned face, compared by their cosine."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from station.core.biometrics import Array, Image, Matcher, Modality
from station.core.reasons import Flaw
from station.core.subspace import unit
from station.face.alignment import SIDE, alignment
from station.face.restore import restore, sharpen
from station.face.sample import FaceSample
from station.face.warp import warp
from station.networks.catalogue import SFACE
from station.networks.embeddings import Remembered, cosine_matcher, pool
from station.networks.network import Network

POOLED = 4
"""How many of a probe's frames are used, the best first."""
LENGTHS, WORTHS = (4.0, 9.0), (0.3, 1.0)
"""A template's length, by the length of the network's output. That is about 12 for a face. For a
cartoon or a smudge it is about 4, and points the same way as for any other."""
STEADY = 12.0
"""From this length of the output on, a face's mirror image has all but the same embedding."""
EYES_COVERED = 0.85
"""A template's length if the eyes are covered: people in dark glasses all look somewhat alike."""


class SFace:
    """The pretrained face recognizer, or a user's own network that takes the same input.

    Args:
        models: The folder that holds the network.
    """

    modality = Modality.FACE
    is_distance = False

    def __init__(self, models: Path) -> None:
        self._network = Network(SFACE.path_in(models), shape=[1, 3, SIDE, SIDE])
        self.name = f"sface/3/{self._network.fingerprint}"
        self._is_published = SFACE.is_published(self._network.fingerprint)
        self._plain = Remembered[FaceSample](lambda sample: self.embed(align(sample)))
        self._mirrored = Remembered[FaceSample](lambda s: self.embed(cv2.flip(align(s), 1)))

    def load(self) -> None:
        """Load the network now, which the first embedding would otherwise wait for."""
        self._network.load()

    def feature(self, samples: Sequence[FaceSample]) -> Array:
        best = samples[:POOLED]
        return pool([self._plain(s) for s in best], [s.quality.value for s in best])

    def template(self, samples: Sequence[FaceSample]) -> Array:
        """The samples' mean direction, shortened if they would attract strangers.

        A shorter template lowers all its scores in proportion.
        """
        weights = [sample.quality.value + 1e-3 for sample in samples]
        length = np.average([self._worth(sample) for sample in samples], weights=weights)
        template: Array = length * pool([self._steadied(sample) for sample in samples], weights)
        return template.astype(np.float16)

    def matcher(self, templates: Sequence[Array]) -> Matcher:
        return cosine_matcher(templates)

    def embed(self, aligned: Image) -> Array:
        """The network's output for a face in the standard pose, at its own length."""
        return self._run(_input(aligned))

    def prepare(self, sample: FaceSample) -> Array:
        """The network's input."""
        return _input(align(sample))

    def embed_prepared(self, samples: Sequence[FaceSample], inputs: Sequence[Array]) -> None:
        """Embed samples from what `prepare` made of them, ready for `feature`."""
        self._plain.learn(samples, map(self._run, inputs))

    def _run(self, batch: Array) -> Array:
        return next(iter(self._network(batch).values())).ravel()

    def _steadied(self, sample: FaceSample) -> Array:
        """The embedding, with its mirror image's if the face is hard. Probes go without."""
        plain = self._plain(sample)
        if self._is_published and np.linalg.norm(plain) >= STEADY:
            return plain
        both: Array = unit(plain) + unit(self._mirrored(sample))
        return both

    def _worth(self, sample: FaceSample) -> float:
        worth = 1.0
        if self._is_published:
            worth = float(np.interp(np.linalg.norm(self._plain(sample)), LENGTHS, WORTHS))
        return min(worth, EYES_COVERED) if sample.quality.flaw is Flaw.EYES_COVERED else worth


def align(sample: FaceSample) -> Image:
    """The face in the standard pose, which the network was trained on."""
    return warp(sample.data, alignment(sample.face), (SIDE, SIDE))


def _input(aligned: Image) -> Array:
    return cv2.dnn.blobFromImage(restore(sharpen(aligned)), swapRB=True)
