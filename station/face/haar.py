"""The Haar face code: the signs of wavelet details within the outline, by Hamming distance."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from station.core import binary_codes
from station.core.biometrics import Array, Matcher, Modality
from station.face.outline import FACE, Outlined, outlines
from station.face.sample import FaceSample

SIZES = (4, 6)
"""The wavelets' sides, in pixels of the upright face."""
FRAGILE = 0.1
"""The share of details too weak to trust."""
ROWS, COLUMNS = 3, 2
SHIFTS = range(-4, 5)
"""The shifts that each block is tried at, in pixels, to allow for a nod or an open mouth."""
MOST_ENROLLED, MOST_PROBED = 6, 2


class FaceHaar:
    """The Haar face recognizer of Agrawal et al."""

    name = "face-haar/1"
    modality = Modality.FACE
    is_distance = True

    def feature(self, samples: Sequence[FaceSample]) -> Array:
        """The codes of the best `samples` at every shift: (images x shifts, blocks, 2, words)."""
        signs = [_signs(face) for face in outlines(samples, most=MOST_PROBED)]
        return np.stack([_code(each, *by) for each in signs for by in product(SHIFTS, SHIFTS)])

    def template(self, samples: Sequence[FaceSample]) -> Array:
        """The codes of the best `samples`: (images, blocks, 2, words)."""
        return np.stack([_code(_signs(face)) for face in outlines(samples, most=MOST_ENROLLED)])

    def matcher(self, templates: Sequence[Array]) -> Matcher:
        return binary_codes.nearest(templates, _compare)


def _signs(face: Outlined) -> Array:
    """bool (2, bands, side, side): each detail's sign, then whether to trust it."""
    texture = face.detail(2)
    details = np.stack(
        [
            binary_codes.haar_detail(texture, size=(size, size), across=across, down=down)
            for size in SIZES
            for across, down in ((True, False), (False, True), (True, True))
        ]
    )
    return np.stack(
        [details > 0, binary_codes.fragile_bit_mask(details, face.mask, fragile=FRAGILE)]
    )


def _code(signs: Array, across: int = 0, down: int = 0) -> Array:
    """Every other pixel of the face after a shift, block by block."""
    rows, columns = (
        slice(span.start + by, span.stop + by, 2)
        for span, by in zip(FACE, (down, across), strict=True)
    )
    bands = np.split(signs[..., rows, columns], ROWS, axis=-2)
    return np.stack(
        [binary_codes.pack(*block) for band in bands for block in np.split(band, COLUMNS, -1)]
    )


def _compare(shifted: Array, enrolled: Array) -> Array:
    blocks = [binary_codes.distances(shifted[:, n], enrolled[:, n]) for n in range(ROWS * COLUMNS)]
    return np.asarray(np.mean([block.min(axis=0) for block in blocks], axis=0))
