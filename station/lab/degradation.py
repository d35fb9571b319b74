"""How badly a probe is degraded, and its samples once that is done."""

from dataclasses import astuple, dataclass

import numpy as np

from station.core.biometrics import Audio, Modality
from station.evaluation.protocol.degradation import blurred, dimmed, with_white_noise
from station.face.sample import FaceSample, cut_out
from station.voice.rooms import noisy

MOST_VARIANCE = 0.9
MOST_BLUR = 0.12
"""The Gaussian's sigma, in face widths."""
LEAST_LIGHT = 0.02
SNRS = (40.0, -10.0)
"""In dB, at the start and the end of the scale."""


@dataclass(frozen=True)
class Spoiling:
    """Each is from 0, which leaves the sample as it is, to 1.

    The noise is always the same draw, only louder, so that the scores glide and do not jitter.
    """

    noise: float = 0.0
    blur: float = 0.0
    dimness: float = 0.0
    speech_noise: float = 0.0

    @property
    def variance(self) -> float:
        return MOST_VARIANCE * self.noise**2

    @property
    def sigma(self) -> float:
        return MOST_BLUR * self.blur

    @property
    def light(self) -> float:
        return float(LEAST_LIGHT**self.dimness)

    @property
    def snr(self) -> float:
        return SNRS[0] + (SNRS[1] - SNRS[0]) * self.speech_noise

    @property
    def amounts(self) -> dict[str, str]:
        """In words, for each field that is not 0."""
        words = {
            "noise": f"variance {self.variance:.2g}",
            "blur": f"σ {self.sigma:.1%} of the face",
            "dimness": f"{self.light:.0%} of the light",
            "speech_noise": f"SNR {round(self.snr)} dB".replace("-", "−"),
        }
        return {name: text for name, text in words.items() if getattr(self, name)}

    def of(self, modality: Modality) -> "Spoiling":
        """The part that bears on one modality."""
        if modality is Modality.FACE:
            return Spoiling(self.noise, self.blur, self.dimness)
        return Spoiling(speech_noise=self.speech_noise) if modality is Modality.VOICE else CLEAN

    def is_within(self, other: "Spoiling") -> bool:
        return all(a <= b for a, b in zip(astuple(self), astuple(other), strict=True))

    def face(self, clean: FaceSample) -> FaceSample:
        """It stays where it was found, as in Alam et al., and is judged again."""
        rng = np.random.default_rng(0)
        image = dimmed(blurred(clean.data, self.sigma * clean.face.width), self.light, rng)
        return cut_out(with_white_noise(image, self.variance, rng), clean.face)

    def speech(self, clean: Audio) -> Audio:
        return noisy(clean, self.snr, np.random.default_rng(0)) if self.speech_noise else clean


CLEAN = Spoiling()
