"""The light and the dark colours.

The modalities' colours follow Okabe and Ito, whose set colour-blind eyes tell apart. An outcome is
never shown by colour alone: it has an icon and a word too.
"""

from dataclasses import dataclass
from enum import StrEnum

from PySide6.QtGui import QColor

from station.core.biometrics import Modality


class Tone(StrEnum):
    """What a message or a mark means. Each is also the name of its colour."""

    NEUTRAL = "muted"
    INFO = "accent"
    GOOD = "good"
    WARNING = "warning"
    BAD = "bad"


@dataclass(frozen=True)
class Colours:
    window: str
    surface: str
    """Cards, fields and the side bar."""
    sunken: str
    """Tracks, plot backgrounds and whatever is under the pointer."""
    border: str
    outline: str
    """A control's edge, which is stronger than a card's."""
    text: str
    muted: str
    accent: str
    on_accent: str
    good: str
    warning: str
    bad: str
    face: str
    voice: str
    iris: str

    def of(self, meaning: Modality | Tone) -> str:
        return str(getattr(self, meaning.value))

    def wash(self, colour: str, strength: float = 0.12) -> str:
        """A little of `colour` on the surface, as a background for text in that colour."""
        hue = QColor(colour)
        if hue.hsvSaturationF() > 0.5:  # A dark yellow, thinned, would be muddy.
            hue.setHsvF(hue.hsvHueF(), hue.hsvSaturationF(), min(hue.valueF() * 1.4, 1))
        return mix(self.surface, hue.name(), strength)


LIGHT = Colours(
    window="#f3f4f7",
    surface="#ffffff",
    sunken="#eef0f4",
    border="#e1e4ea",
    outline="#c8cdd8",
    text="#171a23",
    muted="#5d6577",
    accent="#4f46d6",
    on_accent="#ffffff",
    good="#00795a",
    warning="#8a6100",
    bad="#bf3a1c",
    face="#0b7fc4",
    voice="#dd8500",
    iris="#c0589a",
)
DARK = Colours(
    window="#101218",
    surface="#191c25",
    sunken="#242834",
    border="#292e3b",
    outline="#3d4455",
    text="#e9ebf1",
    muted="#99a1b3",
    accent="#9692ff",
    on_accent="#12102e",
    good="#3fcf9f",
    warning="#e8cb58",
    bad="#ff8a6b",
    face="#56b4e9",
    voice="#f0a52a",
    iris="#e08fbe",
)


def mix(base: str, other: str, share: float) -> str:
    a, b = QColor(base), QColor(other)
    pairs = (a.red(), b.red()), (a.green(), b.green()), (a.blue(), b.blue())
    return QColor(*(round(x + (y - x) * share) for x, y in pairs)).name()


def faded(colour: str, opacity: float) -> QColor:
    made = QColor(colour)
    made.setAlphaF(opacity)
    return made
