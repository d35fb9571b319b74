"""A photograph held before the camera, as an attacker would hold it."""

import cv2
import numpy as np

from station.core.biometrics import RATE, Take

WAYS = ("steady", "shifted", "turned", "scaled", "tipped", "all", "in time")


def held(image, audio, way, *, rate=25, seconds=3.0, seed=0, noise=4):
    """A video of `image` moving in one of `WAYS`, with a sensor's noise, over `audio`."""
    rng = np.random.default_rng(seed)
    times = np.arange(0, seconds if audio is None else len(audio) / RATE, 1 / rate)
    # Across, down, turn, scale, and tipping about each axis.
    moves = np.sin(times[:, None] * rng.uniform(3, 12, 6) + rng.uniform(0, 6, 6))
    if way == "in time":
        moves = _loudness(audio, times)[:, None] * rng.choice([-1, 1], 6)
    used = {"steady": [], "shifted": [0, 1], "turned": [2], "scaled": [3], "tipped": [4, 5]}
    moves *= np.isin(range(6), used.get(way, range(6)))
    height, width = image.shape[:2]
    centre = np.array([[height, 0, width / 2], [0, height, height / 2], [0, 0, 1]])
    grain = rng.normal(0, noise, (height + 32, width + 32, 3)).astype(np.int16)
    frames = []
    for x, y, turn, zoom, yaw, pitch in moves * (0.04, 0.04, 0.12, 0.08, 0.3, 0.3):
        cos, sin = (1 + zoom) * np.cos(turn), (1 + zoom) * np.sin(turn)
        tip = [[np.cos(yaw), 0, 0], [0, np.cos(pitch), 0], [np.sin(yaw), np.sin(pitch), 1]]
        matrix = centre @ [[cos, -sin, x], [sin, cos, y], [0, 0, 1]] @ tip @ np.linalg.inv(centre)
        frame = cv2.warpPerspective(image, matrix, (width, height), borderMode=cv2.BORDER_REPLICATE)
        top, left = rng.integers(32, size=2)
        frames.append(cv2.add(frame, grain[top:, left:][:height, :width], dtype=cv2.CV_8U))
    return Take("held", tuple(frames), audio, times=tuple(times))


def _loudness(audio, times):
    window = np.hanning(RATE // 8)
    around = [np.pad(audio, len(window) // 2)[int(t * RATE) :][: len(window)] for t in times]
    loudness = np.sqrt(np.square(around) @ window)
    return loudness / loudness.max()
