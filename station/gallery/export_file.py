"""The format of an export: a SQLCipher database under a passphrase, never trusted when read."""

import unicodedata
from contextlib import closing
from dataclasses import astuple
from pathlib import Path

from station.core.biometrics import Modality
from station.errors import GalleryError
from station.gallery.codec import decode_sample, to_expiry, to_seconds, to_time
from station.gallery.database import Database, WrongKeyError
from station.gallery.dossier import Dossier, add_attempts, attempts_of
from station.gallery.names import MAX_TEXT, Details, clean_text
from station.gallery.records import Consent
from station.gallery.samples import EncodedSample
from station.gallery.schema import check_format

FORMAT = 1
MAX_FILE_BYTES = 100 * 10**9
MAX_PERSON_BYTES = 10**9
"""Of one person's samples, as stored and also once unpacked."""

_APPLICATION_ID = int.from_bytes(b"STNX")

# A file must have exactly these tables, so any edit here, even of spacing, is a new format.
_TABLES = """
CREATE TABLE person (
    id INTEGER PRIMARY KEY,
    uuid BLOB NOT NULL UNIQUE,
    name TEXT NOT NULL,
    reference TEXT NOT NULL,
    notes TEXT NOT NULL,
    enrolled_at REAL NOT NULL,
    edited_at REAL NOT NULL,
    consent TEXT,
    given_at REAL,
    expires_at REAL
) STRICT;
CREATE TABLE sample (
    person INTEGER NOT NULL REFERENCES person ON DELETE CASCADE,
    uuid BLOB NOT NULL,
    modality TEXT NOT NULL,
    quality REAL NOT NULL,
    take TEXT NOT NULL,
    added_at REAL NOT NULL,
    content BLOB NOT NULL,
    UNIQUE (person, uuid)
) STRICT;
CREATE TABLE attempt (
    person INTEGER REFERENCES person ON DELETE CASCADE,
    uuid BLOB NOT NULL UNIQUE,
    at REAL NOT NULL,
    decision TEXT NOT NULL,
    reason TEXT NOT NULL,
    method TEXT NOT NULL,
    score REAL,
    disputed INTEGER NOT NULL
) STRICT;
CREATE INDEX attempt_by_person ON attempt (person);
CREATE TABLE tombstone (uuid BLOB NOT NULL) STRICT;
CREATE TABLE setting (key TEXT NOT NULL, value TEXT NOT NULL) STRICT;
"""


def _within(limit: int, *columns: str) -> str:
    return " AND ".join(f"coalesce(octet_length({column}), 0) <= {limit}" for column in columns)


def _dated(*columns: str) -> str:
    """From 1970 to the last day of 9999."""
    return " AND ".join(f"coalesce({column}, 0) BETWEEN 0 AND 253402300799" for column in columns)


_UUID = "length(uuid) = 16"
_TEXT_BYTES = 4 * MAX_TEXT
_RULES = {
    "person": [
        _UUID,
        _within(_TEXT_BYTES, "name", "reference", "notes", "consent"),
        _dated("enrolled_at", "edited_at", "given_at", "expires_at"),
        "(consent IS NULL) = (given_at IS NULL)",
    ],
    "sample": [
        _UUID,
        _within(_TEXT_BYTES, "take"),
        _dated("added_at"),
        f"modality IN {tuple(map(str, Modality))}",
        "quality BETWEEN 0 AND 1",
    ],
    "attempt": [_UUID, _within(_TEXT_BYTES, "decision", "reason", "method"), _dated("at")],
    "tombstone": [_UUID],
    "setting": [_within(_TEXT_BYTES, "key", "value")],
}


def create(path: Path, passphrase: str, *, title: str) -> Database:
    file = Database(path, _key(passphrase), title=title)
    try:
        file.script(f"PRAGMA user_version = {FORMAT}; PRAGMA application_id = {_APPLICATION_ID};")
        file.script(f"PRAGMA journal_mode = MEMORY; BEGIN; {_TABLES} COMMIT;")
    except BaseException:
        file.close()
        raise
    return file


def open_checked(path: Path, passphrase: str) -> Database:
    """Open an export whose structure and values are sound. `check_person` does the rest."""
    try:
        size = path.stat().st_size
    except OSError as error:
        raise GalleryError(f"Cannot read {path}: {error.strerror}.") from error
    if not (path.is_file() and size):
        raise GalleryError(f"{path} is not an export: it is empty, or not a file.")
    if size > MAX_FILE_BYTES:
        raise GalleryError(f"{path} is past the limit of {MAX_FILE_BYTES // 10**9} GB for exports.")
    try:
        file = Database(path, _key(passphrase), title=f"The export {path}")
    except WrongKeyError as error:
        raise GalleryError(f"The passphrase is wrong, or {path} is not an export.") from error
    try:
        _check(file)
    except BaseException:
        file.close()
        raise
    return file


def write(file: Database, person_id: int, dossier: Dossier | None) -> None:
    """Replace what the file holds of a person."""
    file.run("DELETE FROM person WHERE id = ?", person_id)
    if dossier is None:
        return
    consent = dossier.consent
    file.insert(
        "person",
        id=person_id,
        uuid=dossier.uuid,
        **dossier.details._asdict(),
        enrolled_at=dossier.enrolled_at,
        edited_at=dossier.edited_at,
        consent=consent and consent.text,
        given_at=consent and to_seconds(consent.given_at),
        expires_at=consent and to_seconds(consent.expires_at),
    )
    for sample in dossier.samples:
        file.run("INSERT INTO sample VALUES (?, ?, ?, ?, ?, ?, ?)", person_id, *astuple(sample))
    add_attempts(file, person_id, dossier.attempts)


def read(file: Database, person_id: int) -> Dossier:
    [row] = file.rows("SELECT * FROM person WHERE id = ?", person_id)
    _, uuid, name, reference, notes, enrolled_at, edited_at, text, given_at, expires_at = row
    consent = None
    if text is not None:
        text = clean_text(text, "The consent text")
        consent = Consent(text, to_time(given_at), to_expiry(expires_at))
    rows = file.rows("SELECT * FROM sample WHERE person = ? ORDER BY rowid", person_id)
    return Dossier(
        uuid,
        Details.clean(name, reference, notes),
        enrolled_at,
        edited_at,
        consent,
        [EncodedSample(key, Modality(modality), *rest) for _, key, modality, *rest in rows],
        attempts_of(file, person_id),
    )


def check_person(file: Database, person_id: int) -> None:
    """Read a person and unpack every sample, so that nothing unusable enters a gallery."""
    try:
        stored = file.value("SELECT total(length(content)) FROM sample WHERE person = ?", person_id)
        _check_size(stored)
        unpacked = 0
        for sample in read(file, person_id).samples:
            unpacked += decode_sample(sample.modality, sample.content).nbytes
            _check_size(unpacked)
    except GalleryError as error:
        raise GalleryError(f"{file.title} has an unusable person, #{person_id}: {error}") from error


def _check_size(size: float) -> None:
    if size > MAX_PERSON_BYTES:
        raise GalleryError(f"Their samples are past the limit of {MAX_PERSON_BYTES:,} bytes.")


def _check(file: Database) -> None:
    if file.value("PRAGMA application_id") != _APPLICATION_ID:
        raise GalleryError(f"{file.title} was not written by Station.")
    check_format(file, FORMAT)
    # Comparing the schema comes first: a view or a trigger would be someone else's code.
    with closing(Database(None, title=file.title)) as model:
        model.script(_TABLES)
        listing = "SELECT name, sql FROM sqlite_schema ORDER BY name"
        if file.rows(listing) != model.rows(listing):
            raise GalleryError(f"{file.title} does not have the tables of an export.")
    if file.value("PRAGMA integrity_check(1)") != "ok":
        raise GalleryError(f"{file.title} is damaged.")
    for table, rules in _RULES.items():
        if file.value(f"SELECT 1 FROM {table} WHERE NOT ({' AND '.join(rules)}) LIMIT 1"):
            raise GalleryError(f"{file.title} holds a {table} record that is out of bounds.")


def _key(passphrase: str) -> str:
    """Composed, since keyboards on different systems send accents differently."""
    if not passphrase.strip():
        raise GalleryError("The passphrase cannot be empty.")
    return unicodedata.normalize("NFC", clean_text(passphrase, "The passphrase"))
