"""The parts of a face that move: the eyes and the mouth."""

import cv2
import numpy as np

from station.core.biometrics import Array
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
    ring,
    stroke,
)
from station.demo.looks import Looks

LASH = colour("#24171a")
JAW_DROP = 10


def paint_eyes(canvas: Canvas, looks: Looks, *, closure: float = 0) -> None:
    """The eyes, from open at a `closure` of 0 to shut at 1, and any glasses over them."""
    gaze = looks.gaze
    reach = 16.5 + 0.25 * gaze.size
    rise, sag = 6.3 + 0.18 * gaze.upper_lid + 0.06 * gaze.size, 5 + 0.17 * gaze.lower_lid
    slant, peak = 1.2 + 0.3 * gaze.slant, 0.13 * gaze.peak
    inner, outer = (looks.eye - reach, 2 + slant / 2), (looks.eye + reach, 2 - slant)
    near, far = looks.eye - 0.48 * reach, looks.eye + 0.5 * reach
    lid = curve(inner, (near, peak - rise), (far, -peak - rise - slant / 4), outer)
    lower = curve(inner, (near, sag), (far, sag - slant / 4), outer)
    upper = mix(lid, lower, closure)

    crease = stroke(lid * (1, 1.1) - (0, 3.8 + 0.2 * gaze.crease), 0, 1.6, 1.6, 0)
    canvas.paint(pair(crease), looks.shadow * 0.8, 0.42 + 0.04 * gaze.crease, soft=0.5)
    if closure < 1:
        white = canvas.paint(pair(between(upper, lower)), colour("#f6f0ec"))
        radius, iris, centre = 0.4 * reach + 2.7, colour(looks.iris), looks.eye - 0.6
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
    y, shape = looks.mouth, looks.shape
    upper, lower = 1 + 0.055 * shape.upper_lip, 0.95 + 0.045 * shape.lower_lip
    reach = looks.corner + 2.5 * smile + 1.5 * looks.grin - 4 * opening
    lift = (4 + 4.5 * smile) * (1 - 0.6 * opening)
    rest = (6.5 + 2 * smile) * looks.grin
    gap = rest + (17 - 0.8 * rest) * opening

    def across(middle: float, near: float, far: float) -> Array:
        """(n, 2): from corner to corner, with these heights on the way and none at the ends."""
        right = np.array([(0, middle), (0.22 * reach, near), (0.6 * reach, far), (reach, 0)])
        return curve(*mirror(right)[:0:-1], *right)

    rise, fall = 0.2 * gap + 0.05 * rest, 0.8 * gap - 0.05 * rest
    seam = across(1.2 + lift, 0.7 + lift, 0.72 * lift) + np.array([0, y - lift])
    top = seam - across(rise, rise, 0.8 * rise) * (0, 1)
    bottom = seam + across(fall, fall, 0.85 * fall) * (0, 1)
    bow = top - across(5.6 - 0.13 * shape.bow, 6.1, 4.2 - 0.13 * shape.bow) * (0, upper)
    pout = bottom + across(8.6, 8.6, 6.6) * (0, lower)

    skin = colour(looks.skin)
    tint = colour(looks.lipstick) if looks.lipstick else skin * (0.74, 0.69, 0.89)
    canvas.paint(oval(0, pout[:, 1].max() + 3, 0.48 * reach, 2.6), looks.shadow, 0.45, soft=2.6)
    canvas.paint(between(bow, pout), tint, soft=0.5)
    canvas.paint(between(bow, top), tint * 0.8, 0.7, soft=0.5)
    gloss = oval(-2, y + fall + 1 + 4 * lower, 0.32 * reach, 1.2 * lower)
    canvas.paint(gloss, mix(tint, WHITE, 0.45), 0.5, soft=1.4)
    if gap:
        inside = canvas.paint(between(top, bottom), colour("#3d1519"))
        canvas.paint(oval(0, y + gap, 13, 0.35 * gap), colour("#b4545c"), soft=1, within=inside)
        teeth = stroke(top[3:-3], 5, 11 + rest / 2, 12 + rest / 2, 11 + rest / 2, 5)
        canvas.paint(teeth, colour("#f5f0e8"), soft=0.4, within=inside)
        canvas.paint(pair(oval(reach, y - lift, 9)), tint * 0.4, 0.7, soft=4, within=inside)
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
    grid: Array = np.indices(region.shape[:2], np.float32)
    ys, xs = grid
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
    rim = ring(lens, width)
    arm = stroke(curve((looks.eye + reach, -5), (looks.half_width + 2, -8)), width + 0.6)
    bridge = stroke(curve((-9, -3), (0, -6.5), (9, -3)), width)
    canvas.paint(pair(rim + np.array([0, 3])), looks.shadow, 0.3, soft=1.2)
    canvas.paint(pair(lens), WHITE, 0.07)
    canvas.paint([*pair(rim), *pair(arm), bridge], rims)
