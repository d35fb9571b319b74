"""The universal background model: what speech in general is like, and how one voice differs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from station.core.biometrics import Array, Audio
from station.core.subspace import unit
from station.voice.mfcc import deltas, mfcc
from station.voice.spectrum import MelWeights, mel_weights
from station.voice.speech import widen

SHIPPED = Path(__file__).with_name("background.npz")

CEPSTRA, BANDS = 30, 60
MEAN_REMOVED = 0.75
"""The share of the cepstral mean that is removed. It holds the microphone, but also the voice."""
REACH = 15
"""Frames read on each side of speech."""
RELEVANCE = 1.0
"""How many frames a component needs to move half way to their mean."""
SOFTNESS = 2.0
"""Shares each frame among more components, so that a few words adapt more of the model."""


def describe(audio: Audio, speech: Array, weights: MelWeights = mel_weights) -> Array:
    """(frames, 60): cepstra and their deltas, in and near the frames that are true in `speech`.

    `weights` makes the filter bank.
    """
    cepstra, read = mfcc(audio, count=CEPSTRA, bands=BANDS, weights=weights), widen(speech, REACH)
    cepstra -= MEAN_REMOVED * cepstra[read].mean(axis=0)
    features: Array = np.hstack([cepstra, deltas(cepstra)])[read]
    return features


@dataclass(frozen=True, eq=False)
class Mixture:
    """Gaussians with diagonal covariances."""

    weights: Array
    """(components,)"""
    means: Array
    """(components, features)"""
    variances: Array
    """(components, features)"""

    def posteriors(self, features: Array, *, softness: float = 1.0) -> Array:
        """(frames, components): each component's share of each frame."""
        constants = (self.means**2 / self.variances + np.log(self.variances)).sum(axis=1)
        logs = features @ (self.means / self.variances).T - features**2 @ (0.5 / self.variances).T
        logs = (logs + np.log(self.weights) - constants / 2) / softness
        # The floor keeps clear of subnormal numbers, which are slow.
        odds = np.exp(np.maximum(logs - logs.max(axis=1, keepdims=True), -30))
        shares: Array = odds / odds.sum(axis=1, keepdims=True)
        return shares

    def supervector(self, features: Array) -> Array:
        """(components * features,), of length 1: how far MAP adaptation moves each mean.

        A move is in standard deviations, times the root of the component's count of frames: the
        components that the words happened to miss then add no noise.
        """
        shares = self.posteriors(features, softness=SOFTNESS)
        counts = shares.sum(axis=0)[:, None]
        moves = (shares.T @ features - counts * self.means) / (counts + RELEVANCE)
        return unit((moves * np.sqrt((counts + RELEVANCE) / self.variances)).ravel())


@dataclass(frozen=True, eq=False)
class BackgroundModel:
    mixture: Mixture
    centre: Array
    """(dimensions,): the mean supervector."""
    nuisance: Array
    """(n, dimensions), orthonormal: the ways in which one speaker's supervectors differ most."""

    def supervector(self, features: Array) -> Array:
        """Of length 1, and without the part that is common to all voices or due to the words."""
        vector = self.mixture.supervector(features) - self.centre
        return unit(vector - (self.nuisance @ vector) @ self.nuisance)

    def contributions(self, parts: Sequence[Array]) -> Array:
        """(parts, dimensions): what each part's features add to the supervector of them all."""
        mixture = self.mixture
        shares = [mixture.posteriors(part, softness=SOFTNESS) for part in parts]
        counts = np.array([own.sum(axis=0) for own in shares])[..., None]
        sums = np.array([own.T @ part for own, part in zip(shares, parts, strict=True)])
        scale = np.sqrt((counts.sum(axis=0) + RELEVANCE) * mixture.variances)
        vectors = ((sums - counts * mixture.means) / scale).reshape(len(parts), -1)
        for axes in (unit(self.centre)[None], self.nuisance):
            vectors -= (vectors @ axes.T) @ axes
        contributions: Array = vectors
        return contributions

    def save(self, path: Path) -> None:
        nuisance = self.nuisance.astype(np.float16)
        np.savez(path, **vars(self.mixture), centre=self.centre, nuisance=nuisance)


@cache
def load(path: Path = SHIPPED) -> BackgroundModel:
    with np.load(path, allow_pickle=False) as saved:
        mixture = Mixture(saved["weights"], saved["means"], saved["variances"])
        return BackgroundModel(mixture, saved["centre"], saved["nuisance"].astype(np.float32))
