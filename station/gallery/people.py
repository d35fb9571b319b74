"""People's details and consent in the database. Functions that write need a transaction."""

import json
import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from sqlalchemy import Executable, bindparam, exists, select

from station.core.biometrics import Modality
from station.errors import GalleryError
from station.gallery import changes, seals, shelf, tables, tombstones
from station.gallery.attempts import unseal as unseal_attempt
from station.gallery.codec import to_expiry, to_seconds, to_time
from station.gallery.database import IDS_AT_ONCE, Database, lengthy
from station.gallery.names import Details, clean_text, folded, meant_among, spelled_id
from station.gallery.records import AT_THE_DESK, Consent, Person
from station.gallery.tables import attempts, edits, people

EDITABLE = ("name", "reference", "notes", "active")
"""The fields of a `Person` that an operator edits."""

_ALL = (
    select(people.c.id, tables.shelf.c.content)
    .join_from(people, tables.shelf, people.c.slot == tables.shelf.c.slot)
    .order_by(people.c.id)
)
_EVERYONE = lengthy(_ALL)
_BY_ID = _ALL.where(people.c.id == bindparam("id"))
_BY_IDS = _ALL.where(people.c.id.in_(bindparam("ids", expanding=True)))
_BY_NAME = _ALL.where(people.c.name_bucket == bindparam("bucket"))
_BY_REFERENCE = _ALL.where(people.c.reference_bucket == bindparam("bucket"))
_BY_REFERENCES = _ALL.where(people.c.reference_bucket.in_(bindparam("buckets", expanding=True)))
_CONSENTS = select(people.c.id, tables.shelf.c.content).join_from(
    people, tables.shelf, people.c.consent_slot == tables.shelf.c.slot
)
# One step into the index for each person, however long the history is.
_LATEST_ARRIVAL = (
    select(attempts.c.at)
    .where(attempts.c.person == people.c.id, attempts.c.decision == "match", ~attempts.c.disputed)
    .where(attempts.c.source.in_([source.value for source in AT_THE_DESK]))
    .order_by(attempts.c.at.desc())
    .limit(1)
    .correlate(people)
)


def everyone(database: Database) -> list[Person]:
    """In order of ID."""
    return _read(database, _EVERYONE)


def among(database: Database, ids: Collection[int]) -> list[Person]:
    """Those of these IDs who exist, in order of ID, with one query."""
    if len(ids) <= IDS_AT_ONCE:
        return _read(database, _BY_IDS, ids=list(map(int, ids)))
    chosen = set(ids)
    return [person for person in everyone(database) if person.id in chosen]


def lookup(database: Database, person_id: int) -> Person | None:
    """The person with this ID, if there is one."""
    seals.check(database, person_id)
    return next(iter(_read(database, _BY_ID, id=person_id)), None)


def get(database: Database, person_id: int) -> Person:
    """The person with this ID. Raises `GalleryError` if there is none."""
    if person := lookup(database, person_id):
        return person
    raise GalleryError(f"Nobody has the ID {person_id}; they may have been removed.")


def named(database: Database, name: str) -> list[Person]:
    """Everyone of that name, in any case."""
    similar = _read(database, _BY_NAME, bucket=database.cipher.bucket(folded(name)))
    return [person for person in similar if folded(person.name) == folded(name)]


def with_reference(database: Database, reference: str) -> list[Person]:
    """Who has this reference, in any case. Only a gallery of format 1 could give it to several."""
    similar = _read(database, _BY_REFERENCE, bucket=database.cipher.bucket(folded(reference)))
    return [person for person in similar if folded(person.reference) == folded(reference)]


def require_free_reference(database: Database, reference: str, person: Person | None) -> None:
    """Raise `GalleryError` if the reference is someone else's, and new to `person`."""
    if not reference or (person and folded(person.reference) == folded(reference)):
        return
    for other in with_reference(database, reference):
        raise _taken(reference, other)


def meant_by(database: Database, text: str) -> list[Person]:
    """Everyone whose name, reference or ID the text is. `#7` is only an ID."""
    number = spelled_id(text.strip())
    by_id = _read(database, _BY_ID, id=number) if number else []
    return meant_among([*named(database, text), *with_reference(database, text), *by_id], text)


def find(database: Database, text: str) -> Person:
    """The one person that the text can mean. Raises `GalleryError` for none or several."""
    text, found = text.strip(), meant_by(database, text)
    if not found:
        raise GalleryError(f"Nobody has the name or ID {text!r}, nor that reference.")
    if len(found) > 1:
        choices = ", ".join(f"#{person.id} ({person.name})" for person in found)
        raise GalleryError(f"{text!r} could be {len(found)} people; give an ID: {choices}.")
    return found[0]


def without_samples(database: Database, modality: Modality | None) -> set[int]:
    """The IDs of those who have no sample of this modality, or for None no sample at all."""
    own = exists().where(tables.samples.c.person == people.c.id)
    own = own if modality is None else own.where(tables.samples.c.modality == modality.value)
    return {id for (id,) in database.tuples(lengthy(select(people.c.id).where(~own)))}


def last_seen(database: Database, person_id: int | None) -> dict[int, datetime]:
    """The latest undisputed walk-up or check-in by hand, by ID: of one person, or of everyone."""
    chosen = select(people.c.id)
    chosen = chosen if person_id is None else chosen.where(people.c.id == int(person_id))
    if database.is_trusted:
        query = chosen.add_columns(_LATEST_ARRIVAL.scalar_subquery())
        return {id: to_time(at) for id, at in database.tuples(query) if at is not None}
    ids = chosen.with_only_columns(
        _LATEST_ARRIVAL.with_only_columns(attempts.c.id).scalar_subquery()
    ).select_from(people)
    rows = database.tuples(lengthy(select(attempts).where(attempts.c.id.in_(ids))))
    return {row[1]: to_time(unseal_attempt(database, row).at) for row in rows}


def insert(database: Database, person: Person, edited_at: Mapping[str, float]) -> None:
    """Add a person under an ID from `changes`. `edited_at` has a time for each of `EDITABLE`."""
    database.insert(people, {"id": person.id, **_sealed(database, person)})
    database.insert(edits, {"person": person.id, **edited_at})
    seals.add(database, [person.id])
    changes.mark(database, person.id)


def insert_many(database: Database, details: Sequence[Details], given: Consent) -> list[Person]:
    """Add new people who share a consent, in a few statements. Their references must be free."""
    now, ids = time.time(), changes.new_ids(database, len(details))
    new = [
        Person(id, *own, to_time(now), given.expires_at)
        for id, own in zip(ids, details, strict=True)
    ]
    rows = [{"id": person.id, **_buckets(database, person)} for person in new]
    buckets = list({row["reference_bucket"] for row in rows} - {None})
    holders = {folded(p.reference): p for p in _read(database, _BY_REFERENCES, buckets=buckets)}
    for person in new:
        if (
            person.reference
            and (other := holders.setdefault(folded(person.reference), person)) != person
        ):
            raise _taken(person.reference, other)
    record = _consent_record(given)
    own = shelf.append(database, "details", {f"person {p.id}": _record(p) for p in new})
    agreed = shelf.append(database, "consent", {f"consent {id}": record for id in ids})
    slots = zip(rows, own, agreed, strict=True)
    database.insert(people, *(row | {"slot": a, "consent_slot": b} for row, a, b in slots))
    database.insert(edits, *({"person": id, **dict.fromkeys(EDITABLE, now)} for id in ids))
    seals.add(database, ids)
    return new


def edit_times(database: Database, person_id: int) -> dict[str, float]:
    """When each of `EDITABLE` was last edited."""
    [row] = database.select(edits, person=person_id)
    return {field: getattr(row, field) for field in EDITABLE}


def edit(database: Database, person: Person, values: Mapping[str, Any]) -> None:
    """Give fields of `person` new `values`, and record the time for those that differ."""
    # Later than the last edit, even if that came from a desk whose clock runs ahead.
    times = {
        field: max(time.time(), last + 0.001)
        for field, last in edit_times(database, person.id).items()
        if field in values and values[field] != getattr(person, field)
    }
    apply_edits(database, person, values, times)


def apply_edits(
    database: Database, person: Person, values: Mapping[str, Any], times: Mapping[str, float]
) -> bool:
    """Take each of `values` whose time is later than that field's last edit here.

    Returns whether the person now differs.
    """
    own = edit_times(database, person.id)
    later = {field: at for field, at in times.items() if at > own[field]}
    edited = replace(person, **{field: values[field] for field in later})
    if later:
        database.update(edits, {"person": person.id}, **later)
    if edited != person:
        _rewrite(database, edited)
    if later:
        seals.renew(database, person.id)
    return edited != person


def consent(database: Database, person_id: int) -> Consent | None:
    """A person's consent, if they exist and one is recorded."""
    seals.check(database, person_id)
    for row in database.select(people, id=person_id):
        if row.consent_slot:
            return _consent(shelf.get(database, row.consent_slot, f"consent {row.id}"))
    return None


def consents(database: Database) -> dict[int, Consent]:
    """Every recorded consent, by its person's ID."""
    unseal, rows = database.cipher.unseal, database.tuples(lengthy(_CONSENTS))
    return {id: _consent(unseal(sealed, f"consent {id}")) for id, sealed in rows}


def set_consent(database: Database, person: Person, given: Consent) -> None:
    """Replace the consent of `person`, and with it their expiry."""
    record = _consent_record(given)
    shelf.erase(database, [row.consent_slot for row in database.select(people, id=person.id)])
    slot = shelf.put(database, "consent", record, f"consent {person.id}")
    database.update(people, {"id": person.id}, consent_slot=slot)
    if person.expires_at != given.expires_at:
        _rewrite(database, replace(person, expires_at=given.expires_at))
    seals.renew(database, person.id)
    changes.mark(database, person.id)


def delete(database: Database, person_id: int) -> None:
    """Erase a person with all that is theirs, and leave tombstones of them and their samples."""
    [row] = database.select(people, id=person_id)
    tombstones.add(database, _marks(get(database, person_id)))
    samples = database.select(tables.samples, person=person_id)
    templates = database.select(tables.templates, person=person_id)
    shelf.erase(database, [row.consent_slot, *(own.slot for own in [row, *samples, *templates])])
    tombstones.add(database, [changes.uuid_of(database, person_id), *(s.uuid for s in samples)])
    database.delete(people, id=person_id)  # Their rows in other tables go with it.
    changes.mark(database, person_id)


def _taken(reference: str, holder: Person) -> GalleryError:
    return GalleryError(f"{holder.name} (ID {holder.id}) has the reference {reference} already.")


def _marks(person: Person) -> list[bytes]:
    """What keeps a list from adding them again."""
    references = [tombstones.of_reference(person.reference)] if person.reference else []
    return [tombstones.of_name(person.name), *references]


def _consent(record: bytes) -> Consent:
    text, given_at, expires_at, modalities, is_held = _unpack(record)
    covered = frozenset(map(Modality, modalities))
    return Consent(text, to_time(given_at), to_expiry(expires_at), covered, is_held)


def _read(database: Database, query: Executable, **values: object) -> list[Person]:
    unseal = database.cipher.unseal
    rows = database.tuples(query, values)
    records = [unseal(sealed, f"person {id}").rstrip(b"\0") for id, sealed in rows]
    parsed = json.loads(b"[%s]" % b",".join(records))  # Much faster than one by one.
    return [
        Person(row[0], name, reference, notes, to_time(since), to_expiry(until), active)
        for row, (name, reference, notes, since, until, active) in zip(rows, parsed, strict=True)
    ]


def _consent_record(given: Consent) -> bytes:
    return _pack(
        clean_text(given.text, "The consent text"),
        to_seconds(given.given_at),
        to_seconds(given.expires_at),
        sorted(map(Modality, given.modalities)),
        bool(given.held_by_operator),
    )


def _record(person: Person) -> bytes:
    times = map(to_seconds, (person.enrolled_at, person.expires_at))
    return _pack(person.name, person.reference, person.notes, *times, person.active)


def _buckets(database: Database, person: Person) -> dict[str, int | None]:
    bucket = database.cipher.bucket
    return {
        "name_bucket": bucket(folded(person.name)),
        "reference_bucket": bucket(folded(person.reference)) if person.reference else None,
    }


def _sealed(database: Database, person: Person) -> dict[str, int | None]:
    """Put a person's details on the shelf, and return the columns that lead to them."""
    slot = shelf.put(database, "details", _record(person), f"person {person.id}")
    return {"slot": slot, **_buckets(database, person)}


def _rewrite(database: Database, person: Person) -> None:
    shelf.erase(database, [row.slot for row in database.select(people, id=person.id)])
    database.update(people, {"id": person.id}, **_sealed(database, person))
    changes.mark(database, person.id)


def _pack(*values: object) -> bytes:
    return json.dumps(values, ensure_ascii=False, separators=(",", ":")).encode()


def _unpack(record: bytes) -> Any:
    return json.loads(record.rstrip(b"\0"))
