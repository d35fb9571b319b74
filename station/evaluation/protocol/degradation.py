"""Ways to spoil a picture on purpose. `station.voice.rooms` does the same for speech."""

import cv2
import numpy as np

from station.core.biometrics import Array, Image


def speckled(image: Image, variance: float, rng: np.random.Generator) -> Image:
    """White noise on the [0, 1] scale, the same in each colour, clipped: as in Alam et al."""
    noise = rng.standard_normal(image.shape[:2], np.float32) * np.float32(255 * variance**0.5)
    return _pixels(image + (noise[..., None] if image.ndim == 3 else noise))


def blurred(image: Image, sigma: float) -> Image:
    """A Gaussian blur of `sigma` pixels."""
    return cv2.GaussianBlur(image, (0, 0), sigma) if sigma > 0 else image


def dimmed(image: Image, light: float, rng: np.random.Generator) -> Image:
    """With a share `light` of the light left, and the sensor's grain that shows as it goes."""
    return speckled(_pixels(image * np.float32(light)), (5 * (1 - light) / 255) ** 2, rng)


def _pixels(values: Array) -> Image:
    return np.rint(values).clip(0, 255).astype(np.uint8)
