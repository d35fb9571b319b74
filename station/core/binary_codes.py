"""Binary codes with masks, as faces and irises share them: Haar details and Hamming distance."""

from collections.abc import Callable, Sequence

import cv2
import numpy as np

from station.core.biometrics import Array, Matcher

CHANCE = 0.5
"""The distance between unrelated codes."""
_BLOCK = 256
"""Codes compared at a time: few enough to stay in the processor's cache."""


def haar_detail(image: Array, *, size: tuple[int, int], across: bool, down: bool) -> Array:
    """One band of the undecimated Haar transform, which unlike the usual one follows a shift.

    The wavelet covers `size` (rows, columns; both even) and changes sign `across`, `down` or both.
    """
    rows, columns = (
        np.repeat([-1 if changes else 1, 1], length // 2) / length
        for length, changes in zip(size, (down, across), strict=True)
    )
    return cv2.sepFilter2D(image, cv2.CV_32F, columns, rows)


def firm(responses: Array, mask: Array, *, fragile: float) -> Array:
    """`mask` without each band's weakest responses, whose signs noise would flip.

    `responses` is (bands, rows, columns), `mask` is (rows, columns), and `fragile` is the share
    to leave out.
    """
    strength = np.abs(responses)
    floor = np.quantile(strength[:, mask], fragile, axis=1) if mask.any() else np.zeros(1)
    kept: Array = mask & (strength > floor[:, None, None])
    return kept


def pack(bits: Array, mask: Array) -> Array:
    """A code: uint64 (2, words), the bits and then their mask, from bool arrays of one shape."""
    code = np.zeros((2, 64 * -(-bits.size // 64)), bool)
    code[:, : bits.size] = bits.ravel(), mask.ravel()
    return np.packbits(code, axis=1).view(np.uint64)


def distances(probes: Array, codes: Array, *, typical: float | None = None) -> Array:
    """(probes, codes): the share of differing bits among those that both masks keep.

    Few bits agree by chance more easily than many. `typical` is the share of a code that is usually
    compared: given that, the lead over chance grows with the root of the bits compared (Daugman
    2007). With no bit in common the distance is `CHANCE`.
    """
    differing, compared = np.empty((2, len(probes), len(codes)), np.int32)
    for start in range(0, len(codes), _BLOCK):
        block = slice(start, start + _BLOCK)
        bits, masks = codes[block, 0], codes[block, 1]
        for row, (probe, mask) in enumerate(probes):
            both = masks & mask
            compared[row, block] = np.bitwise_count(both).sum(axis=1, dtype=np.int32)
            both &= bits ^ probe
            differing[row, block] = np.bitwise_count(both).sum(axis=1, dtype=np.int32)
    counted = np.maximum(compared, 1)
    lead = (CHANCE * compared - differing) / counted
    if typical:
        lead *= np.sqrt(counted / (typical * 64 * codes.shape[-1]))
    scaled: Array = np.clip(CHANCE - lead, 0, 1)
    return scaled


def nearest(templates: Sequence[Array], compare: Callable[[Array, Array], Array]) -> Matcher:
    """Scores each subject by their closest image.

    A template has a row for each image; `compare(probe, rows)` gives a distance for each row.
    """
    rows = np.concatenate(templates)
    starts = np.cumsum([0, *map(len, templates[:-1])])
    return lambda probe: np.minimum.reduceat(compare(probe, rows), starts)
