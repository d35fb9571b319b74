"""The log-Gabor iris code (Field 1987; Masek 2003): local phase around each ring."""

import numpy as np

from station.core.biometrics import Array
from station.iris.coder import SPOKES, IrisCoder

WAVELENGTH = 12
"""Of the filter's peak, in spokes."""
BANDWIDTH = 0.5
"""Sigma over the peak frequency: about two octaves."""


class LogGabor(IrisCoder):
    name = "iris-gabor/1"

    def responses(self, texture: Array) -> Array:
        rings = (texture[::2] + texture[1::2]) / 2
        # Positive frequencies only: the real and imaginary parts are then a quadrature pair.
        frequencies = np.arange(1, SPOKES // 2 + 1) / SPOKES
        gain = np.exp(-((np.log(frequencies * WAVELENGTH) / np.log(BANDWIDTH)) ** 2) / 2)
        analytic = np.fft.ifft(np.fft.rfft(rings) * np.r_[0, gain], SPOKES)
        return np.stack([analytic.real, analytic.imag])
