"""The segmentation, drawn on the eye."""

import cv2
import numpy as np

from station.core.biometrics import Image
from station.iris.sample import IrisSample

# BGR, and told apart by colour-blind eyes.
PUPIL, LIMBUS, HIDDEN = (66, 228, 240), (233, 180, 86), (0, 94, 213)
_BITS = 4
"""OpenCV draws between pixels when given this many binary places."""


def annotate(sample: IrisSample) -> Image:
    """The eye of `sample` in BGR, with both circles drawn and the masked iris tinted."""
    found = sample.segmentation
    picture = cv2.cvtColor(sample.data, cv2.COLOR_GRAY2BGR)
    y, x = np.ogrid[: picture.shape[0], : picture.shape[1]]
    in_pupil, in_limbus = (
        np.hypot(x - circle.x, y - circle.y) < circle.radius
        for circle in (found.pupil, found.limbus)
    )
    hidden = in_limbus & ~in_pupil & ~found.mask
    picture[hidden] = 0.55 * picture[hidden] + 0.45 * np.array(HIDDEN)
    thickness = max(1, round(found.limbus.radius / 60))
    for circle, colour in ((found.pupil, PUPIL), (found.limbus, LIMBUS)):
        at_x, at_y, radius = (round(v * 2**_BITS) for v in (circle.x, circle.y, circle.radius))
        cv2.circle(picture, (at_x, at_y), radius, colour, thickness, cv2.LINE_AA, _BITS)
    return picture
