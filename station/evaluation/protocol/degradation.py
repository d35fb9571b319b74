"""Degrading an image on purpose. `station.voice.rooms` does the same for speech."""

import cv2
import numpy as np

from station.core.biometrics import Array, Image


def with_white_noise(image: Image, variance: float, rng: np.random.Generator) -> Image:
    """Add Gaussian noise as in Alam et al.: the same in each colour channel, and clipped.

    Args:
        image: Grey or BGR.
        variance: Of the noise, with pixels scaled to [0, 1].
        rng: Draws the noise.
    """
    noise = rng.standard_normal(image.shape[:2], np.float32) * np.float32(255 * variance**0.5)
    return _pixels(image + (noise[..., None] if image.ndim == 3 else noise))


def blurred(image: Image, sigma: float) -> Image:
    """`image` under a Gaussian blur of `sigma` pixels."""
    return cv2.GaussianBlur(image, (0, 0), sigma) if sigma > 0 else image


def dimmed(image: Image, light: float, rng: np.random.Generator) -> Image:
    """Darken an image, and add the sensor noise that shows in poor light.

    Args:
        image: Grey or BGR.
        light: The share of the light that is left, from 0 to 1.
        rng: Draws the noise.
    """
    return with_white_noise(_pixels(image * np.float32(light)), (5 * (1 - light) / 255) ** 2, rng)


def _pixels(values: Array) -> Image:
    return np.rint(values).clip(0, 255).astype(np.uint8)
