"""What a generated person looks like.

Lengths are in drawing units of about 0.85 mm, from the point between the eyes, with y downward.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from station.biometrics import Array
from station.demo.canvas import colour

Hairstyle = Literal[
    "long", "waves", "bob", "bun", "quiff", "pixie", "crop", "curls", "afro", "bald"
]


class Features(NamedTuple):
    """The face's proportions. Each runs from -1 to 1, and 0 is the average."""

    width: float = 0
    length: float = 0
    jaw: float = 0
    eye_spacing: float = 0
    eye_size: float = 0
    eye_opening: float = 0
    eye_slant: float = 0
    brow_height: float = 0
    brow_weight: float = 0
    brow_arch: float = 0
    brow_slant: float = 0
    nose_length: float = 0
    nose_width: float = 0
    mouth_width: float = 0
    lips: float = 0
    relief: float = 0


@dataclass(frozen=True)
class Looks:
    """Colours are codes such as "#e0ac8a". An empty one leaves the thing out."""

    skin: str
    iris: str
    hairstyle: Hairstyle
    hair: str
    garment: Literal["crew", "scoop", "shirt", "jacket", "rollneck"]
    cloth: str
    backdrop: str
    features: Features
    beard: Literal["", "stubble", "goatee", "full"] = ""
    glasses: Literal["", "round", "square"] = ""
    rims: str = "#2b2630"
    lipstick: str = ""
    """Comes with longer lashes and a slighter neck."""
    earrings: str = ""
    freckles: bool = False
    lined: bool = False

    @property
    def half_width(self) -> float:
        return 77 + 6 * self.features.width

    @property
    def chin(self) -> float:
        return 111 + 7 * self.features.length

    @property
    def eye(self) -> float:
        """How far each eye is from the axis."""
        return 35 + 2 * self.features.width + 2.5 * self.features.eye_spacing

    @property
    def nose(self) -> float:
        return 42 + 2.5 * self.features.length + 4.5 * self.features.nose_length

    @property
    def mouth(self) -> float:
        return self.nose + 0.37 * (self.chin - self.nose)

    @property
    def shadow(self) -> Array:
        """Skin in shade is redder as well as darker."""
        return colour(self.skin) * (0.56, 0.56, 0.7)

    @property
    def highlight(self) -> Array:
        return (colour(self.skin) * 1.1 + (30, 32, 34)).clip(0, 255)
