"""Rebuild what undoes a line or a codec in CAM++ embeddings, station/voice/compensation.npz.

    python -m training.compensation BACKGROUND MODELS

BACKGROUND holds speech/, a folder a speaker. It needs an `ffmpeg` command with libspeex. What is
kept describes how channels move any voice, and nobody's voice in particular.
"""

import sys
from pathlib import Path

import numpy as np

from station.core.biometrics import RATE, Array
from station.media.files import read_audio
from station.voice.campplus import COMPENSATION, CamPlusPlus
from station.voice.rooms import noisy
from station.voice.telephone import compressed, over_some_line
from training.channel import through_speex

PIECE = 3 * RATE
RIDGE = 0.5
"""Times the mean variance: how firmly the correction is held to doing nothing."""
AXES = 16
"""So many directions tell one channel from another."""


def fit(clean: Array, heard: Array) -> dict[str, Array]:
    """The correction and the channel axes, from (pairs, 192) embeddings of the same speech."""
    scatter = heard.T @ heard
    ridge = RIDGE * scatter.diagonal().mean() * np.eye(len(scatter))
    correction = np.linalg.solve(scatter + ridge, heard.T @ (clean - heard))
    axes = np.linalg.svd(heard - clean, full_matrices=False)[2][:AXES].T
    return {"correction": correction.astype(np.float16), "axes": axes.astype(np.float16)}


def main(background: Path, models: Path) -> None:
    network, rng = CamPlusPlus(models), np.random.default_rng(0)
    recordings = [read_audio(path) for path in sorted(background.glob("speech/*/*"))]
    pieces = [speech[start:][:PIECE] for speech in recordings for start in (0, -PIECE)]
    clean, heard = [], []
    for index, (piece, speex) in enumerate(zip(pieces, through_speex(pieces, 8000), strict=True)):
        versions = (
            over_some_line(piece, rng),
            noisy(over_some_line(piece, rng), rng.uniform(15, 60), rng),
            compressed(piece, rng) if index % 2 else speex,
        )
        clean += [network.embed(piece)] * len(versions)
        heard += map(network.embed, versions)
    fitted = fit(np.array(clean), np.array(heard))
    np.savez(COMPENSATION, correction=fitted["correction"], axes=fitted["axes"])


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
