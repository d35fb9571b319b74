"""The degradations that the lab's controls apply to a probe."""

from dataclasses import astuple, dataclass, replace

import numpy as np

from station.core.biometrics import Audio, Modality
from station.evaluation.protocol.degradation import blurred, dimmed, with_white_noise
from station.face.coverings import with_mask
from station.face.sample import FaceSample, cut_out
from station.lab.voice import disguised
from station.voice.rooms import noisy
from station.voice.telephone import over_landline

MOST_VARIANCE = 0.9
MOST_BLUR = 0.12
"""The Gaussian's sigma, in face widths."""
LEAST_LIGHT = 0.02
SNRS = (40.0, -10.0)
"""In dB, at the start and the end of the scale."""
MOST_SEMITONES = 10
MOST_SPEED = 2.0
MASK_SEED = 12
"""Draws a plain mask that covers the nose."""

MODALITY_OF = {
    **dict.fromkeys(["noise", "blur", "dimness", "mask"], Modality.FACE),
    **dict.fromkeys(["speech_noise", "pitch", "tempo", "telephone"], Modality.VOICE),
}
"""What each field of a `Degradation` applies to."""


@dataclass(frozen=True)
class Degradation:
    """The position of each control, from 0 (clean) to 1 (worst).

    The noise is always the same random draw, scaled, so that the scores change smoothly.
    """

    noise: float = 0.0
    blur: float = 0.0
    dimness: float = 0.0
    speech_noise: float = 0.0
    pitch: float = 0.0
    """From -1 (lowest) to 1 (highest)."""
    tempo: float = 0.0
    """From -1 (slowest) to 1 (fastest)."""
    mask: bool = False
    telephone: bool = False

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
    def semitones(self) -> float:
        return MOST_SEMITONES * self.pitch

    @property
    def speed(self) -> float:
        return float(MOST_SPEED**self.tempo)

    @property
    def amounts(self) -> dict[str, str]:
        """Each amount that is not 0 in words, by field name."""
        words = {
            "noise": f"variance {self.variance:.2g}",
            "blur": f"σ {self.sigma:.1%} of the face",
            "dimness": f"{self.light:.0%} of the light",
            "mask": "mask",
            "speech_noise": f"SNR {round(self.snr)} dB",
            "pitch": f"{self.semitones:+.1f} semitones",
            "tempo": f"{self.speed:.2f}× speed",
            "telephone": "telephone line",
        }
        return {name: text.replace("-", "−") for name, text in words.items() if getattr(self, name)}

    def of(self, modality: Modality) -> "Degradation":
        """The part of this degradation that applies to `modality`."""
        own = {name: getattr(self, name) for name, m in MODALITY_OF.items() if m is modality}
        return replace(CLEAN, **own)

    def is_within(self, other: "Degradation") -> bool:
        """Whether every amount lies between 0 and the same one in `other`."""
        pairs = zip(astuple(self), astuple(other), strict=True)
        return all(min(b, 0) <= a <= max(b, 0) for a, b in pairs)

    def face(self, clean: FaceSample) -> FaceSample:
        """Degrade the `clean` face where it was found, and measure its quality again."""
        image, rng = clean.data, np.random.default_rng(0)
        if self.mask:
            image = with_mask(image, clean.face, np.random.default_rng(MASK_SEED))
        image = dimmed(blurred(image, self.sigma * clean.face.width), self.light, rng)
        return cut_out(with_white_noise(image, self.variance, rng), clean.face)

    def speech(self, clean: Audio) -> Audio:
        """Degrade the `clean` speech in the order of life: the speaker, the room, the line."""
        audio = clean
        if self.pitch or self.tempo:
            audio = disguised(audio, semitones=self.semitones, speed=self.speed)
        if self.speech_noise:
            audio = noisy(audio, self.snr, np.random.default_rng(0))
        return over_landline(audio) if self.telephone else audio


CLEAN = Degradation()
