"""A head and shoulders, lit from the upper left. `expression` adds the eyes and the mouth."""

import numpy as np

from station.core.biometrics import Array
from station.demo import hair
from station.demo.canvas import (
    WHITE,
    Canvas,
    Mask,
    between,
    blob,
    colour,
    curve,
    mirror,
    mix,
    oval,
    pair,
    ring,
    stroke,
    symmetric,
)
from station.demo.clothes import paint_body
from station.demo.looks import Looks

SCALE = 1.15
SIZE = (520, 448)
ORIGIN = (224, 190)


def paint_figure(looks: Looks) -> Canvas:
    """All that stays the same from one frame to the next."""
    canvas = Canvas(np.zeros((*SIZE, 4), np.uint8), ORIGIN, SCALE)
    hair.paint_behind(canvas, looks)
    paint_body(canvas, looks)
    if looks.hairstyle not in hair.BEHIND:
        _paint_ears(canvas, looks)
    face = _paint_skin(canvas, looks)
    _paint_relief(canvas, looks, face)
    _paint_marks(canvas, looks)
    if looks.beard:
        _paint_beard(canvas, looks, face)
    _paint_nose(canvas, looks)
    _paint_brows(canvas, looks)
    hair.paint_in_front(canvas, looks, face)
    return canvas


def _outline(looks: Looks) -> Array:
    half, chin, shape = looks.half_width, looks.chin, looks.shape
    return symmetric(
        (0, -108),
        (0.62 * half, -95),
        (0.94 * half, -55),
        (half, -5),
        ((0.955 + 0.0035 * shape.cheeks) * half, 0.36 * chin),
        ((0.76 + 0.007 * shape.jaw + 0.002 * shape.cheeks) * half, 0.71 * chin),
        ((0.35 + 0.005 * shape.chin + 0.004 * shape.jaw) * half, 0.945 * chin),
        (0, chin),
    )


def _paint_ears(canvas: Canvas, looks: Looks) -> None:
    at = np.array([looks.half_width, 0])
    ear = blob((-4, -2), (6, -9), (13, -1), (11, 18), (3, 36), (-6, 35)) + at
    canvas.paint(pair(ear), mix(colour(looks.skin), looks.shadow, 0.25))
    fold = stroke(curve((1, 3), (6, -2), (8, 6), (3, 23)) + at, 0, 3, 4, 0)
    canvas.paint(pair(fold), looks.shadow, 0.7, soft=1)
    if looks.earrings:
        hoop = oval(looks.half_width + 2, 44, 6, 11)
        canvas.paint(pair(ring(hoop, 2.4)), colour(looks.earrings))


def _paint_skin(canvas: Canvas, looks: Looks) -> Mask:
    skin, shadow, light = colour(looks.skin), looks.shadow, looks.highlight
    outline = _outline(looks)
    face = canvas.paint(outline, skin)
    canvas.paint(face - canvas.mask(outline * (0.92, 0.99) - (4, 3), soft=9), shadow, 0.6)
    cheeks = pair(oval(looks.eye + 5, 26, 19, 10))
    planes = [oval(-8, -54, 38, 18), oval(-2, looks.chin - 17, 13, 6), *cheeks]
    canvas.paint(planes, light, 0.55, soft=9, within=face)
    blush = pair(oval(looks.eye + 13, 39, 16, 11))
    canvas.paint(blush, skin * (0.8, 0.68, 1), 0.5 if looks.lipstick else 0.3, soft=9, within=face)
    sockets = pair(oval(looks.eye - 3, -5, 23, 12))
    canvas.paint(sockets, shadow, 0.42, soft=6, within=face)
    return face


def _paint_relief(canvas: Canvas, looks: Looks, face: Mask) -> None:
    eye, half, nose, mouth = looks.eye, looks.half_width, looks.nose, looks.mouth
    # Each plane's centre, half width, half height and softness, in the order of `Relief`.
    planes = (
        (0, -54, 36, 14, 9),
        (half - 10, -34, 12, 20, 8),
        (0, -18, 9, 12, 5),
        (eye + 3, -15, 20, 5, 3.5),
        (eye - 20, -3, 6, 10, 3.5),
        (eye + 23, 1, 8, 9, 5),
        (eye - 1, 15, 17, 5, 4),
        (16, 0.55 * nose, 6, 11, 4.5),
        (eye + 3, 33, 14, 10, 7),
        (half - 13, 23, 12, 10, 7),
        (half - 19, 54, 11, 16, 8),
        (looks.corner + 4, nose + 10, 6, 12, 4.5),
        (0, (nose + mouth) / 2, 16, 5, 4.5),
        (looks.corner + 10, mouth + 17, 11, 12, 7),
        (0, looks.chin - 17, 17, 9, 6),
    )
    for (x, y, across, down, soft), value in zip(planes, looks.relief, strict=True):
        tint, opacity = (looks.highlight, value / 11) if value > 0 else (looks.shadow, -value / 22)
        canvas.paint(pair(oval(x, y, across, down)), tint, opacity, soft=soft, within=face)


def _paint_marks(canvas: Canvas, looks: Looks) -> None:
    """The lines that a smile leaves, and those of age; freckles."""
    eye, nose, corner = looks.eye, looks.nose, looks.corner
    fold = curve((looks.wing + 3, nose - 5), (corner + 5, nose + 8), (corner + 11, looks.mouth + 1))
    depth = 0.16 + 0.24 * looks.lined
    canvas.paint(pair(stroke(fold, 1, 4, 0)), looks.shadow, depth + 0.2 * looks.grin, soft=1.8)
    bag = stroke(curve((eye - 13, 10), (eye, 14), (eye + 16, 9)), 0, 2.4, 0)
    canvas.paint(pair(bag), looks.shadow, depth, soft=1.2)
    if looks.lined:
        feet = [curve((eye + 22, y), (eye + 31, 2.2 * y - 2)) for y in (1, 5)]
        brow = [curve((-x, y + 2), (0, y), (x, y + 2)) for x, y in ((34, -46), (27, -55))]
        lines = [stroke(line, 0, 1.6, 0) for line in (*feet, *map(mirror, feet), *brow)]
        canvas.paint(lines, looks.shadow, 0.35, soft=0.7)
    if looks.freckles:
        spots = np.random.default_rng(0).normal((38, 27, 0.8), (12, 5, 0.15), (44, 3))
        spots[::2, 0] *= -1
        canvas.paint([oval(*spot) for spot in spots], looks.shadow, 0.5, soft=0.4)


def _paint_nose(canvas: Canvas, looks: Looks) -> None:
    y, wing, shadow = looks.nose, looks.wing, looks.shadow
    tip, bridge = 0.3 * looks.shape.nose_tip, 1 + 0.08 * looks.shape.bridge
    side = curve((13, -12), (9 - bridge, 6), (0.6 * wing, y - 18), (0.85 * wing, y - 6))
    ridge = stroke(side, 2, 5, 6)
    canvas.paint(ridge, shadow, 0.42 * bridge, soft=3.2)
    canvas.paint(mirror(ridge), shadow, 0.24 * bridge, soft=3.2)
    canvas.paint(oval(1.5, y + 1 + tip, 0.85 * wing, 4.2), shadow, 0.65, soft=2.6)
    crest = stroke(curve((-1, -8), (-1.5, y - 12)), 4, 5, 7)
    canvas.paint(crest, looks.highlight, 0.55 * bridge, soft=2.6)
    canvas.paint(oval(-1, y - 8 + 1.4 * tip, 0.42 * wing, 4.5), looks.highlight, 0.75, soft=2.2)
    flare = curve((wing - 3.5, y - 13), (wing, y - 7), (wing, y - 2), (wing - 4, y + 1))
    canvas.paint(pair(stroke(flare, 0, 2, 2, 0.5)), shadow * 0.9, 0.6, soft=0.8)
    nostril = curve((0.24 * wing, y + 1.6 + tip), (0.5 * wing, y - 0.8 + tip / 2), (0.76 * wing, y))
    canvas.paint(pair(stroke(nostril, 0.5, 3 - tip / 3, 1)), shadow * 0.5, 0.75, soft=0.7)


def _paint_brows(canvas: Canvas, looks: Looks) -> None:
    gaze = looks.gaze
    y, arch = -23.5 - 0.5 * gaze.brow_height, 3.8 + 0.27 * gaze.brow_arch
    slant, weight = 0.25 * gaze.brow_slant - 1.2, 5.8 + 0.32 * gaze.brow_weight
    head = (-19 + 0.45 * gaze.brow_gap, y + slant)
    tail = (23 + 0.45 * gaze.brow_length, y + 3 - slant)
    line = curve(head, (-6, y - 0.8 * arch + slant / 3), (10, y - 0.85 * arch - slant / 3), tail)
    line += (looks.eye, 0)
    brow = [stroke(line, 0.85 * weight, weight, weight, 0.8 * weight, 0.6)]
    brow.append(oval(line[0, 0], line[0, 1], 0.42 * weight))
    tint = np.minimum(colour(looks.hair) * 0.62, looks.shadow * 0.56)
    canvas.paint([*brow, *map(mirror, brow)], tint, 0.78 + 0.024 * gaze.brow_tone, soft=0.7)


def _paint_beard(canvas: Canvas, looks: Looks, face: Mask) -> None:
    half, y, chin, tint = looks.half_width, looks.mouth, looks.chin, colour(looks.hair)
    sideburn = [(half + 9, 2), (half - 5, 10), (half - 16, 46)]
    moustache = [(looks.corner + 10, y - 9), (looks.wing, looks.nose + 7), (0, looks.nose + 7)]
    edge = np.vstack([[(0, chin + 20), (half + 9, chin + 20)], curve(*sideburn, *moustache)])
    bare = canvas.mask(oval(0, y + 5, looks.corner - 2, 8), soft=4.5)
    area = canvas.mask(between(edge, mirror(edge)), soft=4 if looks.beard == "stubble" else 2)
    if looks.beard == "stubble":
        canvas.paint(area - bare, tint, 0.32, within=face)
        return
    jaw = canvas.mask(_outline(looks) * (1.015, 1.07), soft=0.7)
    beard = canvas.paint(area - bare, tint, 0.95, within=jaw)
    canvas.paint(
        jaw - canvas.mask(_outline(looks) * (0.9, 1), soft=7), tint * 0.6, 0.6, within=beard
    )
    canvas.paint(oval(-8, chin - 10, 24, 9), mix(tint, WHITE, 0.2), 0.4, soft=8, within=beard)
    roots = np.random.default_rng(0).uniform((-half, 30), (half, chin + 6), (130, 2))
    hairs = [np.array([(x - 0.4, v), (x + 0.4, v), (x * 0.975, v + 7)]) for x, v in roots]
    canvas.paint(hairs, mix(tint, WHITE, 0.3), 0.25, within=beard)
