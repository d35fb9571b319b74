"""Everything about one person as a single value, for exports, restores and migrations."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Literal

from station.gallery import attempts, changes, people, samples, tombstones
from station.gallery.attempts import EncodedAttempt
from station.gallery.database import Database
from station.gallery.names import MAX_TEXT, folded
from station.gallery.records import Consent, Person
from station.gallery.samples import EncodedSample

Outcome = Literal["added", "updated", "unchanged", "skipped"]


@dataclass(frozen=True)
class Dossier:
    """All that a gallery holds of a person, except templates."""

    uuid: bytes
    person: Person
    edited_at: Mapping[str, float]
    """For each of `people.EDITABLE`."""
    consent: Consent | None
    samples: Sequence[EncodedSample]
    attempts: Sequence[EncodedAttempt]


def read(database: Database, person_id: int) -> Dossier | None:
    """A person's dossier, or None if they have been removed."""
    with database.transaction(write=False):
        if (person := people.lookup(database, person_id)) is None:
            return None
        return Dossier(
            changes.uuid_of(database, person_id),
            person,
            people.edit_times(database, person_id),
            people.consent(database, person_id),
            list(samples.encoded(database, person_id).values()),
            attempts.of_person(database, person_id),
        )


def insert(database: Database, person_id: int, dossier: Dossier) -> None:
    """Store a dossier whole, under an ID from `changes`. Needs a transaction."""
    person = replace(dossier.person, id=person_id)
    people.insert(database, person, dossier.edited_at)
    if dossier.consent:
        people.set_consent(database, person, dossier.consent)
    samples.add(database, person_id, dossier.samples)
    attempts.merge(database, person_id, dossier.attempts)


def merge(
    database: Database, person_id: int, dossier: Dossier, *, bring_back_removed: bool
) -> tuple[Outcome, int]:
    """Add what a dossier has and the gallery lacks. Needs a transaction.

    Returns what became of the person, and how many samples were left out for lack of consent.
    """

    def was_removed(uuid: bytes) -> bool:
        return not bring_back_removed and tombstones.has(database, uuid)

    person = people.lookup(database, person_id)
    held = samples.uuids(database, person_id)
    new = [s for s in dossier.samples if s.uuid not in held and not was_removed(s.uuid)]
    if person is None:
        if was_removed(dossier.uuid) or (dossier.samples and not new):
            return "skipped", 0
        insert(database, person_id, replace(dossier, samples=new))
        return "added", 0

    is_edited = people.apply_edits(database, person, asdict(dossier.person), dossier.edited_at)
    own = people.consent(database, person_id)
    consent = _later(own, dossier.consent)
    if consent and consent != own:
        people.set_consent(database, people.get(database, person_id), consent)
    covered = [s for s in new if consent is None or s.modality in consent.modalities]
    samples.add(database, person_id, covered)
    attempts.merge(database, person_id, dossier.attempts)
    is_updated = covered or is_edited or consent != own
    return "updated" if is_updated else "unchanged", len(new) - len(covered)


def without_taken_reference(
    database: Database, person_id: int, dossier: Dossier, exported: Callable[[int], Dossier | None]
) -> Dossier | None:
    """The dossier without its reference, if that would make a duplicate here. Otherwise None.

    Duplicates that the export itself has are kept, so that it is restored whole.

    Args:
        person_id: The ID here of the dossier's person.
        exported: Gives the same export's dossier of whoever has this ID here, if it has one.
    """
    reference, person = dossier.person.reference, people.lookup(database, person_id)

    def is_later(theirs: Dossier, id: int) -> bool:
        return theirs.edited_at["reference"] > people.edit_times(database, id)["reference"]

    def stands_in_the_way(holder: Person) -> bool:
        if (theirs := exported(holder.id)) is None:
            return True
        # If the export's edit is the later one, the holder is about to get another reference.
        is_shared = folded(theirs.person.reference) == folded(reference)
        return not (is_shared or is_later(theirs, holder.id))

    holders = people.with_reference(database, reference) if reference else []
    if person and (person in holders or not is_later(dossier, person_id)):
        return None
    if not any(map(stands_in_the_way, holders)):
        return None
    without = replace(dossier.person, reference="")
    if person is None:
        notes = f"{without.notes}\nHad the reference {reference}".lstrip()
        without = replace(without, notes=notes[:MAX_TEXT])
    return replace(dossier, person=without, edited_at={**dossier.edited_at, "reference": 0.0})


def _later(own: Consent | None, other: Consent | None) -> Consent | None:
    if own is None or other is None:
        return own or other
    if own.given_at == other.given_at:
        # One consent, whose modalities two desks may have inferred from different samples.
        return replace(own, modalities=own.modalities | other.modalities)
    return max(own, other, key=lambda consent: consent.given_at)
