"""The rows that say who is enrolled. Whatever writes needs a transaction around it."""

import time
import zlib

from station.errors import GalleryError
from station.gallery import shelf
from station.gallery.codec import to_expiry, to_seconds, to_time
from station.gallery.database import Database
from station.gallery.names import Details, clean_text, folded, spelled_id
from station.gallery.records import Consent, Person


def select(database: Database, where: str = "true", *values: object) -> list[Person]:
    rows = database.rows(
        f"""SELECT id, content, enrolled_at, expires_at FROM person JOIN shelf USING (slot)
        WHERE {where} ORDER BY id""",
        *values,
    )
    return [
        Person(person_id, *Details.unpack(content), to_time(enrolled_at), to_expiry(expires_at))
        for person_id, content, enrolled_at, expires_at in rows
    ]


def get(database: Database, person_id: int) -> Person:
    for person in select(database, "id = ?", person_id):
        return person
    raise GalleryError(f"Nobody has the ID {person_id}; they may have been removed.")


def named(database: Database, name: str) -> list[Person]:
    similar = select(database, "bucket = ?", _bucket(name))
    return [person for person in similar if folded(person.name) == folded(name)]


def find(database: Database, name_or_id: str) -> Person:
    text = name_or_id.strip()
    found = named(database, text)
    if (number := spelled_id(text)) is not None:
        found += [person for person in select(database, "id = ?", number) if person not in found]
    if not found:
        raise GalleryError(f"Nobody has the name or ID {text!r}.")
    if len(found) > 1:
        choices = ", ".join(f"#{person.id} ({person.name})" for person in found)
        raise GalleryError(f"{text!r} could be {len(found)} people; give an ID: {choices}.")
    return found[0]


def insert(
    database: Database, details: Details, *, uuid: bytes, enrolled_at: float, edited_at: float
) -> int:
    person_id = database.insert(
        "person",
        uuid=uuid,
        slot=shelf.put(database, "details", details.pack()),
        bucket=_bucket(details.name),
        enrolled_at=enrolled_at,
        edited_at=edited_at,
    )
    mark_changed(database, person_id)
    return person_id


def edited_at(database: Database, person_id: int) -> float:
    return float(database.value("SELECT edited_at FROM person WHERE id = ?", person_id))


def edit(database: Database, person_id: int, details: Details, *, at: float | None = None) -> None:
    if at is None:
        # Later than the last edit, even if that came from a desk whose clock runs ahead.
        at = max(time.time(), edited_at(database, person_id) + 0.001)
    database.run(
        "UPDATE person SET slot = ?, bucket = ?, edited_at = ? WHERE id = ?",
        shelf.put(database, "details", details.pack()),
        _bucket(details.name),
        at,
        person_id,
    )
    mark_changed(database, person_id)


def consent(database: Database, person_id: int) -> Consent | None:
    for text, given_at, expires_at in database.rows(
        "SELECT text, given_at, expires_at FROM consent JOIN person ON id = person WHERE id = ?",
        person_id,
    ):
        return Consent(text, to_time(given_at), to_expiry(expires_at))
    return None


def set_consent(database: Database, person_id: int, given: Consent) -> None:
    text = clean_text(given.text, "The consent text")
    database.run(
        "REPLACE INTO consent VALUES (?, ?, ?)", person_id, text, to_seconds(given.given_at)
    )
    database.run(
        "UPDATE person SET expires_at = ? WHERE id = ?", to_seconds(given.expires_at), person_id
    )
    mark_changed(database, person_id)


def adopt_consent(database: Database, person_id: int, other: Consent | None) -> bool:
    """Of two consents by one person, the later holds. Returns whether that is `other`."""
    own = consent(database, person_id)
    if other is None or (own is not None and own.given_at >= other.given_at):
        return False
    set_consent(database, person_id, other)
    return True


def delete(database: Database, person_id: int) -> None:
    """The schema does the rest: it deletes what is theirs, zeroes it, and leaves tombstones."""
    database.run("DELETE FROM person WHERE id = ?", person_id)
    mark_changed(database, person_id)


def mark_changed(database: Database, person_id: int) -> None:
    database.run("REPLACE INTO change (person) VALUES (?)", person_id)


def _bucket(name: str) -> int:
    """Finds a name quickly, yet 12 bits are too few to tell it. An index of names could leak."""
    return zlib.crc32(folded(name).encode(errors="replace")) & 0xFFF
