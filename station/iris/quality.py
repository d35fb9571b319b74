"""How good an iris is for recognition, and when there is too little of it to score."""

import cv2
import numpy as np

from station.core.biometrics import Array, Image, Quality
from station.core.grading import graded
from station.core.reasons import Code, Flaw, Reason
from station.errors import AcquisitionError
from station.iris.boundaries import IrisBoundary

SMALLEST = 45
"""The least radius of an iris, in pixels. In a webcam frame it is about 10."""
LEAST_USABLE = 0.25
LEAST_SHARPNESS, LEAST_DETAIL = 0.16, 0.25


def check_boundaries(pupil: IrisBoundary, limbus: IrisBoundary) -> None:
    """Raise `AcquisitionError` unless `pupil` and `limbus` are a real iris's, and large enough."""
    inner, outer = pupil.circle, limbus.circle
    apart = np.hypot(inner.x - outer.x, inner.y - outer.y)
    if not (
        pupil.support >= 0.75
        and pupil.contrast >= 0.2
        and limbus.support >= 0.45
        and limbus.contrast >= 0.02
        and apart + inner.radius < 0.9 * outer.radius
    ):
        raise AcquisitionError(Reason(Code.NO_IRIS))
    if outer.radius < SMALLEST:
        raise AcquisitionError(
            Reason.of(Code.SMALL_IRIS, pixels=int(2 * outer.radius), least=2 * SMALLEST)
        )


def judge(pupil: IrisBoundary, limbus: IrisBoundary, strip: Image, mask: Array) -> Quality:
    """Measure the quality of an iris.

    Args:
        pupil: The inner boundary.
        limbus: The outer boundary.
        strip: The unwrapped iris.
        mask: Where the strip shows iris.

    Raises:
        AcquisitionError: If it is mostly hidden, or too blurred to have fine texture.
    """
    usable, radius, sharpness = float(mask.mean()), limbus.circle.radius, pupil.steepness
    if usable < LEAST_USABLE:
        raise AcquisitionError(
            Reason.of(Code.HIDDEN_IRIS, percent=int(100 * usable), least=int(100 * LEAST_USABLE))
        )
    detail, dilation = _detail(strip, mask), pupil.circle.radius / radius
    if sharpness < LEAST_SHARPNESS or detail < LEAST_DETAIL:
        raise AcquisitionError(Reason(Code.BLURRED_IRIS))
    grades = {
        Flaw.SMALL: np.interp(radius, [20, 80], [0, 1]),
        Flaw.HALF_HIDDEN: np.interp(usable, [0.1, 0.65], [0, 1]),
        Flaw.BLURRED: min(
            np.interp(sharpness, [0.11, 0.21], [0, 1]), np.interp(detail, [0.1, 0.42], [0, 1])
        ),
        Flaw.DILATED: np.interp(dilation, [0.55, 0.9], [1, 0]),
    }
    measures = {
        "usable": usable,
        "radius": radius,
        "sharpness": sharpness,
        "detail": detail,
        "dilation": dilation,
    }
    return graded(grades, measures)


def _detail(strip: Image, mask: Array) -> float:
    """The ratio of fine to coarse texture, away from both boundaries and from masked areas."""
    clear = cv2.erode(mask.astype(np.uint8), np.ones((7, 7), np.uint8)).astype(bool)
    clear[: len(strip) // 8] = clear[2 * len(strip) // 3 :] = False
    if not clear.any():
        return 0.0
    fine, middle, coarse = (
        cv2.GaussianBlur(strip.astype(np.float32), (0, 0), sigma)[clear] for sigma in (1, 2, 5)
    )
    # The floor keeps the rounding of a smooth surface to 8 bits from counting as texture.
    return float(np.median(np.abs(fine - middle)) / max(np.median(np.abs(middle - coarse)), 0.3))
