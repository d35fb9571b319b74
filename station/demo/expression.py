"""The parts of a face that move: the eyes and the mouth."""

import cv2
import numpy as np

from station.demo.canvas import (
    WHITE,
    Canvas,
    between,
    colour,
    curve,
    mirror,
    mix,
    oval,
    pair,
    stroke,
)
from station.demo.looks import Looks

LASH = colour("#24171a")
JAW_DROP = 10


def paint_eyes(canvas: Canvas, looks: Looks, *, closure: float = 0) -> None:
    """The eyes, from open at a `closure` of 0 to shut at 1, and any glasses over them."""
    features = looks.features
    reach = 16.5 + 2 * features.eye_size
    height = 8.4 + 1.5 * features.eye_opening + 0.6 * features.eye_size
    slant = 1.2 + 2 * features.eye_slant
    inner, outer = (looks.eye - reach, 2 + slant / 2), (looks.eye + reach, 2 - slant)
    near, far = looks.eye - 0.48 * reach, looks.eye + 0.5 * reach
    lid = curve(inner, (near, -0.76 * height), (far, -0.8 * height - slant / 3), outer)
    lower = curve(inner, (near, 0.68 * height), (far, 0.66 * height - slant / 4), outer)
    upper = mix(lid, lower, closure)

    crease = stroke(lid * (1, 1.1) - (0, 4.2), 0, 1.6, 1.6, 0)
    canvas.paint(pair(crease), looks.shadow * 0.8, 0.45 + 0.25 * features.eye_opening, soft=0.5)
    if closure < 1:
        white = canvas.paint(pair(between(upper, lower)), colour("#f6f0ec"))
        radius, iris, centre = 0.5 * reach + 0.5, colour(looks.iris), looks.eye - 0.6
        canvas.paint(pair(oval(centre, -0.8, radius)), iris * 0.45, within=white)
        canvas.paint(pair(oval(centre, 0, radius - 1.5)), iris, soft=0.5, within=white)
        canvas.paint(pair(oval(centre, -0.8, 0.5 * radius)), LASH * 0.5, within=white)
        canvas.paint(pair(stroke(upper, 6)), LASH, 0.35, soft=1.4, within=white)
        glints = [oval(side * centre - 3, -3, 1.7) for side in (-1, 1)]
        canvas.paint(glints, WHITE, 0.95, within=white)
        canvas.paint(pair(stroke(lower, 0, 0.8, 1.3, 1)), looks.shadow * 0.7, 0.6)
    if looks.lipstick:
        flick = np.vstack([upper, upper[-1] + (2.5, -0.6), upper[-1] + (5, -2.4)])
        canvas.paint(pair(stroke(flick, 0.6, 2.2, 2.8, 3.2, 3.4, 3.2, 0)), LASH)
    else:
        canvas.paint(pair(stroke(upper, 0.6, 2.1, 2.4, 1.4)), LASH, 0.92)
    if looks.glasses:
        _paint_glasses(canvas, looks)


def paint_mouth(canvas: Canvas, looks: Looks, *, smile: float, opening: float = 0) -> None:
    """The mouth and the jaw. Both `smile` and `opening` run from 0 to 1."""
    if opening:
        _drop_jaw(canvas, looks, JAW_DROP * opening)
    y, lips = looks.mouth, 1 + 0.36 * looks.features.lips
    reach = 27 + 4 * looks.features.mouth_width + 2.5 * smile - 4 * opening
    lift = (3.5 + 4.5 * smile) * (1 - 0.6 * opening)
    gap = 17 * opening

    def line(*heights: float) -> np.typing.NDArray[np.float64]:
        """From corner to corner, through heights at the middle, near it and further out."""
        right = np.array(
            [*zip((0, 0.22 * reach, 0.6 * reach), heights, strict=True), (reach, -lift)]
        )
        return curve(*mirror(right)[:0:-1], *right) + np.array([0, y])

    rise = 0.16 * gap
    top = line(1.2 - rise, 0.5 - rise, -0.25 * lift - rise)
    bottom = line(1.2 + 0.84 * gap, 0.5 + 0.84 * gap, -0.25 * lift + 0.66 * gap)
    bow = line(-3.8 * lips - rise, -5.4 * lips - rise, -3.4 * lips - 0.35 * lift - rise)
    pout = line(
        10 * lips + 0.8 * gap, 9.6 * lips + 0.8 * gap, 6.6 * lips - 0.25 * lift + 0.66 * gap
    )

    skin = colour(looks.skin)
    tint = colour(looks.lipstick) if looks.lipstick else skin * (0.76, 0.68, 0.87)
    canvas.paint(oval(0, pout[:, 1].max() + 3, 0.48 * reach, 2.6), looks.shadow, 0.45, soft=2.6)
    canvas.paint(between(bow, pout), tint, soft=0.5)
    canvas.paint(between(bow, top), tint * 0.8, 0.7, soft=0.5)
    gloss = oval(-2, 0.84 * gap + y + 5 * lips, 0.32 * reach, 1.2 * lips)
    canvas.paint(gloss, mix(tint, WHITE, 0.45), 0.5, soft=1.4)
    if opening:
        inside = canvas.paint(between(top, bottom), colour("#3d1519"))
        canvas.paint(oval(0, y + gap, 13, 0.35 * gap), colour("#b4545c"), soft=1, within=inside)
        teeth = stroke(top[6:-6], 4, 9, 9, 9, 4)
        canvas.paint(teeth, colour("#f5f0e8"), soft=0.4, within=inside)
    canvas.paint(stroke(top, 1.2, 1.7, 1.5, 1.7, 1.2), tint * 0.4, 0.85)
    dimple = curve(
        (reach - 1.5, y - lift - 2.6), (reach + 1.2, y - lift - 1), (reach + 2.4, y - lift + 2)
    )
    canvas.paint(pair(stroke(dimple, 0, 2, 0)), looks.shadow, 0.6, soft=0.8)


def _drop_jaw(canvas: Canvas, looks: Looks, drop: float) -> None:
    """Slide the chin down: the cheeks stretch and the throat gives way."""
    stops = np.array([looks.nose + 8, looks.mouth + 12, looks.chin + drop, looks.chin + 48])
    stops = stops * canvas.scale + canvas.origin[1]
    reach = 1.1 * looks.half_width * canvas.scale
    left, right = int(canvas.origin[0] - reach), int(canvas.origin[0] + reach)
    region = canvas.pixels[int(stops[0]) : int(stops[-1]), left:right]
    ys, xs = np.indices(region.shape[:2], np.float32)
    down = np.interp(ys[:, :1] + int(stops[0]), stops, [0, 1, 1, 0])
    across = np.sin(np.linspace(0, np.pi, right - left)) ** 2
    shift = (down * across * drop * canvas.scale).astype(np.float32)
    region[:] = cv2.remap(region, xs, ys - shift, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _paint_glasses(canvas: Canvas, looks: Looks) -> None:
    reach, rims = looks.eye - 7, colour(looks.rims)
    unit = oval(0, 0, 1)
    if looks.glasses == "round":
        lens, width = unit * (reach, 24), 2.0
    else:
        lens, width = np.sign(unit) * np.abs(unit) ** 0.55 * (reach, 19.5), 2.8
        lens[:, 0] *= 1 - lens[:, 1] / 300
    lens = lens + np.array([looks.eye + 1, 3])
    rim = stroke(np.vstack([lens, lens[:2]]), width)
    arm = stroke(curve((looks.eye + reach, -5), (looks.half_width + 2, -8)), width + 0.6)
    bridge = stroke(curve((-9, -3), (0, -6.5), (9, -3)), width)
    canvas.paint(pair(rim + np.array([0, 3])), looks.shadow, 0.3, soft=1.2)
    canvas.paint(pair(lens), WHITE, 0.07)
    canvas.paint([*pair(rim), *pair(arm), bridge], rims)
