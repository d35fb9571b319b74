"""The circular-Mellin iris code (Ravichandran and Trivedi 1995).

An operator is exp(i (p log r + q angle)): p is its radial frequency and q its circular harmonic.
Turning or scaling the iris changes only the phase of the response, and that phase is the code.
"""

from functools import cache

import numpy as np

from station.core.biometrics import Array
from station.iris.coder import RINGS, SPOKES, IrisCoder

HARMONICS = ((20, 24), (-20, 24))
"""Each operator's (p, q): two spirals that wind opposite ways."""
WINDOW = (0.025, 0.06)
"""The sigma of the window that makes an operator local: in log radius, and in radians."""
PUPIL = 0.4
"""The rubber sheet undoes dilation, so r runs from this usual pupil radius to 1."""


class IrisMellin(IrisCoder):
    name = "iris-mellin/1"

    def responses(self, texture: Array) -> Array:
        spectrum = np.fft.fft(texture)
        phasors = np.stack(
            [np.fft.ifft(_radial(p) @ spectrum * _circular(q)) for p, q in HARMONICS]
        )
        return np.concatenate([phasors.real, phasors.imag])


@cache
def _radial(p: float) -> Array:
    """(RINGS, 2 RINGS): the windowed Mellin kernel r^(ip - 1), centred on each ring in turn."""
    rings, rows = (PUPIL + (1 - PUPIL) * (np.arange(n) + 0.5) / n for n in (RINGS, 2 * RINGS))
    log_ratio = np.log(rows / rings[:, None])
    kernel: Array = np.exp(1j * p * log_ratio - (log_ratio / WINDOW[0]) ** 2 / 2) / rows
    return kernel


@cache
def _circular(q: int) -> Array:
    """(SPOKES,): the spectrum of the windowed harmonic exp(iq angle), less its mean."""
    harmonics = np.fft.fftfreq(SPOKES, 1 / SPOKES)
    gain: Array = np.exp(-(((harmonics - q) * WINDOW[1]) ** 2) / 2) * (harmonics != 0)
    return gain
