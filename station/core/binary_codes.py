"""Binary codes with masks, as faces and irises share them: Haar details and Hamming distance."""

from collections.abc import Callable, Sequence

import cv2
import numpy as np

from station.core.biometrics import Array, Matcher

CHANCE = 0.5
"""The distance between unrelated codes."""
_BLOCK_WORDS = 32_768
"""Of the codes that are compared at a time: few enough to stay in the processor's cache."""


def haar_detail(image: Array, *, size: tuple[int, int], across: bool, down: bool) -> Array:
    """One band of the undecimated Haar transform. Unlike the usual one, it shifts with the image.

    Args:
        image: (rows, columns).
        size: The wavelet's rows and columns, both even.
        across: Whether the wavelet changes sign from left to right.
        down: Whether it changes sign from top to bottom.
    """
    rows, columns = (
        np.repeat([-1 if changes else 1, 1], length // 2) / length
        for length, changes in zip(size, (down, across), strict=True)
    )
    return cv2.sepFilter2D(image, cv2.CV_32F, columns, rows)


def fragile_bit_mask(responses: Array, mask: Array, *, fragile: float) -> Array:
    """The bits to keep: `mask` without each band's weakest responses, which noise would flip.

    Args:
        responses: (bands, rows, columns) filter responses, whose signs are the bits.
        mask: (rows, columns), true where the trait is visible.
        fragile: The share of each band to leave out.
    """
    strength = np.abs(responses)
    floor = np.quantile(strength[:, mask], fragile, axis=1) if mask.any() else np.zeros(1)
    kept: Array = mask & (strength > floor[:, None, None])
    return kept


def pack(bits: Array, mask: Array) -> Array:
    """Pack bool `bits` and their `mask`, of one shape, into a uint64 (2, words) code."""
    code = np.zeros((2, 64 * -(-bits.size // 64)), bool)
    code[:, : bits.size] = bits.ravel(), mask.ravel()
    return np.packbits(code, axis=1).view(np.uint64)


def distances(probes: Array, codes: Array, *, typical: float | None = None) -> Array:
    """The (probes, codes) Hamming distances, over the bits that both masks keep.

    With no bit in common the distance is `CHANCE`.

    Args:
        probes: (probes, 2, words), from `pack`.
        codes: (codes, 2, words).
        typical: The share of a code that is usually compared. If given, a distance's lead over
            chance is scaled by the root of the bits compared, since few bits agree by chance more
            easily than many (Daugman 2007).
    """
    differing, compared = np.empty((2, len(probes), len(codes)), np.int32)
    words = codes.shape[-1]
    step, count = _BLOCK_WORDS // words, np.min_scalar_type(64 * words)
    for start in range(0, len(codes), step):
        block = slice(start, start + step)
        # A row for each word: adding up long rows is far quicker than many short sums.
        bits, masks = np.ascontiguousarray(codes[block].transpose(1, 2, 0))
        for row, (probe, mask) in enumerate(probes[..., None]):
            both = masks & mask
            compared[row, block] = np.bitwise_count(both).sum(axis=0, dtype=count)
            both &= bits ^ probe
            differing[row, block] = np.bitwise_count(both).sum(axis=0, dtype=count)
    counted = np.maximum(compared, 1)
    lead = (CHANCE * compared - differing) / counted
    if typical:
        lead *= np.sqrt(counted / (typical * 64 * words))
    scaled: Array = np.clip(CHANCE - lead, 0, 1)
    return scaled


def nearest(templates: Sequence[Array], compare: Callable[[Array, Array], Array]) -> Matcher:
    """A matcher that scores each subject by their closest enrolled image.

    Args:
        templates: For each subject, an array with a row for each image.
        compare: Takes a probe and all the rows, and returns a distance for each row.
    """
    rows = np.concatenate(templates)
    starts = np.cumsum([0, *map(len, templates[:-1])])
    return lambda probe: np.minimum.reduceat(compare(probe, rows), starts)
