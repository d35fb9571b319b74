"""From an image of an eye to an iris sample: segment it, unwrap it, and measure its quality."""

from dataclasses import dataclass

import cv2

from station.core.biometrics import Array, Image, Modality, Sample
from station.core.reasons import Code, Reason
from station.errors import AcquisitionError
from station.iris.boundaries import find_boundaries
from station.iris.geometry import Segmentation, unwrap
from station.iris.occlusion import find_mask
from station.iris.quality import check_boundaries, judge

LONGEST = 1280
"""Larger images are shrunk to this many pixels on their longer side."""
SHORTEST = 64
"""No image with a shorter side can show enough iris."""


@dataclass(frozen=True, eq=False)
class IrisSample(Sample):
    modality = Modality.IRIS
    segmentation: Segmentation
    """Where the iris is in `data`."""
    strip: Image
    """The iris unwrapped: grey, (64, 512), with the pupil's edge at the top."""
    strip_mask: Array
    """bool, the strip's shape: true where it shows iris."""


def acquire_iris(image: Image) -> IrisSample:
    """Find the iris in `image`, a grey or BGR close-up of one eye.

    Raises:
        AcquisitionError: With the reason, if there is too little iris to score.
    """
    scale = min(1, LONGEST / max(*image.shape[:2], 1))
    if scale * min(image.shape[:2]) < SHORTEST:
        raise AcquisitionError(Reason(Code.NO_IRIS))
    grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY) if image.ndim == 3 else image.copy()
    if scale < 1:
        grey = cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    pupil, limbus = find_boundaries(grey)
    check_boundaries(pupil, limbus)
    mask = find_mask(grey, pupil.circle, limbus.circle)
    segmentation = Segmentation(pupil.circle, limbus.circle, mask)
    strip, strip_mask = unwrap(grey, segmentation)
    return IrisSample(
        grey, judge(pupil, limbus, strip, strip_mask), segmentation, strip, strip_mask
    )
