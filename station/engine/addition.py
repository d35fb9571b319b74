"""Check new samples against the gallery: whose they are, and whether they are this person's."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from station.core.biometrics import Modality
from station.core.reasons import Code, Reason
from station.engine.enrollment import check_enrollment, select_samples
from station.engine.identity import agreeing_groups, needed_to_confirm
from station.engine.probe import Presentation
from station.engine.review import Part, Review, origin, without
from station.engine.search import Engine
from station.gallery.records import Person

LOOKALIKE_SHARE = 0.1
"""Of the false-positive budget, for each of the searches that look for a lookalike."""


def find_lookalike(engine: Engine, review: Review, *, but: Collection[int] = ()) -> Person | None:
    """Someone enrolled, expired or not, whom the reviewed samples match. `but` are IDs to skip."""
    probe = engine.method.extract(review.best)
    return engine.lookalike(probe, share=LOOKALIKE_SHARE, without=but)


def check_addition(
    engine: Engine, person: Person, takes: Sequence[Presentation], consented: Collection[Modality]
) -> Review:
    """Check each sample against the person's own samples of its modality.

    One that they do not confirm, or that matches someone else, is a doubt. A person with no
    samples at all is checked as someone new.

    Args:
        engine: With its templates built.
        person: To whom the takes are to be added.
        takes: Acquired with `enrolling=True`.
        consented: The modalities that may be stored.
    """
    method = engine.method
    stored = engine.gallery.sample_counts(person.id).get(person.id, {})
    if not stored:
        review = check_enrollment(method, takes, consented=consented)
        other = find_lookalike(engine, review)
        return replace(review, person=person, lookalike=other)
    usable = [select_samples(method, take, consented) for take in takes]
    doubts: dict[Part, Reason] = {}
    for index, take in enumerate(usable):
        for modality in take.samples:
            is_stored = person.id in engine.gallery.owner_of_take(origin(take, modality))
            if not is_stored and (why := _doubt(engine, person, take, modality, stored)):
                doubts[index, modality] = why
    for part, reason in _refusals(engine, person, usable, doubts).items():
        usable[part[0]] = without(usable[part[0]], part[1], reason)
        del doubts[part]
    return Review(tuple(usable), doubts, person=person, is_against_record=True)


def _doubt(
    engine: Engine,
    person: Person,
    take: Presentation,
    modality: Modality,
    stored: Collection[Modality],
) -> Reason | None:
    probe = engine.method.extract(Presentation(samples={modality: take.samples[modality]}))
    other = engine.identify(probe, with_expired=True).subject
    if other is not None and other.id != person.id:
        return Reason.of(Code.SOMEONE_ELSES, modality=modality, name=other.name, id=other.id)
    if modality not in stored:
        return Reason.of(Code.FIRST_OF_MODALITY, modality=modality, name=person.name)
    if engine.evidence(person, probe).get(modality, 0) >= needed_to_confirm(
        engine.method, modality
    ):
        return None
    if modality is Modality.IRIS and modality in probe.features:
        return Reason(Code.SECOND_EYE)
    return Reason.of(Code.UNLIKE_RECORD, modality=modality, name=person.name)


def _refusals(
    engine: Engine, person: Person, takes: Sequence[Presentation], doubts: Collection[Part]
) -> dict[Part, Reason]:
    """The doubts that no operator may confirm: those that are of two people, or of a third eye."""
    refusals: dict[Part, Reason] = {}
    for modality in engine.method.modalities:
        if not (parts := [part for part in doubts if part[1] is modality]):
            continue
        doubtful = [takes[index].only(modality) for index, _ in parts]
        if modality is Modality.IRIS:
            room = max(2 - _count_eyes(engine, person), 0)
            surplus = agreeing_groups(engine.method, doubtful)[room:]
            refusals |= {parts[i]: Reason(Code.THIRD_EYE) for eye in surplus for i in eye}
        else:
            checked = zip(parts, check_enrollment(engine.method, doubtful).takes, strict=True)
            refusals |= {part: take.problems[modality] for part, take in checked if take.problems}
    return refusals


def _count_eyes(engine: Engine, person: Person) -> int:
    eyes = [take for take in engine.stored_takes(person.id) if Modality.IRIS in take.samples]
    return len(agreeing_groups(engine.method, eyes)) if eyes else 0
