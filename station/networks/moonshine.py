"""Moonshine tiny (Jeffries et al. 2024), an English speech-to-text transformer.

Its encoder reads the sound once. Its decoder then writes text one token at a time, and this module
runs it on several texts at once. The published decoder holds two graphs behind an `If`, which
OpenVINO cannot compile, so each is taken out and compiled as a network of its own.
"""

import json
from collections.abc import Generator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np

from station.core.biometrics import RATE, Array, Audio
from station.core.memory import release_freed
from station.networks.catalogue import (
    MOONSHINE,
    MOONSHINE_DECODER,
    MOONSHINE_ENCODER,
    MOONSHINE_TOKENS,
    damaged,
    sha256_of,
)
from station.networks.moonshine_layout import HEAD_SIZE, HEADS, PAST, SOUND
from station.networks.network import MOONSHINE_PARTS, Network

START, END = 1, 2
"""The tokens that open and close every text."""
ALIGNED = [24, 26, 35, 38, 43]
"""The attention heads, counted through all layers, that move along the sound with the words."""
FRAME_SECONDS = 0.024
"""From one frame of the encoder's output to the next."""
LEAD_SECONDS = 0.04
"""From the start of the sound to the middle of the first frame."""
STEP = RATE // 2
"""Sound is padded to a multiple of this, as the runtime plans afresh for each new length."""

T = TypeVar("T")


class Prediction(NamedTuple):
    """What the decoder expects a text's next token to be."""

    log_probabilities: Array
    """(vocabulary,)"""
    attention: Array
    """Where in the sound it finds that token: a weight for each 10 ms."""


Writer = Generator[int, Prediction, T]
"""Writes one text. It yields `START` and then each token, and is sent what may follow that."""


class Moonshine:
    """Nothing is read until the first use.

    Args:
        models: The folder that holds the files of `catalogue.MOONSHINE`.
    """

    def __init__(self, models: Path) -> None:
        self._models = models
        encoder, projection, decoder = MOONSHINE_PARTS
        self._encoder = Network(models / MOONSHINE_ENCODER.file, part=encoder, streams=1)
        self._projection = Network(models / MOONSHINE_DECODER.file, part=projection, streams=1)
        self._decoder = Network(models / MOONSHINE_DECODER.file, part=decoder, streams=1)

    @cached_property
    def vocabulary(self) -> list[str]:
        """The text of each token, with a leading space if it starts a word."""
        file = (self._verified / MOONSHINE_TOKENS.file).read_bytes()
        # Only this table is parsed: the rest of the file would take 20 MB.
        table = file.partition(b'"vocab":')[2].rpartition(b'"merges":')[0].rstrip(b", \n")
        numbers = json.loads(table)
        return [text.replace("▁", " ") for text in sorted(numbers, key=numbers.get)]

    def unload(self) -> None:
        """Give back the networks' memory. The next `decode` loads them again."""
        for network in (self._encoder, self._projection, self._decoder):
            network.unload()
        release_freed()

    def decode(self, audio: Audio, writers: Sequence[Writer[Any]]) -> list[Any]:
        """Run the writers side by side on one recording, and return what each of them returns."""
        sound = self._encode(audio)
        past = [np.zeros((len(writers), HEADS, 0, HEAD_SIZE), np.float32)] * len(PAST)
        tokens, results = {writer: next(writer) for writer in writers}, {}
        times = np.arange(0, len(audio) / RATE, 0.01)
        frames = LEAD_SECONDS + FRAME_SECONDS * np.arange(sound[0].shape[2])
        while tokens:
            outputs = self._decoder(np.array([*tokens.values()], np.int64)[:, None], *past, *sound)
            attention = outputs["attention"][:, ALIGNED, 0].mean(axis=1)
            going = []
            for row, writer in enumerate(list(tokens)):
                focus = np.interp(times, frames, attention[row])
                try:
                    tokens[writer] = writer.send(Prediction(outputs["next"][row, 0], focus))
                    going.append(row)
                except StopIteration as end:
                    results[writer] = end.value
                    del tokens[writer]
            past = [outputs[name][going] for name in PAST]
        return [results[writer] for writer in writers]

    def _encode(self, audio: Audio) -> list[Array]:
        """The keys and values of the sound, for each layer of the decoder."""
        _ = self._verified
        encoded = self._encoder(np.pad(audio, (0, -len(audio) % STEP))[None])["last_hidden_state"]
        projected = self._projection(encoded)
        return [projected[name] for name in SOUND]

    @cached_property
    def _verified(self) -> Path:
        """The folder, once its files are known to be whole: damaged weights would only mishear."""
        for model in MOONSHINE:
            if sha256_of(self._models / model.file) != model.sha256:
                raise damaged(self._models / model.file)
        return self._models
