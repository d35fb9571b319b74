"""The Haar iris code: the signs of wavelet details at two scales."""

import numpy as np

from station.core.binary_codes import haar_detail
from station.core.biometrics import Array
from station.iris.coder import IrisCoder

SIZES = ((2, 6), (2, 12))
"""Each wavelet's rows and spokes. It changes sign along the ring, across the radial texture."""


class IrisHaar(IrisCoder):
    name = "iris-haar/1"

    def responses(self, texture: Array) -> Array:
        margin = max(spokes for _, spokes in SIZES)
        wrapped = np.pad(texture, ((0, 0), (margin, margin)), mode="wrap")
        bands = [haar_detail(wrapped, size=size, across=True, down=False) for size in SIZES]
        return np.stack(bands)[:, 1::2, margin:-margin]
