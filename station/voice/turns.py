"""Cut a recording into turns: parts that each hold one voice, should it hold two in all."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from station.core.biometrics import Array, Audio
from station.core.subspace import unit
from station.voice import background
from station.voice.sample import select
from station.voice.spectrum import FRAMES_PER_SECOND, HOP, WINDOW
from station.voice.speech import widen

# Lengths are in frames of speech.
SYLLABLE = 20
"""So little is taken to be one person's."""
SHORTEST = 4 * SYLLABLE
"""Of a turn. Less says too little of who spoke."""
BLOCK = 1000
"""Longer speech is split a block at a time, so that the work grows no faster than its length."""


@dataclass(frozen=True, eq=False)
class Turn:
    audio: Audio
    seconds: float
    """Of speech."""
    supervector: Array


def find_turns(audio: Audio, speech: Array) -> list[Turn]:
    """Two turns for each block in order, divided where they sound least alike.

    Args:
        audio: Trimmed speech.
        speech: (frames,) bool, which frames hold speech: at least twice `SHORTEST`.
    """
    spoken = np.flatnonzero(speech)
    blocks = np.array_split(spoken, -(-len(spoken) // BLOCK))
    return [
        turn
        for start, end in pairwise([0, *_borders(blocks), len(speech)])
        for turn in _two_turns(audio[start * HOP : (end - 1) * HOP + WINDOW], speech[start:end])
    ]


def _two_turns(audio: Audio, speech: Array) -> list[Turn]:
    model, spoken = background.load(), np.flatnonzero(speech)
    syllables = np.array_split(spoken, len(spoken) // SYLLABLE)
    features = background.describe(audio, speech)[speech[widen(speech, background.REACH)]]
    vectors = unit(model.contributions(np.array_split(features, len(syllables))))
    side = _division(vectors @ vectors.T)
    side = side[np.searchsorted(_borders(syllables), np.arange(len(speech)), side="right")]
    return [
        Turn(
            select(audio, own),
            np.count_nonzero(own[spoken]) / FRAMES_PER_SECOND,
            model.supervector(features[own[spoken]]),
        )
        for own in (side, ~side)
    ]


def _division(likeness: Array) -> Array:
    """(syllables,) bool: one side of the division whose syllables are least like the other's."""
    places = np.arange(len(likeness))
    distances = np.abs(places[:, None] - places)
    sides = _candidates(likeness, distances)
    # Neighbours are alike for their sounds, whoever speaks, so they are not counted.
    counted = distances > 1
    excess = (likeness - likeness[counted].mean()) * counted
    pairs = sides.sum(axis=1) * (~sides).sum(axis=1)
    side: Array = sides[(((sides @ excess) * ~sides).sum(axis=1) / np.sqrt(pairs)).argmin()]
    return side


def _candidates(likeness: Array, distances: Array) -> Array:
    """(candidates, syllables) bool: every stretch, and the two clusters that a dialogue forms."""
    places, fewest = np.arange(len(likeness)), SHORTEST // SYLLABLE
    starts, ends = np.triu_indices(len(places))
    stretches = (starts[:, None] <= places) & (places <= ends[:, None])
    centred = likeness - likeness.mean(axis=0) - likeness.mean(axis=1)[:, None] + likeness.mean()
    np.fill_diagonal(centred, 0)
    near = (distances <= 2).astype(np.float32)
    cluster = np.linalg.eigh(near @ centred @ near)[1][:, -1] > 0
    sides = np.vstack([stretches, cluster])
    long_enough: Array = sides[np.minimum(sides.sum(axis=1), (~sides).sum(axis=1)) >= fewest]
    return long_enough


def _borders(groups: list[Array]) -> list[int]:
    """The frames midway between successive groups of frames."""
    return [(before[-1] + after[0] + 1) // 2 for before, after in pairwise(groups)]
