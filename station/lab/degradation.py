"""The degradations that the lab's sliders apply to a probe."""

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
class Degradation:
    """The position of each slider, from 0 (clean) to 1 (worst).

    The noise is always the same random draw, scaled, so that the scores change smoothly.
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
        """Each amount that is not 0 in words, by field name."""
        words = {
            "noise": f"variance {self.variance:.2g}",
            "blur": f"σ {self.sigma:.1%} of the face",
            "dimness": f"{self.light:.0%} of the light",
            "speech_noise": f"SNR {round(self.snr)} dB".replace("-", "−"),
        }
        return {name: text for name, text in words.items() if getattr(self, name)}

    def of(self, modality: Modality) -> "Degradation":
        """The part of this degradation that applies to `modality`."""
        if modality is Modality.FACE:
            return Degradation(self.noise, self.blur, self.dimness)
        return Degradation(speech_noise=self.speech_noise) if modality is Modality.VOICE else CLEAN

    def is_within(self, other: "Degradation") -> bool:
        """Whether no amount is greater than the same one in `other`."""
        return all(a <= b for a, b in zip(astuple(self), astuple(other), strict=True))

    def face(self, clean: FaceSample) -> FaceSample:
        """Degrade the `clean` face where it was found, and measure its quality again."""
        rng = np.random.default_rng(0)
        image = dimmed(blurred(clean.data, self.sigma * clean.face.width), self.light, rng)
        return cut_out(with_white_noise(image, self.variance, rng), clean.face)

    def speech(self, clean: Audio) -> Audio:
        """Add white noise to the `clean` speech."""
        return noisy(clean, self.snr, np.random.default_rng(0)) if self.speech_noise else clean


CLEAN = Degradation()
