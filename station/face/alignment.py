"""The standard pose: a face turned, scaled and moved so that its landmarks lie in set places."""

import numpy as np

from station.core.biometrics import Array
from station.face.geometry import Face, similarity

SIDE = 112
"""The side of the square that holds a face in the standard pose, in pixels."""
LANDMARKS = np.array(
    [38.29 + 51.70j, 73.53 + 51.50j, 56.03 + 71.74j, 41.55 + 92.37j, 70.73 + 92.20j]
)
"""Where the eyes, the nose and the mouth's corners lie in that square, as x + iy."""


def alignment(face: Face) -> Array:
    """The (2, 3) similarity transform from a face's image to the standard pose.

    It is the least-squares fit of all five landmarks, or of the eyes if there are no others.
    """
    found, wanted = face.points @ [1, 1j], LANDMARKS[: len(face.points)]
    spread = found - found.mean()
    turn = np.vdot(spread, wanted) / np.vdot(spread, spread)
    return similarity(turn, wanted.mean() - turn * found.mean())
