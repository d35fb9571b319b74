"""What the audience sees at one moment, and what is kept from them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import cv2
import numpy as np
from PySide6.QtGui import QImage

from station.core.biometrics import Image
from station.core.languages import Language, translatable
from station.engine.result import Candidate, Result
from station.engine.watchlist import stand_in
from station.face.geometry import Face
from station.live.view import LiveView

NOBODY = -1
"""The ID of a candidate who is hidden."""
BLOCKS = (8, 6)
"""All that is left of a picture outside the visitor's face: so many colours, across and down."""
_SOMEONE_ELSE = translatable("Name hidden")


@dataclass(frozen=True, eq=False)
class Moment:
    """The devices' view and the result so far."""

    view: LiveView = field(default_factory=LiveView)
    result: Result | None = None
    is_decided: bool = False
    is_private: bool = True
    """Whether other people's names and faces must be hidden."""
    is_generated: bool = False
    is_mirrored: bool = False
    portrait: Callable[[int], QImage | None] = lambda person_id: None
    """Gives the portrait of the person with an ID."""

    def candidates(self, language: Language) -> Sequence[Candidate]:
        """Those of the result. If it is private, only a visitor who was recognized has a name."""
        if (result := self.result) is None:
            return ()
        if not self.is_private:
            return result.candidates
        named = result.subject if self.is_decided else None
        hidden = stand_in(NOBODY, language.say(_SOMEONE_ELSE))
        return [c if c.person == named else replace(c, person=hidden) for c in result.candidates]


def only_the_visitor(frame: Image, face: Face | None, others: Sequence[Face]) -> Image:
    """`frame`, blurred past recognition but for the oval of `face`.

    All the rest is blurred, not just the `others`, since a bystander's face may not be found.
    """
    height, width = frame.shape[:2]
    blocks = cv2.resize(frame, BLOCKS, interpolation=cv2.INTER_AREA)
    blurred: Image = cv2.resize(blocks, (width, height))
    if face is not None:
        mask = np.zeros((height, width), np.uint8)
        for one, inside in ((face, 1), *((other, 0) for other in others)):
            oval = tuple(one.centre.tolist()), tuple((1.25 * one.box[2:]).tolist()), 0
            cv2.ellipse(mask, oval, inside, cv2.FILLED)
        cv2.copyTo(frame, mask, blurred)
    return blurred
