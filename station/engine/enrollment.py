"""Check an enrollment: every sample must be good enough, and confirmed by its own modality.

A face never vouches for a voice, nor a voice for a face. One wrong sample would give its owner
this person's name for good, so whatever is in doubt waits for the operator's word.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace

import cv2
import numpy as np

from station.core.biometrics import EVERY_MODALITY, Modality, Quality, Sample
from station.core.reasons import Code, Reason
from station.engine.identity import REFUTED, agreeing_groups, evidence_between
from station.engine.method import Method
from station.engine.probe import Presentation
from station.engine.review import Part, Review, without
from station.face.quality import enrollment_flaw

FACES_KEPT = 4
"""How many frames of one take are stored."""
POOREST = 0.05
"""A sample of lower quality would only blur a template."""


def check_enrollment(
    method: Method,
    takes: Sequence[Presentation],
    *,
    consented: Collection[Modality] = EVERY_MODALITY,
) -> Review:
    """Check the takes of someone new against each other.

    For each modality, the largest group of takes that confirm one another is kept. Any other take
    is refused if it is plainly someone else's, and is otherwise a doubt.

    Args:
        method: Whose recognizers judge.
        takes: Acquired with `enrolling=True`.
        consented: The modalities that may be stored.
    """
    usable = [select_samples(method, take, consented) for take in takes]
    doubts: dict[Part, Reason] = {}
    for modality in Modality:
        having = [index for index, take in enumerate(usable) if modality in take.samples]
        reasons = _disagreements(method, [usable[index].only(modality) for index in having])
        for position, code in reasons.items():
            index, reason = having[position], Reason.of(code, modality=modality)
            if code in (Code.OTHER_PERSON, Code.THIRD_EYE):
                usable[index] = without(usable[index], modality, reason)
            else:
                doubts[index, modality] = reason
    return Review(tuple(usable), doubts | _from_doubtful_takes(usable, doubts))


def select_samples(
    method: Method, take: Presentation, consented: Collection[Modality]
) -> Presentation:
    """Keep a take's best and most varied samples, and none that is ruined or not agreed to."""
    take = method.adopt(take)
    for modality, samples in take.samples.items():
        if modality not in consented:
            take = without(take, modality, Reason.of(Code.NOT_CONSENTED, modality=modality))
        elif fit := tuple(sample for sample in samples if _is_fit(sample.quality)):
            take = replace(take, samples={**take.samples, modality: fit})
        else:
            flaw = enrollment_flaw(samples[0].quality) or samples[0].quality.flaw or ""
            take = without(take, modality, Reason.of(Code.TOO_POOR, modality=modality, flaw=flaw))
    if faces := take.samples.get(Modality.FACE):
        good = [face for face in faces if face.quality.value >= 0.7 * faces[0].quality.value]
        take = replace(take, samples={**take.samples, Modality.FACE: _most_varied(good)})
    return take


def _is_fit(quality: Quality) -> bool:
    return quality.value >= POOREST and not enrollment_flaw(quality)


def _most_varied(faces: Sequence[Sample]) -> tuple[Sample, ...]:
    """The best, then each time the one least like those already taken."""
    small = [cv2.resize(face.data, (16, 16), interpolation=cv2.INTER_AREA) for face in faces]
    pixels = np.array(small, np.float32).reshape(len(faces), -1)
    distances = np.linalg.norm(pixels[:, None] - pixels, axis=2)
    taken = [0]
    while len(taken) < FACES_KEPT and (nearest := distances[taken].min(axis=0)).max() > 0:
        taken.append(int(nearest.argmax()))
    return tuple(faces[i] for i in sorted(taken))


def _disagreements(method: Method, takes: Sequence[Presentation]) -> dict[int, Code]:
    """Why each take outside the largest group is not kept. The takes have one modality."""
    if len(takes) < 2:
        return {}
    first, *others = agreeing_groups(method, takes)
    if not others:
        return {}
    if Modality.IRIS in takes[0].samples and Modality.IRIS in method.modalities:
        third = {index: Code.THIRD_EYE for group in others[1:] for index in group}
        return dict.fromkeys(others[0], Code.SECOND_EYE) | third
    rest = [index for group in others for index in group]
    evidence = evidence_between(method, [takes[i] for i in rest], [[takes[i] for i in first]])[:, 0]
    codes = {
        index: Code.OTHER_PERSON if against <= REFUTED else Code.UNLIKE_OTHER_TAKES
        for index, against in zip(rest, evidence, strict=True)
    }
    is_rival = len(others[0]) > 1 or codes[others[0][0]] is Code.OTHER_PERSON
    if is_rival and len(others[0]) == len(first):
        # Two people in equal numbers: only the operator knows which of them has this name.
        return codes | dict.fromkeys(first, Code.UNLIKE_OTHER_TAKES)
    return codes


def _from_doubtful_takes(
    takes: Sequence[Presentation], doubts: Collection[Part]
) -> dict[Part, Reason]:
    """Doubt a modality that comes only from takes which another modality has put in question.

    If the one video with a voice shows a stranger's face, then the voice is the stranger's too,
    and there is no other voice to contradict it.
    """
    strangers = {index for index, take in enumerate(takes) if _shows_someone_else(take)}
    found: dict[Part, Reason] = {}
    for modality in Modality:
        having = {index for index, take in enumerate(takes) if modality in take.samples}
        kept = {index for index in having if (index, modality) not in doubts}
        # A second eye is always a doubt, and says nothing against its take.
        unsure = {index for index, other in doubts if other not in (modality, Modality.IRIS)}
        if kept <= strangers or having <= strangers | unsure:
            reason = Reason.of(Code.FROM_DOUBTFUL_TAKE, modality=modality)
            found |= {(index, modality): reason for index in sorted(kept)}
    return found


def _shows_someone_else(take: Presentation) -> bool:
    codes = {modality: problem.code for modality, problem in take.problems.items()}
    return Code.OTHER_PERSON in codes.values() or codes.get(Modality.FACE) is Code.TWO_PEOPLE
