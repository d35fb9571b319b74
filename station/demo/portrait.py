"""A head and shoulders, lit from the upper left. `expression` adds the eyes and the mouth."""

import numpy as np

from station.biometrics import Array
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
    _paint_ears(canvas, looks)
    face = _paint_skin(canvas, looks)
    _paint_marks(canvas, looks)
    if looks.beard:
        _paint_beard(canvas, looks, face)
    _paint_nose(canvas, looks)
    _paint_brows(canvas, looks)
    hair.paint_in_front(canvas, looks, face)
    return canvas


def _outline(looks: Looks) -> Array:
    half, chin, jaw = looks.half_width, looks.chin, looks.features.jaw
    return symmetric(
        (0, -108),
        (0.62 * half, -95),
        (0.94 * half, -55),
        (half, -5),
        ((0.96 + 0.02 * jaw) * half, 0.36 * chin),
        ((0.76 + 0.08 * jaw) * half, 0.71 * chin),
        ((0.35 + 0.07 * jaw) * half, 0.945 * chin),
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
        canvas.paint(pair(stroke(np.vstack([hoop, hoop[:2]]), 2.4)), colour(looks.earrings))


def _paint_skin(canvas: Canvas, looks: Looks) -> Mask:
    skin, shadow, light = colour(looks.skin), looks.shadow, looks.highlight
    outline, relief = _outline(looks), 1 + 0.5 * looks.features.relief
    face = canvas.paint(outline, skin)
    canvas.paint(face - canvas.mask(outline * (0.92, 0.99) - (4, 3), soft=9), shadow, 0.6)
    cheeks = pair(oval(looks.eye + 5, 26, 19, 10))
    planes = [oval(-8, -54, 38, 18), oval(-2, looks.chin - 17, 13, 6), *cheeks]
    canvas.paint(planes, light, 0.55, soft=9, within=face)
    blush = pair(oval(looks.eye + 13, 39, 16, 11))
    canvas.paint(blush, skin * (0.8, 0.68, 1), 0.5 if looks.lipstick else 0.3, soft=9, within=face)
    hollow = stroke(curve((looks.half_width, 30), (looks.half_width - 16, 60), (44, 76)), 14, 10, 0)
    canvas.paint(pair(hollow), shadow, 0.5 * (relief - 0.5) / 2, soft=7, within=face)
    sockets = pair(oval(looks.eye - 3, -5, 23, 12))
    canvas.paint(sockets, shadow, 0.46 * relief, soft=6, within=face)
    return face


def _paint_marks(canvas: Canvas, looks: Looks) -> None:
    """The lines that a smile leaves, and those of age; freckles."""
    wing, eye = 19 + 4 * looks.features.nose_width, looks.eye
    corner = 37 + 4 * looks.features.mouth_width
    fold = curve(
        (wing, looks.nose - 5), (corner - 5, looks.nose + 8), (corner + 1, looks.mouth + 1)
    )
    depth = 0.2 + 0.12 * looks.features.relief + 0.25 * looks.lined
    canvas.paint(pair(stroke(fold, 1, 4, 0)), looks.shadow, depth, soft=1.8)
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
    y, wing = looks.nose, 15.5 + 4 * looks.features.nose_width
    shadow, relief = looks.shadow, 1 + 0.5 * looks.features.relief
    ridge = stroke(curve((13, -12), (8, 6), (0.6 * wing, y - 18), (0.85 * wing, y - 6)), 2, 5, 6)
    canvas.paint(ridge, shadow, 0.45 * relief, soft=3.2)
    canvas.paint(mirror(ridge), shadow, 0.2 * relief, soft=3.2)
    canvas.paint(oval(1.5, y + 1, 0.85 * wing, 4.2), shadow, 0.7, soft=2.6)
    canvas.paint(stroke(curve((-1, -8), (-1.5, y - 12)), 4, 5, 7), looks.highlight, 0.7, soft=2.6)
    canvas.paint(oval(-1, y - 8, 0.42 * wing, 4.5), looks.highlight, 0.65, soft=2.2)
    flare = curve((wing - 3.5, y - 13), (wing, y - 7), (wing, y - 2), (wing - 4, y + 1))
    canvas.paint(pair(stroke(flare, 0, 2, 2, 0.5)), shadow * 0.9, 0.6, soft=0.8)
    nostril = curve((0.24 * wing, y + 1.6), (0.5 * wing, y - 0.8), (0.76 * wing, y))
    canvas.paint(pair(stroke(nostril, 0.5, 3, 1)), shadow * 0.5, 0.75, soft=0.7)


def _paint_brows(canvas: Canvas, looks: Looks) -> None:
    features = looks.features
    y, arch = -23.5 - 3.5 * features.brow_height, 4 + 2.5 * features.brow_arch
    slant, weight = 2.2 * features.brow_slant, 5.6 + 2.4 * features.brow_weight
    line = curve(
        (-20, y + 1 + slant), (-7, y - 0.6 * arch), (10, y - arch - slant / 2), (24, y + 3 - slant)
    )
    brow = stroke(line + np.array([looks.eye, 0]), 0.8 * weight, weight, weight, 0.8 * weight, 0.6)
    tint = np.minimum(colour(looks.hair) * 0.75, looks.shadow * 0.72)
    canvas.paint(pair(brow), tint, 0.92, soft=0.7)


def _paint_beard(canvas: Canvas, looks: Looks, face: Mask) -> None:
    half, y, chin, tint = looks.half_width, looks.mouth, looks.chin, colour(looks.hair)
    corner = 36 + 4 * looks.features.mouth_width
    lip = curve((corner, y + 2), (corner - 6, y - 14), (12, looks.nose + 6), (0, looks.nose + 7))
    if looks.beard == "goatee":
        edge = np.vstack([curve((18, chin + 4), (corner - 1, chin - 16), lip[0]), lip])
    else:
        cheek = curve((half + 9, 2), (half - 4, 8), (half - 15, 42), (corner + 4, y - 12), lip[14])
        edge = np.vstack([[(0, chin + 20), (half + 9, chin + 20)], cheek, lip[15:]])
    bare = canvas.mask(oval(0, y + 4, corner - 9, 12), soft=2)
    area = canvas.mask(between(edge, mirror(edge)), soft=4 if looks.beard == "stubble" else 1.4)
    if looks.beard == "stubble":
        canvas.paint(area - bare, tint, 0.3, within=face)
        return
    jaw = canvas.mask(_outline(looks) * (1.015, 1.08 if looks.beard == "full" else 1.03), soft=0.7)
    beard = canvas.paint(area - bare, tint, 0.95, within=jaw)
    canvas.paint(oval(-8, chin - 10, 24, 9), mix(tint, WHITE, 0.2), 0.5, soft=8, within=beard)
    canvas.paint(oval(half, y + 30, 30, 50), tint * 0.6, 0.5, soft=12, within=beard)
    roots = np.random.default_rng(0).uniform((-half, 30), (half, chin + 6), (130, 2))
    hairs = [np.array([(x - 0.4, v), (x + 0.4, v), (x * 0.975, v + 7)]) for x, v in roots]
    canvas.paint(hairs, mix(tint, WHITE, 0.3), 0.25, within=beard)
