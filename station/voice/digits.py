"""Check that a recording says the digits that were asked for. docs/digits.md gives the method."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from station.core.biometrics import RATE, Audio
from station.errors import AcquisitionError
from station.voice.sample import acquire_voice

if TYPE_CHECKING:
    from station.voice.transcripts import Transcriber

MARGIN = 2.0
"""How far the prompt's score may be below that of the likeliest digits."""
LONGEST = 12 * RATE
"""More sound than this, once its pauses are cut, is more than a prompt."""


@dataclass(frozen=True, eq=False)
class DigitCheck:
    """What a recording holds of a prompt."""

    heard: int
    """How many of the prompt's leading digits were said."""
    said: bool
    """Whether the whole prompt was said, and no other digits."""
    complete: bool
    """Whether as many digits were spoken as the prompt has, right or wrong."""
    audio: Audio
    """The sound in which the digits were said. The voice is to be matched on this alone."""


class DigitRecognizer:
    """Nothing is loaded until the first use. Any number of threads may use it at once.

    Args:
        models: A folder that holds the digit model.
    """

    def __init__(self, models: Path) -> None:
        self._models = models

    def warm_up(self) -> None:
        """Load the model now, so that the first check is as quick as any other."""
        self._transcribe(np.zeros(RATE, np.float32), 1)

    def check(self, audio: Audio, prompt: str) -> DigitCheck:
        """Listen for `prompt`, a string of digits, in all the sound since it was shown.

        Raises:
            ModelError: If a file of the model is damaged.
        """
        try:
            audio = acquire_voice(audio).data
        except AcquisitionError:
            return DigitCheck(0, False, False, audio)
        if len(audio) > LONGEST:
            return DigitCheck(0, False, True, audio)
        found = self._transcribe(audio, len(prompt) + 1)
        likely = [text.digits for text in found if text.score >= found[0].score - MARGIN]
        heard = sum(any(d.startswith(prompt[: n + 1]) for d in likely) for n in range(len(prompt)))
        said = prompt in likely
        complete = said or any(len(digits) >= len(prompt) for digits in likely[:1])
        return DigitCheck(heard, said, complete, audio)

    @cached_property
    def _transcribe(self) -> "Transcriber":
        # The inference runtime is slow to import, and most commands have no prompt.
        from station.networks.moonshine import Moonshine
        from station.voice.transcripts import Transcriber

        return Transcriber(Moonshine(self._models))
