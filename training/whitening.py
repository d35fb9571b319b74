"""Rebuild the within-speaker whitening of CAM++ embeddings, station/voice/whitening.npy.

    python -m training.whitening BACKGROUND MODELS

BACKGROUND holds speech/ (a folder a speaker), rooms/ and noise/. What is kept describes how any
voice varies, and nobody's voice in particular.
"""

import sys
from pathlib import Path

import numpy as np
from training.trials import Spoiler

from station.core.biometrics import RATE, Take
from station.media.takes import find_subjects
from station.voice.campplus import WHITENING, CamPlusPlus
from station.voice.rooms import in_some_room

PIECE = 3 * RATE
SHRINKAGE = 2
"""Times the mean variance, added in every direction: other people vary in other ways."""


def main(background: Path, models: Path) -> None:
    network, spoil, rng = CamPlusPlus(models), Spoiler(background), np.random.default_rng(0)
    deviations = []
    for takes in find_subjects(background / "speech").values():
        speech = np.concatenate([files.read().audio for files in takes])
        pieces = np.array_split(speech, max(len(speech) // PIECE, 1))
        versions = [
            v for p in pieces for v in (p, in_some_room(p, rng), spoil(Take(audio=p)).audio)
        ]
        embeddings = np.array([network.embed(version) for version in versions])
        deviations.append(embeddings - embeddings.mean(axis=0))
    variances, axes = np.linalg.eigh(np.cov(np.concatenate(deviations).T))
    whitening = axes / np.sqrt(variances / variances.mean() + SHRINKAGE) @ axes.T
    np.save(WHITENING, whitening.astype(np.float16))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
