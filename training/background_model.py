"""Train the background model of the built-in voice recognizer.

    python training/background_model.py BACKGROUND

BACKGROUND/speech holds one folder of recordings a speaker. After training, change the recognizer's
name in station/voice/supervector.py, so that galleries rebuild their templates.
"""

from collections.abc import Sequence
from pathlib import Path

import click
import numpy as np

from station.core.biometrics import Array
from station.core.subspace import span
from station.errors import StationError
from station.media.files import read_audio
from station.voice.background import SHIPPED, BackgroundModel, Mixture, describe
from station.voice.sample import acquire_voice

COMPONENTS = 128
ROUNDS = 20
NUISANCE_RANK = 40
UTTERANCE = 250
"""Frames: about four spoken digits."""


def fit_mixture(features: Array, *, components: int = COMPONENTS) -> Mixture:
    """Expectation-maximization, from components centred on frames drawn with a fixed seed."""
    spread = features.var(axis=0)
    mixture = Mixture(
        np.full(components, 1 / components, np.float32),
        np.random.default_rng(0).choice(features, components, replace=False),
        np.tile(spread, (components, 1)),
    )
    for _ in range(ROUNDS):
        shares = mixture.posteriors(features)
        counts = shares.sum(axis=0)[:, None]
        means = shares.T @ features / counts
        variances = np.maximum(shares.T @ features**2 / counts - means**2, 0.01 * spread)
        mixture = Mixture(counts[:, 0] / counts.sum(), means, variances)
    return mixture


def train(speakers: Sequence[Array]) -> BackgroundModel:
    """From each speaker's (frames, features)."""
    mixture = fit_mixture(np.concatenate(speakers))
    utterances = [np.array_split(own, max(round(len(own) / UTTERANCE), 1)) for own in speakers]
    vectors = [np.array([mixture.supervector(part) for part in own]) for own in utterances]
    deviations = np.concatenate([own - own.mean(axis=0) for own in vectors])
    centre = np.concatenate(vectors).mean(axis=0)
    return BackgroundModel(mixture, centre, span(deviations, rank=NUISANCE_RANK))


@click.command(help=__doc__)
@click.argument("background", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--output", type=click.Path(dir_okay=False, path_type=Path), default=SHIPPED)
def main(background: Path, output: Path) -> None:
    speakers: dict[Path, list[Array]] = {}
    for path in sorted(background.glob("speech/*/*")):
        try:
            sample = acquire_voice(read_audio(path))
        except StationError as error:
            raise click.ClickException(f"{path}: {error}") from error
        speakers.setdefault(path.parent, []).append(describe(sample.data, sample.speech))
    if not speakers:
        raise click.ClickException(f"there are no recordings in {background / 'speech'}")
    train([np.concatenate(own) for own in speakers.values()]).save(output)
    click.echo(f"Trained on {len(speakers)} speakers: {output}")


if __name__ == "__main__":
    main()
