"""The English digits as sequences of formant targets."""

from typing import NamedTuple


class Phone(NamedTuple):
    milliseconds: float
    formants: tuple[float, float, float]
    """F1 to F3 in Hz, for a vocal tract of 17.5 cm."""
    voicing: float = 1.0
    aspiration: float = 0.0
    """Noise made at the glottis, which the whole tract shapes."""
    frication: float = 0.0
    """Noise made at a constriction, which only the cavity in front of it shapes."""
    hiss: float = 5500
    """That cavity's resonance in Hz."""
    nasality: float = 0.0


PHONES = {
    "iy": Phone(130, (290, 2230, 2950), 0.85),
    "ih": Phone(130, (410, 1930, 2570)),
    "ey": Phone(150, (480, 1880, 2520)),
    "eh": Phone(130, (570, 1740, 2490)),
    "aa": Phone(170, (730, 1200, 2520)),
    "ah": Phone(150, (630, 1210, 2500)),
    "ao": Phone(170, (490, 800, 2400)),
    "ow": Phone(110, (510, 1030, 2320)),
    "uw": Phone(140, (330, 1230, 2230), 0.9),
    "ax": Phone(60, (480, 1450, 2480), 0.75),
    "y": Phone(90, (390, 1980, 2580), 0.7),
    "w": Phone(90, (330, 700, 2220), 0.55),
    "r": Phone(90, (400, 1130, 1550), 0.7),
    "n": Phone(90, (270, 1500, 2600), 0.4, nasality=1),
    "s": Phone(110, (320, 1500, 2600), 0, frication=0.2),
    "z": Phone(80, (260, 1550, 2600), 0.25, frication=0.12),
    "f": Phone(80, (340, 1000, 2150), 0, 0.02, 0.05, 7500),
    "v": Phone(60, (260, 1100, 2150), 0.25, 0, 0.03, 7500),
    "th": Phone(80, (320, 1400, 2550), 0, 0.02, 0.05, 6800),
    "t": Phone(35, (380, 1700, 2650), 0, 0.05, 0.25, 4200),
    "k": Phone(30, (320, 2000, 2500), 0, 0.05, 0.15, 2300),
    "h": Phone(45, (380, 1550, 2350), 0, 0.2),
    "-": Phone(55, (300, 1900, 2600), 0),
}
DIGITS = {
    "0": "z ih r ow w",
    "1": "w ah n",
    "2": "t h uw w",
    "3": "th r iy iy",
    "4": "f ao r",
    "5": "f aa y v",
    "6": "s ih - k s",
    "7": "s eh v ax n",
    "8": "ey iy - t h",
    "9": "n aa y n",
}
