"""Check that all the faces of one take are one person's, before they are enrolled or searched."""

from collections.abc import Callable, Sequence
from typing import Any

import cv2
import numpy as np

from station.core.biometrics import Array, Modality, Recognizer
from station.core.reasons import Code, Reason
from station.core.subspace import spread, unit
from station.engine.comparison import Comparison, Fusion
from station.engine.probe import Presentation
from station.errors import AcquisitionError
from station.face.alignment import SIDE, alignment
from station.face.sample import FaceSample
from station.face.warp import warp

SAME_SHOT = 0.88
"""Two pictures whose detail correlates this well show one person at nearly one moment. Different
people before one camera reach 0.81."""
SAME_PERSON = {True: 0.5, False: 5.0}
"""The evidence that joins two shots, with pretrained recognizers and without. The built-in ones
seldom speak against anybody, so they must speak clearly for them."""
JUDGED = 0.5
"""Below this quality, a face that is not confirmed may still be the same person's."""
STRAY = 1 / 8
"""Up to this share of a take's frames may show a bystander."""
REFERENCES = 4
"""How many confirmed faces a shot is compared with."""


def one_person(
    faces: Sequence[FaceSample],
    recognizers: Sequence[Recognizer[Any]],
    fusion: Fusion,
    *,
    pretrained: bool,
    is_unbroken: Callable[[], bool],
) -> list[FaceSample]:
    """The faces that are surely of the take's subject, in the order given.

    Frames that are nearly the same picture form a shot, which costs no recognizer. The subject is
    the person in the main shot, and each other shot must be confirmed as theirs.

    Args:
        faces: One or more samples, from a video or from photos offered together.
        recognizers: The method's. Only those for faces are used.
        fusion: The method's. It turns their scores into evidence.
        pretrained: Whether the recognizers are pretrained networks.
        is_unbroken: Whether the take is a video in which one face is followed throughout. The
            built-in recognizers lose a head that turns, so this is asked before they refuse.

    Raises:
        AcquisitionError: More than a stray frame shows someone who may be another person.
    """
    if len(faces) == 1:
        return list(faces)
    kept, *doubted = _shots(faces)
    while doubted:
        references = spread(kept, REFERENCES)
        evidence = _evidence([shot[0] for shot in doubted], references, recognizers, fusion)
        confirmed = evidence >= SAME_PERSON[pretrained]
        if not confirmed.any():
            break
        kept += [face for index in np.flatnonzero(confirmed) for face in doubted[index]]
        doubted = [doubted[index] for index in np.flatnonzero(~confirmed)]
    others = sum(face.quality.value >= JUDGED for shot in doubted for face in shot)
    if others > STRAY * len(faces):
        if not pretrained and is_unbroken():
            return list(faces)
        raise AcquisitionError(Reason.of(Code.TWO_PEOPLE, modality=Modality.FACE))
    return [face for face in faces if face in kept]


def _shots(faces: Sequence[FaceSample]) -> list[list[FaceSample]]:
    """Groups of faces linked by near-identical pictures. The best group and face come first."""
    faces = sorted(faces, key=lambda face: -face.quality.value)
    details = unit(np.array([_detail(face) for face in faces]))
    links = (details @ details.T >= SAME_SHOT) | np.eye(len(faces), dtype=bool)
    leaders = np.linalg.matrix_power(links, len(faces)).argmax(axis=1)
    shots = [[faces[i] for i in np.flatnonzero(leaders == one)] for one in np.unique(leaders)]
    return sorted(shots, key=lambda shot: -sum(face.quality.value for face in shot))


def _detail(sample: FaceSample, side: int = 32) -> Array:
    """A small picture of the face, without its shading and with its contrast evened out."""
    small = warp(sample.data, alignment(sample.face) * side / SIDE, (side, side))
    grey = cv2.cvtColor(small, cv2.COLOR_BGR2GRAY).astype(np.float32)
    detail = cv2.GaussianBlur(grey, (0, 0), 0.7) - cv2.GaussianBlur(grey, (0, 0), 2)
    evened: Array = detail / np.sqrt(cv2.GaussianBlur(detail**2, (0, 0), 3) + 1)
    return evened.ravel()


def _evidence(
    probes: Sequence[FaceSample],
    references: Sequence[FaceSample],
    recognizers: Sequence[Recognizer[Any]],
    fusion: Fusion,
) -> Array:
    """(probes,) evidence that each is of the person in the references."""
    for_faces = [r for r in recognizers if r.modality is Modality.FACE]
    matchers = {r.name: r.matcher([r.template(references)]) for r in for_faces}
    quality = np.full((1, len(Modality)), np.mean([face.quality.value for face in references]))
    amount = np.full((1, len(Modality)), len(references))
    evidence = []
    for probe in probes:
        scores = {r.name: matchers[r.name](r.feature([probe])) for r in for_faces}
        presentation = Presentation(samples={Modality.FACE: (probe,)})
        comparison = Comparison(presentation, (), {Modality.FACE: scores}, quality, amount)
        evidence.append(fusion.read(comparison)[Modality.FACE].evidence[0])
    return np.array(evidence)
