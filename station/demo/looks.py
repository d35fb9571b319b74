"""What a generated person looks like.

Lengths are in drawing units of about 0.85 mm, from the point between the eyes, with y downward.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from station.core.biometrics import Array
from station.demo.canvas import colour, mix

Hairstyle = Literal[
    "long", "waves", "bob", "bun", "quiff", "swept", "pixie", "crop", "curls", "afro", "bald"
]


class Shape(NamedTuple):
    """The face's proportions. Here and below, values run from -9 to 9, and 0 is the average."""

    width: float = 0
    length: float = 0
    cheeks: float = 0
    jaw: float = 0
    chin: float = 0
    nose_length: float = 0
    nose_width: float = 0
    nose_tip: float = 0
    bridge: float = 0
    mouth_level: float = 0
    mouth_width: float = 0
    upper_lip: float = 0
    lower_lip: float = 0
    bow: float = 0


class Gaze(NamedTuple):
    """The eyes and the brows."""

    spacing: float = 0
    size: float = 0
    upper_lid: float = 0
    lower_lid: float = 0
    slant: float = 0
    peak: float = 0
    crease: float = 0
    brow_height: float = 0
    brow_weight: float = 0
    brow_arch: float = 0
    brow_slant: float = 0
    brow_gap: float = 0
    brow_length: float = 0
    brow_tone: float = 0


class Relief(NamedTuple):
    """How much each plane of the face catches the light or, below zero, lies in shade."""

    forehead: float = 0
    temples: float = 0
    glabella: float = 0
    brow_bones: float = 0
    inner_eyes: float = 0
    outer_eyes: float = 0
    under_eyes: float = 0
    nose_sides: float = 0
    apples: float = 0
    cheekbones: float = 0
    hollows: float = 0
    smile_lines: float = 0
    philtrum: float = 0
    jowls: float = 0
    chin: float = 0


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
    shape: Shape
    gaze: Gaze
    relief: Relief
    beard: Literal["", "stubble", "full"] = ""
    glasses: Literal["", "round", "square"] = ""
    rims: str = "#2b2630"
    lipstick: str = ""
    """Comes with longer lashes and a slighter neck."""
    earrings: str = ""
    freckles: bool = False
    lined: bool = False
    grin: bool = False
    """Whether a smile shows the teeth."""

    @property
    def half_width(self) -> float:
        return 77 + 0.75 * self.shape.width

    @property
    def chin(self) -> float:
        return 110 + 0.9 * self.shape.length

    @property
    def eye(self) -> float:
        """How far each eye is from the axis."""
        return 35 + 0.27 * self.shape.width + 0.33 * self.gaze.spacing

    @property
    def nose(self) -> float:
        return 42 + 0.35 * self.shape.length + 0.65 * self.shape.nose_length

    @property
    def mouth(self) -> float:
        return self.nose + (0.35 + 0.006 * self.shape.mouth_level) * (self.chin - self.nose)

    @property
    def wing(self) -> float:
        """Half the nose's width."""
        return 16.5 + 0.6 * self.shape.nose_width

    @property
    def corner(self) -> float:
        """Half the mouth's width at rest."""
        return 28 + 0.55 * self.shape.mouth_width

    @property
    def shadow(self) -> Array:
        """Skin in shade is redder as well as darker."""
        return colour(self.skin) * (0.52, 0.55, 0.73)

    @property
    def highlight(self) -> Array:
        return mix(colour(self.skin), colour("#ffe6d2"), 0.3) * 0.96 + (8, 12, 13)
