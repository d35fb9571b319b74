"""The pupil and the limbus, by Daugman's search for the circle with the strongest edge."""

from dataclasses import dataclass

import cv2
import numpy as np

from station.core.biometrics import Array, Image
from station.iris.geometry import Circle, full_circle, read, smoothed

SEARCH_SIDE = 320
"""The longer side, in pixels, of the copy that is searched for pupil candidates."""
GUESSES = 4
"""How many dark spots are tried as the pupil."""
OFF_CENTRE = 0.2
"""A limbus whose centre is this share of its radius from the pupil's loses half its votes."""
AROUND = full_circle(64)
SIDES = np.radians(np.r_[-25:50:3, 132:207:3])
"""The angles at which the lids seldom hide the limbus: an arc on each side."""


@dataclass(frozen=True)
class IrisBoundary:
    """A fitted circle, and how clear its edge is."""

    circle: Circle
    contrast: float
    """How much brighter it is just outside than just inside, as a log ratio."""
    support: float
    """The share of directions in which the edge does lie on the circle."""
    steepness: float
    """The share of that contrast gained in one step. A step is a fixed part of the radius."""


def find_boundaries(image: Image) -> tuple[IrisBoundary, IrisBoundary]:
    """Find the pupil and the limbus in a grey `image` of an eye.

    A dark iris, or the gap within a ring of reflections, can be mistaken for the pupil. The true
    one is the roundest, has a limbus around it, and is darker than most of what lies between them.
    """
    pupils = [_refine_pupil(image, guess) for guess in _dark_spots(image)]
    pairs = [(pupil, _find_limbus(image, pupil.circle)) for pupil in pupils]
    return max(pairs, key=lambda pair: _likelihood(image, *pair))


def _likelihood(image: Image, pupil: IrisBoundary, limbus: IrisBoundary) -> float:
    inner, outer = pupil.circle, limbus.circle
    within, between = (
        np.quantile(_profiles(image, inner, np.linspace(start, stop, 12), SIDES), 0.3)
        for start, stop in ((0, inner.radius), (inner.radius, outer.radius))
    )
    return float(between - within) * (pupil.support * limbus.support) ** 3


def _find_limbus(image: Image, pupil: Circle) -> IrisBoundary:
    """The circle around the pupil where the eye brightens on both sides."""
    step = pupil.radius / 32
    radii = np.arange(40, 160) * step
    profiles = cv2.medianBlur(_profiles(image, pupil, radii, SIDES), 5)
    edges = _edges(profiles, width=2.5)
    # Clipped, so that a long faint edge outweighs a lid or a lash that crosses a few rays.
    limit = 2 * np.median(np.abs(edges)) + 1e-4
    votes = np.tanh(edges / (2 * limit))
    # Thinned, or the clipping would leave a strong edge with a flat top.
    votes *= np.abs(edges) / (cv2.dilate(np.abs(edges), np.ones((1, 11), np.uint8)) + 1e-9)
    circle, path = _strongest(votes, pupil, radii, SIDES, reach=(10, 7), off_centre=OFF_CENTRE)
    return _boundary(circle, profiles, edges, path, width=6)


def _dark_spots(image: Image) -> list[Circle]:
    """Discs, of any size, that are darker than what lies to their left, right and below."""
    scale = SEARCH_SIDE / max(image.shape)
    level = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    spots = []
    while max(level.shape) >= 20 and min(level.shape) >= 8:
        level = cv2.morphologyEx(level, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
        depth, x, y, radius = max(_darkest(_log(level), radius) for radius in (4, 5, 6))
        spots.append((depth, Circle((x + 0.5) / scale, (y + 0.5) / scale, radius / scale)))
        level = cv2.resize(level, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        scale /= 2
    return [spot for _, spot in sorted(spots, key=lambda spot: -spot[0])[:GUESSES]]


def _darkest(level: Array, radius: int) -> tuple[float, int, int, int]:
    """The depth, x, y and radius of the deepest spot of this radius."""
    far, (height, width) = round(1.6 * radius), level.shape
    around = np.pad(cv2.blur(level, (5, 5)), far, mode="edge")
    left, right = (around[far:-far, x : x + width] for x in (0, 2 * far))
    below = around[2 * far : 2 * far + height, far:-far]
    within = cv2.blur(level, (2 * radius - 1,) * 2)
    _, depth, _, (x, y) = cv2.minMaxLoc(np.minimum(np.minimum(left, right), below) - within)
    return depth, x, y, radius


def _refine_pupil(image: Image, circle: Circle) -> IrisBoundary:
    # First widely, in twelfths of the radius; then closely, in fortieths.
    for steps, span, reach in ((12, (2, 28), 5), (40, (24, 57), 4)):
        radii = np.arange(*span) * (circle.radius / steps)
        profiles = _profiles(image, circle, radii, AROUND)
        # Nothing in a pupil is brighter than what lies beyond it, except the lamps' reflections.
        profiles = np.minimum.accumulate(profiles[:, ::-1], axis=1)[:, ::-1]
        edges = _edges(profiles, width=1)
        circle, path = _strongest(np.sqrt(edges), circle, radii, AROUND, reach=(reach, reach))
    return _boundary(circle, profiles, edges, path, width=4)


def _log(image: Array) -> Array:
    """Log brightness, in which the height of an edge does not depend on the exposure."""
    logarithm: Array = np.log(image.astype(np.float32) + 16)
    return logarithm


def _profiles(image: Image, centre: Circle, radii: Array, angles: Array) -> Array:
    """(angles, radii): log brightness along rays."""
    points = complex(centre.x, centre.y) + np.exp(1j * angles)[:, None] * radii
    left, top = (max(0, int(at - radii[-1]) - 8) for at in (centre.x, centre.y))
    side = int(2 * radii[-1]) + 16
    left, top = min(left, image.shape[1] - 1), min(top, image.shape[0] - 1)
    near = smoothed(image[top : top + side, left : left + side], radii[1] - radii[0])
    return _log(read(near, points - complex(left, top)))


def _edges(profiles: Array, *, width: float) -> Array:
    edges: Array = np.gradient(cv2.GaussianBlur(profiles, (0, 1), width), axis=1)
    return np.where(np.abs(edges) < 1e-6, 0, edges)


def _strongest(
    votes: Array,
    centre: Circle,
    radii: Array,
    angles: Array,
    *,
    reach: tuple[int, int],
    off_centre: float = np.inf,
) -> tuple[Circle, Array]:
    """The circle with the most `votes`, and the index at which it crosses each ray.

    Its centre is at most `reach` steps across and down from `centre`. One that is displaced by the
    share `off_centre` of its radius loses half its votes.
    """
    across, down = (np.arange(-steps, steps + 1) for steps in reach)
    moves = (across + 1j * down[:, None]).ravel()
    # A circle moved by m crosses the ray u at its radius plus m.u, to first order.
    shifts = np.rint((moves[:, None] * np.exp(-1j * angles)).real).astype(int)
    step = radii[1] - radii[0]
    margin, rays = sum(reach), np.arange(len(angles))
    padded = np.pad(votes, ((0, 0), (margin, margin)))
    windows = np.lib.stride_tricks.sliding_window_view(padded, len(radii), axis=1)
    totals = windows[rays, shifts + margin].sum(axis=1)
    totals = totals / (1 + (np.abs(moves)[:, None] * step / (off_centre * radii)) ** 2)
    move, radius = np.unravel_index(totals.argmax(), totals.shape)
    x, y = centre.x + step * moves[move].real, centre.y + step * moves[move].imag
    path = np.clip(radius + shifts[move], 0, len(radii) - 1)
    return Circle(float(x), float(y), float(radii[radius])), path


def _boundary(
    circle: Circle, profiles: Array, edges: Array, path: Array, *, width: int
) -> IrisBoundary:
    rays = np.arange(len(path))[:, None]
    near = np.clip(path[:, None] + np.arange(-2 * width, 2 * width + 1), 0, edges.shape[1] - 1)
    rise = profiles[rays, near][:, 3 * width] - profiles[rays, near][:, width]
    on_circle = np.abs(edges[rays, near].argmax(axis=1) - 2 * width) <= 0.7 * width
    contrast, support = float(np.median(rise)), float(np.mean(on_circle & (rise > 0)))
    steepest = float(np.median(edges[rays, near].max(axis=1)))
    return IrisBoundary(circle, contrast, support, steepest / max(contrast, 0.01))
