"""Neck, shoulders and what is worn on them."""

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

HEM = 290
LINEN = colour("#f4f1ec")


def paint_body(canvas: Canvas, looks: Looks) -> None:
    cloth = colour(looks.cloth)
    dark, light = cloth * 0.66, mix(cloth, WHITE, 0.22)
    neck = looks.half_width * (0.43 if looks.lipstick else 0.54)
    span = 162 if looks.lipstick else 178
    top = looks.chin + 7

    side = curve(
        (neck, top), (neck + 42, top + 22), (span - 26, top + 46), (span, top + 96), (span + 8, HEM)
    )
    torso = canvas.paint(between(side, mirror(side)), cloth)
    canvas.paint(oval(-95, top + 50, 55, 24), light, 0.6, soft=18, within=torso)
    canvas.paint(oval(span, 260, 50, 90), dark, 0.55, soft=22, within=torso)
    crease = stroke(curve((span - 48, top + 92), (span - 45, top + 125), (span - 48, HEM)), 0, 4, 6)
    canvas.paint(pair(crease), dark, 0.6, soft=1.6)

    depth = {"scoop": 54, "shirt": 52, "jacket": 34}.get(looks.garment, 32)
    reach = neck + (16 if looks.garment == "scoop" else 4)
    start = top + (8 if looks.garment == "scoop" else 1)
    bow = 0.45 if looks.garment == "shirt" else 0.68
    dip = (reach * bow, top + depth * 0.76)
    neckline = curve((-reach, start), (-dip[0], dip[1]), (0, top + depth), dip, (reach, start))
    if looks.garment == "jacket":
        canvas.paint(
            np.array([(-reach - 4, start), (reach + 4, start), (34, HEM), (-34, HEM)]), LINEN
        )
    throat = curve((neck, 50), (neck - 1, top - 30), (neck + 1, top - 6), (reach, start))
    skin = canvas.paint(np.vstack([mirror(throat), neckline, throat[::-1]]), colour(looks.skin))
    canvas.paint(skin, looks.shadow, 0.2)
    canvas.paint(oval(5, looks.chin - 18, neck + 12, 36), looks.shadow, 0.75, soft=6, within=skin)
    canvas.paint(oval(neck + 4, top, 10, 50), looks.shadow, 0.4, soft=8, within=skin)

    if looks.garment in ("crew", "scoop"):
        width = 9 if looks.garment == "crew" else 4
        canvas.paint(
            stroke(neckline + np.array([0, 2]), width * 0.7, width, width * 0.7), cloth * 0.8
        )
    elif looks.garment == "rollneck":
        fold = curve((-neck - 4, top - 34), (0, top - 20), (neck + 4, top - 34))
        foot = curve((-neck - 9, top + 8), (-22, top + 26), (22, top + 26), (neck + 9, top + 8))
        canvas.paint(between(fold, foot) + np.array([0, 6]), dark, 0.9, soft=3, within=torso)
        roll = canvas.paint(between(fold, foot), cloth)
        canvas.paint(oval(8, looks.chin - 8, neck + 8, 28), dark, 0.8, soft=7, within=roll)
    elif looks.garment == "shirt":
        canvas.paint(stroke(curve((0, top + depth), (0, HEM)), 15), light, 0.45)
        canvas.paint([oval(0, top + depth + down, 2.8) for down in (20, 56, 92)], LINEN)
        fold = curve((neck, top - 14), (neck * 0.72, top + 20), (0, top + depth))
        tip = curve((neck + 2, top - 14), (neck + 20, top + 16), (neck + 2, top + depth + 12))
        collar = np.vstack([between(fold[::-1], tip[::-1]), [(18, top + depth - 6)]])
        canvas.paint(pair(collar + np.array([1, 4])), dark, 0.8, soft=2.5, within=torso)
        canvas.paint(pair(collar), light)
    else:
        canvas.paint(stroke(neckline, 5), LINEN * 0.9)
        edge = curve((neck + 1, top - 8), (neck + 1, top + 50), (22, HEM))
        notch = [(62, HEM), (neck + 46, top + 70), (neck + 28, top + 60), (neck + 40, top + 46)]
        lapel = np.vstack([edge, notch, [(neck + 15, top + 2)]])
        canvas.paint(pair(lapel + np.array([1, 3])), cloth * 0.45, 0.7, soft=3, within=torso)
        canvas.paint(pair(lapel), mix(cloth, light, 0.45))
