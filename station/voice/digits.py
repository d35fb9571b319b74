"""Check that a recording says the digits that were asked for. docs/methods.md gives the method."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from station.core.biometrics import RATE, Array, Audio
from station.errors import ModelError
from station.voice.sample import LEVEL
from station.voice.spectrum import HOP
from station.voice.speech import find_speech, widen

if TYPE_CHECKING:
    from station.networks.moonshine import Moonshine
    from station.voice.transcripts import Scores, Transcriber, Transcript

THRESHOLD = -5.0
"""The lowest log-probability of a prompt that counts as said. `training/digits.py` sets it."""
SURE = -2.5
"""The log-probability from which a digit is shown as heard, before the rest is known."""
DOUBT = 1.0
"""Log-odds this far against the number of digits in the prompt refuse it."""
UNLOAD_SECONDS = 5
"""The model stays loaded this long after a visitor has left, for the next one in a queue."""

# Lengths are in frames of 10 ms.
PAUSE = 50
"""Silence further than this from any speech is cut out."""
BEFORE, AFTER = 30, 55
"""How far a word may reach to each side of the place where the model finds it."""
EDGE = 20
"""Silence that is kept around the words, as it holds their weakest sounds."""
OTHER_SPEECH = 80
"""The most speech that may come with the digits, such as "um" or "hello"."""
PER_DIGIT = 250
"""More sound than this for each digit is refused without running the model."""


@dataclass(frozen=True, eq=False)
class DigitCheck:
    """What a recording holds of a prompt."""

    heard: int
    """How many of the prompt's leading digits were said."""
    said: bool
    """Whether the whole prompt was said, with no other digits and little other speech."""
    complete: bool
    """Whether as many digits were spoken as the prompt has, right or wrong."""
    audio: Audio
    """The sound in which the digits were said. The voice is to be matched on this alone."""
    log_probability: float = -np.inf
    """Of the prompt among all strings of its length, which `THRESHOLD` is applied to."""


class DigitRecognizer:
    """Nothing is loaded until the first use. Any number of threads may use it at once.

    Args:
        models: A folder that holds the digit model.
    """

    def __init__(self, models: Path) -> None:
        self._models = models
        self._unloading: threading.Timer | None = None
        self._is_unloaded = False

    def warm_up(self) -> None:
        """Load the model now, so that the first check is as quick as any other."""
        self._model.decode(np.zeros(RATE, np.float32), [self._transcriber.score("0")])

    def rest(self) -> None:
        """Give back the model's memory, unless `wake` is called within `UNLOAD_SECONDS`."""
        self._cancel_unloading()
        timer = self._unloading = threading.Timer(UNLOAD_SECONDS, self._unload)
        timer.daemon = True
        timer.start()

    def wake(self) -> None:
        """Undo `rest`, on another thread. It takes less time than a visitor does to say a digit."""
        self._cancel_unloading()
        if self._is_unloaded:
            self._is_unloaded = False
            threading.Thread(target=self._reload, name="digit model", daemon=False).start()

    def check(self, audio: Audio, prompt: str) -> DigitCheck:
        """Listen for a prompt.

        Args:
            audio: All the sound since the prompt was shown.
            prompt: A string of digits.

        Raises:
            ModelError: If a file of the model is damaged.
        """
        return self.check_each(audio, [prompt])[0]

    def check_each(self, audio: Audio, prompts: Sequence[str]) -> list[DigitCheck]:
        """`check` one recording against several prompts, in far less time than one by one."""
        speech = find_speech(audio)
        near = widen(speech, PAUSE) if speech.any() else speech
        if not 0 < near.sum() <= PER_DIGIT * max(map(len, prompts)):
            return [DigitCheck(0, False, bool(near.any()), audio)] * len(prompts)
        hops, speech = audio[: len(near) * HOP].reshape(-1, HOP)[near], speech[near]
        levelled = (hops - hops.mean()) * (LEVEL / hops[speech].std())
        writers = [self._transcriber.transcribe(), *map(self._transcriber.score, prompts)]
        transcript, *scores = self._model.decode(levelled.ravel(), writers)
        return [
            _judge(prompt, own, transcript, hops, speech)
            for prompt, own in zip(prompts, scores, strict=True)
        ]

    def _cancel_unloading(self) -> None:
        if self._unloading:
            self._unloading.cancel()

    def _unload(self) -> None:
        self._model.unload()
        self._is_unloaded = True

    def _reload(self) -> None:
        with suppress(ModelError):  # The check then fails too, and says why.
            self.warm_up()

    @cached_property
    def _model(self) -> "Moonshine":
        # The inference runtime is slow to import, and most commands have no prompt.
        from station.networks.moonshine import Moonshine

        return Moonshine(self._models)

    @cached_property
    def _transcriber(self) -> "Transcriber":
        from station.voice.transcripts import Transcriber

        return Transcriber(self._model.vocabulary)


def _judge(
    prompt: str, scores: "Scores", transcript: "Transcript", hops: Array, speech: Array
) -> DigitCheck:
    """`hops` is the sound as (frames, samples), and `speech` marks the frames that hold speech."""
    spoken = np.r_[True, np.logical_and.accumulate(scores.more[:-1] > -DOUBT)]
    extra = scores.more[-1] > DOUBT or len(transcript.digits) > len(prompt)
    if transcript.digits == prompt:
        fit, attention = 0.0, transcript.attention
    else:
        fit = scores.digits.sum() if spoken.all() and not extra else -np.inf
        attention = scores.attention
    words = _locate(attention, speech)
    if np.count_nonzero(speech & ~words) > OTHER_SPEECH:
        fit = -np.inf

    audio = hops[words | (widen(words, EDGE) & ~speech)].ravel()
    if fit >= THRESHOLD:
        return DigitCheck(len(prompt), True, True, audio, float(fit))
    sure = np.logical_and.accumulate(spoken & (scores.digits > SURE))[:-1].sum()
    written = sum(transcript.digits.startswith(prompt[:end]) for end in range(1, len(prompt)))
    complete = bool(spoken.all()) or len(transcript.digits) >= len(prompt)
    return DigitCheck(max(int(sure), written), False, complete, audio, float(fit))


def _locate(attention: Sequence[Array], speech: Array) -> Array:
    """(frames,) bool: the frames around each word, from the model's attention to it."""
    words = np.zeros(len(speech), bool)
    for focus in attention:
        # The attention also rests on the silence before a word, which says little of its place.
        weights = np.cumsum(focus[: len(speech)] * (speech + 0.02))
        middle = int(np.searchsorted(weights, weights[-1] / 2))
        words[max(middle - BEFORE, 0) : middle + AFTER] = True
    return words
