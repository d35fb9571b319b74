"""Generated people for the demo and for tests. The same call always gives the same take."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from station.core.biometrics import RATE, Audio, Image, Take
from station.demo.cast import LOOKS, VOICES
from station.demo.looks import Looks
from station.demo.speech import SpokenDigits, Voice, utter, with_noise
from station.demo.studio import Sitting

FRAME_RATE = 25


@dataclass(frozen=True)
class SyntheticPerson:
    name: str
    looks: Looks
    voice: Voice

    def photo(self, take: int = 0) -> Image:
        """A 640x480 frame. Takes differ a little in position, size, tilt, light and smile."""
        return self._sitting(take).photo()

    def speak(self, digits: str = "4902", take: int = 0) -> Audio:
        """The digits in this person's voice, about half a second each, in a quiet room."""
        return self._utterance(digits, take).audio

    def take(
        self,
        take: int = 0,
        *,
        digits: str | None = None,
        video: bool = False,
        snr: float | None = None,
    ) -> Take:
        """A photo and speech, or with `video` a film of the person speaking.

        Without `digits`, each take has four of its own. `snr` adds noise to the sound, in dB.
        """
        utterance = self._utterance(self._digits(take) if digits is None else digits, take)
        audio = utterance.audio
        if snr is not None:
            audio = with_noise(audio, snr, self._rng("noise", take))
        name = f"{self.name}/{take}"
        if not video:
            return Take(name, (self.photo(take),), audio)
        times = np.arange(len(audio) * FRAME_RATE // RATE) / FRAME_RATE
        frames = self._sitting(take).film(times, utterance.opening(times))
        return Take(name, tuple(frames), audio, times=tuple(times.tolist()))

    def film(self, take: int, rate: float) -> tuple[Iterator[Image], Audio]:
        """A film at `rate` frames a second, each painted only when it is taken, and its sound."""
        utterance = self._utterance(self._digits(take), take)
        times = np.arange(int(len(utterance.audio) * rate / RATE)) / rate
        return self._sitting(take).film(times, utterance.opening(times)), utterance.audio

    def _digits(self, take: int) -> str:
        return "".join(map(str, self._rng("digits", take).permutation(10)[:4]))

    def _sitting(self, take: int) -> Sitting:
        return Sitting(self.looks, self._rng("sitting", take))

    def _utterance(self, digits: str, take: int) -> SpokenDigits:
        return utter(self.voice, digits, self._rng(digits, take))

    def _rng(self, purpose: str, take: int) -> np.random.Generator:
        return np.random.default_rng(zlib.crc32(f"{self.name} {purpose} {take}".encode()))


_EVERYONE = tuple(
    SyntheticPerson(f"{name} (synthetic)", LOOKS[name], VOICES[name]) for name in LOOKS
)
CAST = _EVERYONE[:12]
"""The people whom the demo enrolls."""
STRANGERS = _EVERYONE[12:]
"""The people whom it does not."""
