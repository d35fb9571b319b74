"""Which frames of a sample the voice network is given. Its time grows with their number."""

import cv2
import numpy as np

from station.core.biometrics import Array

# Lengths are in frames.
REACH = 12
"""What lies further than about this from any speech adds nothing, and is left out."""
BRIEF = 150
"""So many are kept in any case: brief speech does better with all its margins."""
STEP = 50
"""The number is rounded to a multiple of this. The runtime plans afresh for each length that it
has not seen, which takes as long as the network itself."""
FEWEST = 2 * STEP


def select_frames(speech: Array) -> Array:
    """The numbers of the frames nearest to speech, in order.

    If the sample has too few, they are played backwards from its end until there are enough.

    Args:
        speech: (frames,) bool, which frames hold speech.
    """
    distances = cv2.distanceTransform((~speech).astype(np.uint8), cv2.DIST_L1, 3).ravel()
    wanted = max(int(np.count_nonzero(distances <= REACH)), min(len(speech), BRIEF))
    count = max(STEP * round(wanted / STEP), FEWEST)
    nearest = np.sort(np.argsort(distances, kind="stable")[:count])
    return np.pad(nearest, (0, count - len(nearest)), "reflect")
