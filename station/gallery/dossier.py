"""All that one gallery knows of a person, and how another gallery takes it in."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from station.gallery import people, samples
from station.gallery.database import Database, Row
from station.gallery.names import Details
from station.gallery.records import Consent
from station.gallery.samples import EncodedSample

Outcome = Literal["added", "updated", "unchanged", "skipped"]

ATTEMPT_COLUMNS = "uuid, at, decision, reason, method, score, disputed"


@dataclass(frozen=True)
class Dossier:
    uuid: bytes
    details: Details
    enrolled_at: float
    edited_at: float
    consent: Consent | None
    samples: Sequence[EncodedSample]
    attempts: Sequence[Row]
    """Rows of `ATTEMPT_COLUMNS`."""


def gather(database: Database, person_id: int) -> Dossier | None:
    """None for a person who has been removed."""
    with database.transaction(write=False):
        sql = "SELECT uuid, enrolled_at, edited_at FROM person WHERE id = ?"
        for uuid, enrolled_at, edited_at in database.rows(sql, person_id):
            return Dossier(
                uuid,
                Details.of(people.get(database, person_id)),
                enrolled_at,
                edited_at,
                people.consent(database, person_id),
                list(samples.encoded(database, person_id).values()),
                attempts_of(database, person_id),
            )
    return None


def absorb(database: Database, dossier: Dossier, *, bring_back_removed: bool) -> Outcome:
    """Within a transaction: add what is new, and of two edits or consents keep the later."""

    def is_barred(uuid: bytes) -> bool:
        buried = database.value("SELECT 1 FROM tombstone WHERE uuid = ?", uuid)
        return bool(buried) and not bring_back_removed

    known = database.value("SELECT id FROM person WHERE uuid = ?", dossier.uuid)
    held = samples.uuids(database, known) if known else set()
    fresh = [s for s in dossier.samples if s.uuid not in held and not is_barred(s.uuid)]
    if not known and (is_barred(dossier.uuid) or (dossier.samples and not fresh)):
        return "skipped"
    person_id = known or people.insert(
        database,
        dossier.details,
        uuid=dossier.uuid,
        enrolled_at=dossier.enrolled_at,
        edited_at=dossier.edited_at,
    )
    is_edited = dossier.edited_at > people.edited_at(database, person_id)
    if is_edited:
        people.edit(database, person_id, dossier.details, at=dossier.edited_at)
    is_renewed = people.adopt_consent(database, person_id, dossier.consent)
    samples.add(database, person_id, fresh)
    add_attempts(database, person_id, dossier.attempts)
    if not known:
        return "added"
    return "updated" if fresh or is_edited or is_renewed else "unchanged"


def attempts_of(database: Database, person_id: int | None) -> list[Row]:
    """From a gallery or an export. None stands for the attempts that named nobody."""
    return database.rows(f"SELECT {ATTEMPT_COLUMNS} FROM attempt WHERE person IS ?", person_id)


def add_attempts(database: Database, person_id: int | None, attempts: Sequence[Row]) -> None:
    """To a gallery or an export. An attempt that either side disputes is disputed."""
    for attempt in attempts:
        database.run(
            f"""INSERT INTO attempt (person, {ATTEMPT_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)
            ON CONFLICT (uuid) DO UPDATE SET disputed = 1 WHERE excluded.disputed > disputed""",
            person_id,
            *attempt,
        )
