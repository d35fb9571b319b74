"""Hairstyles, painted in two passes: behind the body, and over the forehead."""

import numpy as np

from station.core.biometrics import Array
from station.demo.canvas import (
    WHITE,
    Canvas,
    Mask,
    between,
    colour,
    curve,
    mirror,
    mix,
    oval,
    pair,
    stroke,
    symmetric,
)
from station.demo.looks import Looks

Points = list[tuple[float, float]]

# A lock is the hair between two guide lines, which its strands follow. Later locks lie on top.
# fmt: off
LOCKS: dict[str, list[tuple[Points, Points]]] = {
    "long": [
        ([(-2, -122), (48, -113), (85, -68), (97, 10), (103, 100), (104, 170), (80, 226)],
         [(-2, -80), (26, -70), (56, -42), (73, 8), (70, 85), (66, 155), (80, 226)]),
        ([(2, -122), (-48, -113), (-85, -68), (-97, 10), (-103, 100), (-104, 170), (-80, 226)],
         [(2, -80), (-26, -70), (-56, -42), (-73, 8), (-70, 85), (-66, 155), (-80, 226)]),
    ],
    "waves": [
        ([(24, -122), (66, -106), (92, -60), (102, -2), (116, 50), (112, 100), (118, 150),
          (80, 198)],
         [(24, -80), (46, -68), (66, -38), (74, 2), (73, 48), (60, 98), (76, 148), (80, 198)]),
        ([(28, -121), (-34, -121), (-85, -78), (-102, -8), (-117, 48), (-113, 100), (-119, 150),
          (-80, 198)],
         [(28, -82), (-2, -64), (-46, -47), (-72, -8), (-73, 46), (-60, 98), (-76, 148),
          (-80, 198)]),
    ],
    "bob": [
        ([(0, -123), (-44, -108), (-68, -74), (-74, -36)],
         [(0, -123), (0, -100), (0, -70), (0, -43)]),
        ([(-2, -123), (-2, -100), (-2, -70), (-2, -43)],
         [(0, -123), (44, -108), (68, -74), (74, -36)]),
        ([(-2, -124), (52, -113), (88, -66), (100, 10), (97, 76), (62, 114)],
         [(-2, -118), (34, -98), (60, -56), (71, 2), (71, 60), (62, 114)]),
        ([(2, -124), (-52, -113), (-88, -66), (-100, 10), (-97, 76), (-62, 114)],
         [(2, -118), (-34, -98), (-60, -56), (-71, 2), (-71, 60), (-62, 114)]),
    ],
    "bun": [
        ([(-14, -119), (42, -112), (78, -76), (86, -30), (78, 10)],
         [(-14, -80), (18, -70), (50, -51), (68, -24), (75, 10)]),
        ([(-8, -119), (-50, -108), (-79, -72), (-86, -30), (-78, 10)],
         [(-10, -80), (-34, -71), (-56, -51), (-69, -24), (-75, 10)]),
    ],
    "quiff": [
        ([(-38, -114), (-68, -98), (-83, -62), (-82, -22), (-75, 16)],
         [(-38, -72), (-56, -67), (-65, -46), (-71, -20), (-73, 16)]),
        ([(40, -120), (74, -96), (85, -58), (82, -20), (75, 16)],
         [(36, -72), (57, -64), (66, -44), (71, -20), (73, 16)]),
        ([(-46, -71), (-46, -110), (-8, -131), (42, -125), (74, -98), (84, -56)],
         [(-46, -71), (-26, -76), (0, -72), (28, -67), (58, -65), (84, -56)]),
        ([(-46, -71), (-30, -98), (6, -110), (42, -100), (66, -80), (72, -52)],
         [(-46, -71), (-24, -72), (2, -67), (28, -63), (54, -61), (72, -52)]),
    ],
    "swept": [
        ([(36, -117), (68, -102), (85, -62), (83, -20), (75, 16)],
         [(36, -76), (55, -68), (65, -46), (71, -20), (73, 16)]),
        ([(44, -113), (0, -129), (-56, -115), (-85, -72), (-84, -24), (-75, 16)],
         [(44, -76), (14, -72), (-24, -68), (-58, -56), (-70, -24), (-73, 16)]),
        ([(46, -78), (26, -108), (-16, -114), (-56, -94), (-76, -68), (-82, -42)],
         [(46, -78), (24, -67), (-4, -58), (-34, -53), (-60, -50), (-82, -42)]),
        ([(46, -78), (30, -92), (4, -90), (-18, -76), (-30, -60), (-36, -45)],
         [(46, -78), (32, -68), (16, -59), (-2, -52), (-20, -48), (-36, -45)]),
    ],
    "pixie": [
        ([(30, -120), (66, -104), (87, -62), (86, -18), (74, 24)],
         [(30, -78), (52, -68), (65, -44), (71, -14), (72, 24)]),
        ([(42, -118), (-10, -131), (-64, -110), (-90, -60), (-88, -14), (-74, 24)],
         [(42, -80), (20, -62), (-14, -48), (-50, -38), (-69, -16), (-72, 24)]),
    ],
}
BEHIND: dict[str, Points] = {
    "long": [(0, -120), (70, -90), (92, 10), (98, 120), (80, 190), (0, 190)],
    "waves": [(0, -120), (72, -90), (94, 10), (106, 120), (80, 180), (0, 180)],
    "bob": [(0, -120), (70, -90), (94, 10), (92, 84), (66, 116), (0, 116)],
}
HAIRLINE: Points = [(0, -71), (30, -71), (54, -66), (63, -46), (70, -24), (73, 12)]
# fmt: on


def paint_behind(canvas: Canvas, looks: Looks) -> None:
    base, fit = colour(looks.hair), _fit(looks)
    if looks.hairstyle in BEHIND:
        canvas.paint(symmetric(*BEHIND[looks.hairstyle]) * fit, _shade(base))
    elif looks.hairstyle == "bun":
        bun = canvas.paint(oval(4, -128, 40, 31), base * 0.85)
        left, right = (
            curve((-20, -106), (-36, -130), (0, -158)),
            curve((26, -106), (44, -130), (10, -158)),
        )
        _comb(canvas, left, right, base, bun)
        canvas.paint(oval(0, -108, 50, 14), base * 0.4, 0.7, soft=5, within=bun)
    elif looks.hairstyle == "afro":
        _curl(canvas, oval(0, -38, 112, 106) * fit, base, 13)


def paint_in_front(canvas: Canvas, looks: Looks, face: Mask) -> None:
    base, fit = colour(looks.hair), _fit(looks)
    locks = [(curve(*a) * fit, curve(*b) * fit) for a, b in LOCKS.get(looks.hairstyle, [])]
    if locks:
        shadows = [between(*lock) + np.array([1, 5]) for lock in locks]
        canvas.paint(shadows, looks.shadow, 0.6, soft=4, within=face)
        canvas.paint([between(*lock) for lock in locks], base * 0.8)
    for outer, inner in locks:
        lock = canvas.paint(between(outer, inner), base)
        canvas.paint(stroke(inner, 8, 14, 22), _shade(base), 0.6, soft=5, within=lock)
        shine = stroke(mix(outer, inner, 0.42)[4:28], 0, 18, 16, 0)
        canvas.paint(shine, _sheen(base), 0.55, soft=6, within=lock)
        _comb(canvas, outer, inner, base, lock)
    hairline = curve(*mirror(np.array(HAIRLINE))[:0:-1], *HAIRLINE) * fit
    if looks.hairstyle in ("crop", "curls"):
        crown = symmetric((0, -118), (48, -107), (75, -72), (79, -28), (74, 14), (0, 14)) * fit
        forehead = canvas.mask(np.vstack([hairline, [(70, 40), (-70, 40)]]), soft=1.2)
        fade = canvas.mask(pair(oval(80, 14, 24, 30)), soft=14) & face
        cap = canvas.paint(canvas.mask(crown, soft=0.7) - forehead - fade, base)
        canvas.paint(oval(-22, -98, 38, 10), _sheen(base), 0.4, soft=9, within=cap)
    if looks.hairstyle == "curls":
        top = symmetric((0, -126), (48, -117), (76, -84), (76, -52), (50, -70), (0, -72)) * fit
        canvas.paint(top + np.array([0, 14]), looks.shadow, 0.5, soft=5, within=face)
        _curl(canvas, top, base, 11)
    if looks.hairstyle == "afro":
        edge = curve((-84, -14), (-68, -52), (-38, -76), (0, -82), (38, -76), (68, -52), (84, -14))
        band = between(edge, edge * 1.3) * fit
        canvas.paint(band + np.array([0, 12]), looks.shadow, 0.5, soft=5, within=face)
        _curl(canvas, band, base, 9, shaded=False)
    if looks.hairstyle == "bald":
        canvas.paint(pair(oval(79, -12, 9, 34) * fit), base, 0.7, soft=4, within=face)


def _fit(looks: Looks) -> Array:
    return np.array([looks.half_width / 77, 1])


def _shade(base: Array) -> Array:
    return base * (0.46, 0.52, 0.62)


def _sheen(base: Array) -> Array:
    return np.minimum(base * 1.25 + (34, 34, 38), mix(base, WHITE, 0.35))


def _comb(canvas: Canvas, outer: Array, inner: Array, base: Array, within: Mask) -> None:
    """Dark and light strands that run between two guides."""
    rng = np.random.default_rng(len(outer))
    third = len(outer) // 3
    for tint, opacity, first in ((_shade(base), 0.4, 0.2), (_sheen(base), 0.4, 0.1)):
        strands = [
            stroke(mix(outer, inner, share)[rng.integers(third) :][: 2 * third + 4], 0, 2.2, 0)
            for share in np.arange(first, 0.95, 0.17) + rng.uniform(-0.03, 0.03)
        ]
        canvas.paint(strands, tint, opacity, within=within)


def _curl(
    canvas: Canvas, outline: Array, base: Array, radius: float, *, shaded: bool = True
) -> None:
    """A mass of curls: a scalloped outline, with crescents of light inside it."""
    rng = np.random.default_rng(len(outline))
    distance = np.r_[0, np.hypot(*np.diff(outline, axis=0).T).cumsum()]
    steps = np.arange(0, distance[-1], 1.25 * radius)
    centres = np.c_[
        np.interp(steps, distance, outline[:, 0]), np.interp(steps, distance, outline[:, 1])
    ]
    bumps = [oval(x, y, radius * rng.uniform(0.8, 1.1)) for x, y in centres]
    mass = canvas.paint([outline, *bumps], base)
    low, high = outline.min(axis=0), outline.max(axis=0)
    if shaded:
        canvas.paint(oval(-30, low[1] + 2, 55, 14), _sheen(base), 0.35, soft=12, within=mass)
    xs, ys = np.meshgrid(*(np.arange(a, b, 17) for a, b in zip(low, high, strict=True)))
    spots = np.c_[xs.ravel(), ys.ravel()] + rng.uniform(-5, 5, (xs.size, 2))
    arc = stroke(oval(0, 0, 5.5)[18:44:3], 0, 2.4, 0).view(complex)
    curls = [(arc * np.exp(1j * rng.normal(0, 0.9))).view(float) + spot for spot in spots]
    canvas.paint(curls, _sheen(base), 0.35, within=mass)
