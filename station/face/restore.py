"""Brighten, smooth and sharpen a poor picture until it is like those the networks learnt from."""

from functools import cache

import cv2
import numpy as np

from station.core.biometrics import Array, Image

BRIGHT = 200
"""The level that a dim picture's highlights are raised to."""
CRISP = 1.3
"""The most `blur` that a sharp face shows."""


def grain(grey: Array) -> float:
    """The deviation of white noise. Immerkær's mask answers to it, and hardly at all to edges."""
    second = np.array([1, -2, 1], np.float32)
    response = np.abs(cv2.sepFilter2D(grey, cv2.CV_32F, second, second))[1:-1:2, 1:-1:2]
    if not (count := response.size):
        return 0.0
    # A vectorized sort is several times as fast as the selection in `np.median`.
    ordered = np.sort(response, axis=None)
    return float(ordered[(count - 1) // 2] + ordered[count // 2]) / 2 / (6 * 0.6745)


def blur(grey: Array) -> float:
    """The sigma, in pixels, of the Gaussian that best explains how a square picture's detail fades.

    A sharp face's power falls about as the cube of the frequency; a blur adds a fall with its
    square in the exponent, down to the floor that noise sets.
    """
    side = len(grey)
    window, ring, sizes = _rings(side)
    power = np.abs(np.fft.rfft2((grey - grey.mean()) * window)) ** 2
    profile = (np.bincount(ring, power.ravel()) / sizes)[4 : side // 2] + 1e-6
    # Leakage from the window and rounding both leave a floor, above which the fall is fitted.
    count = max(int(np.argmax(profile < 8 * profile.min())), 6)
    frequency = np.arange(4, 4 + count) / side
    squares = frequency**2 - np.mean(frequency**2)
    slope = squares @ np.log(profile[:count] * frequency**3) / (squares @ squares)
    return float(np.sqrt(max(-slope, 0)) / (2 * np.pi))


@cache
def _rings(side: int) -> tuple[Array, Array, Array]:
    """A square window, the ring of each frequency in its spectrum, and the size of each ring."""
    radii = np.hypot(np.fft.fftfreq(side)[:, None], np.fft.rfftfreq(side)) * side
    ring = np.rint(radii).astype(int).ravel()
    return np.outer(np.hanning(side), np.hanning(side)), ring, np.bincount(ring)


def restore(image: Image) -> Image:
    """Raise a dim picture's light, and smooth a grainy one."""
    grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
    counts = cv2.calcHist([grey], [0], None, [256], [0, 256]).cumsum()
    gain = min(max(BRIGHT / max(int(np.searchsorted(counts, 0.99 * counts[-1])), 1), 1), 12)
    noise = gain * grain(grey)
    if gain > 1:
        image = cv2.convertScaleAbs(image, alpha=gain)
    if noise > 3:
        image = cv2.GaussianBlur(image, (0, 0), min(0.33 * noise**0.5, 2.5))
    return image


def sharpen(face: Image) -> Image:
    """Undo a blur with a Wiener filter. A sharp face comes back as it is."""
    grey = cv2.cvtColor(face, cv2.COLOR_BGR2GRAY)
    sigma = min(blur(grey), 3.0)
    if sigma < CRISP:
        return face
    floor = 0.003 * max(grain(grey) / 0.3, 1) ** 2
    frequencies = np.fft.fftfreq(33)
    passed = np.exp(-2 * (np.pi * sigma) ** 2 * (frequencies[:, None] ** 2 + frequencies**2))
    kernel = np.fft.fftshift(np.fft.ifft2(passed * (1 + floor) / (passed**2 + floor)).real)
    return cv2.filter2D(face, -1, kernel)
