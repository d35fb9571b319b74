"""Synthetic eyes, as a near-infrared camera would show them. They belong to nobody."""

import cv2
import numpy as np

from station.core.biometrics import Array, Image
from station.iris.geometry import read

WIDTH, HEIGHT = 320, 280
_PATTERN = (48, 384)
"""An iris's texture: from pupil to limbus, and around."""


def draw_eye(seed: int, take: int = 0) -> Image:
    """A grey close-up. `seed` decides the iris; `take` its dilation, rotation, place and noise."""
    person, moment = np.random.default_rng([0, seed]), np.random.default_rng([1, seed, take])
    limbus = person.uniform(94, 108) * moment.uniform(0.97, 1.03)
    pupil = limbus * moment.uniform(0.32, 0.46)
    x, y = np.meshgrid(np.arange(WIDTH) - WIDTH / 2, np.arange(HEIGHT) - HEIGHT / 2)
    place = complex(*moment.uniform(-10, 10, 2))
    z = (x + 1j * y - place) * np.exp(1j * np.radians(moment.uniform(-6, 6)))
    radius = np.abs(z)

    depth = (radius - pupil) / (limbus - pupil)
    around, outward = np.angle(z) / (2 * np.pi) * _PATTERN[1], depth * _PATTERN[0]
    pattern = read(_pattern(person), around + 1j * outward, border=cv2.BORDER_WRAP)
    iris = person.uniform(115, 145) + 9 * pattern * np.clip(1.2 - 0.6 * depth, 0, 1)

    eye = _paint(205 - 0.001 * z.real**2, iris, limbus - radius, softness=6)
    eye = _paint(eye, 24, pupil - radius, softness=1.5)
    eye = _paint(eye, 255, 5 - np.abs(z - pupil * (0.3 + 0.25j)), softness=2)
    arch = 1 - (z.real / (1.65 * limbus)) ** 2
    above = -z.imag - limbus * moment.uniform(0.7, 0.9) * arch
    below = z.imag - limbus * moment.uniform(0.85, 0.95) * arch
    lids = np.maximum(above, below)
    eye = _paint(eye, 195 - 35 * np.exp(-np.abs(lids) / 12), lids, softness=2)
    eye = _paint(eye, 70, 2.5 - np.abs(above - 2), softness=3)
    noisy = eye * moment.uniform(0.92, 1.08) + moment.normal(0, 2.5, eye.shape)
    grey: Image = np.clip(noisy, 0, 255).astype(np.uint8)
    return grey


def _pattern(person: np.random.Generator) -> Array:
    """Crypts and radial fibres: noise of unit variance that joins up around the circle."""
    outward, around = np.meshgrid(*map(np.fft.fftfreq, _PATTERN), indexing="ij")
    crypts = np.exp(-((6 * outward) ** 2) - (10 * around) ** 2)
    fibres = np.exp(-((8 * outward) ** 2) - (4 * around) ** 2)
    pattern = np.fft.ifft2(np.fft.fft2(person.normal(size=_PATTERN)) * (crypts + fibres)).real
    return np.asarray(pattern / pattern.std())


def _paint(under: Array, over: Array | float, inside: Array, *, softness: float) -> Array:
    """`over` where `inside` is positive, blended across `softness` pixels."""
    painted: Array = under + (over - under) * np.clip(inside / softness + 0.5, 0, 1)
    return painted
