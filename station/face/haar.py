"""The Haar face code: the signs of wavelet details within the outline, by Hamming distance."""

from collections.abc import Sequence
from itertools import product

import cv2
import numpy as np

from station import codes
from station.biometrics import Array, Matcher, Modality
from station.face.outline import FACE, SIDE, Outlined, outlines
from station.face.sample import FaceSample

SIZES = (4, 6)
"""The wavelets' sides, in pixels of the upright face."""
FRAGILE = 0.1
"""The share of details too weak to trust."""
SHIFTS = range(-2, 3)
POSES = ((0, 1), (-4, 1), (4, 1), (0, 0.95), (0, 1.05))
"""Degrees and scale. A probe is tried in each pose at each shift, since eyes are found roughly."""
MOST_ENROLLED, MOST_PROBED = 8, 2


class FaceHaar:
    name = "face-haar/1"
    modality = Modality.FACE
    is_distance = True

    def feature(self, samples: Sequence[FaceSample]) -> Array:
        """(images x poses x shifts, 2, words)."""
        posed = [_signs(f, *pose) for f in outlines(samples, most=MOST_PROBED) for pose in POSES]
        return np.stack([_code(s, *shift) for s in posed for shift in product(SHIFTS, SHIFTS)])

    def template(self, samples: Sequence[FaceSample]) -> Array:
        """(images, 2, words)."""
        return np.stack([_code(_signs(face)) for face in outlines(samples, most=MOST_ENROLLED)])

    def matcher(self, templates: Sequence[Array]) -> Matcher:
        return codes.nearest(templates)


def _signs(face: Outlined, degrees: float = 0, scale: float = 1) -> Array:
    """bool (2, bands, SIDE, SIDE): each detail's sign, then whether to trust it."""
    matrix = cv2.getRotationMatrix2D((SIDE / 2, SIDE / 2), degrees, scale)
    texture, mask = (
        cv2.warpAffine(layer, matrix, (SIDE, SIDE), borderMode=cv2.BORDER_REPLICATE)
        for layer in (face.detail(2), face.mask.astype(np.float32))
    )
    details = np.stack(
        [
            codes.haar_detail(texture, size=(size, size), across=across, down=down)
            for size in SIZES
            for across, down in ((True, False), (False, True), (True, True))
        ]
    )
    return np.stack([details > 0, codes.firm(details, mask > 0.5, fragile=FRAGILE)])


def _code(signs: Array, across: int = 0, down: int = 0) -> Array:
    """Every other pixel of the face, after a shift."""
    rows, columns = (
        slice(span.start + by, span.stop + by, 2)
        for span, by in zip(FACE, (down, across), strict=True)
    )
    bits, mask = signs[..., rows, columns]
    return codes.pack(bits, mask)
