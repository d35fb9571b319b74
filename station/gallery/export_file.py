"""The format of an export: a SQLCipher database under a passphrase, never trusted when read."""

import json
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from station.core import wording
from station.core.biometrics import Modality
from station.errors import GalleryError
from station.gallery import export_tables, format1
from station.gallery.attempts import EncodedAttempt, decode_reason
from station.gallery.audit import EncodedEntry
from station.gallery.codec import decode_sample, to_expiry, to_seconds, to_time
from station.gallery.dossier import Dossier
from station.gallery.keys import Key
from station.gallery.names import Details, clean_text
from station.gallery.people import EDITABLE
from station.gallery.records import Consent, Person
from station.gallery.samples import EncodedSample
from station.gallery.sqlcipher import SqlCipher, WrongKeyError

FORMAT = 2
MAX_FILE_BYTES = 100 * 10**9
MAX_PERSON_BYTES = 10**9
"""Of one person's samples, as stored and also once unpacked."""

_APPLICATION_ID = int.from_bytes(b"STNX")


class ExportWriter:
    """Writes an export of the present format into the empty file `path`."""

    def __init__(self, path: Path, passphrase: str, *, title: str) -> None:
        self._file = SqlCipher(path, _key(passphrase), title=title)

    def close(self) -> None:
        """Close the file. It is an export only if `finish` came first."""
        self._file.close()

    def start(self) -> None:
        """Make the tables."""
        self._file.script(
            f"""PRAGMA journal_mode = MEMORY; BEGIN; {export_tables.TABLES[FORMAT]}
            PRAGMA user_version = {FORMAT}; PRAGMA application_id = {_APPLICATION_ID};"""
        )

    def remove_person(self, person_id: int) -> None:
        """Take out whatever was written of a person."""
        self._file.run("DELETE FROM person WHERE id = ?", (person_id,))

    def add_person(self, dossier: Dossier) -> None:
        """Write a person with their samples and attempts."""
        person, consent = dossier.person, dossier.consent
        agreed: tuple[object, ...] = (None,) * 5
        if consent:
            times = map(to_seconds, (consent.given_at, consent.expires_at))
            modalities = " ".join(sorted(consent.modalities))
            agreed = (consent.text, *times, modalities, consent.held_by_operator)
        fields = [getattr(person, field) for field in EDITABLE]
        edits = [dossier.edited_at[field] for field in EDITABLE]
        row = (person.id, dossier.uuid, to_seconds(person.enrolled_at), *fields, *edits, *agreed)
        self._insert("person", [row])
        self._insert("sample", [(person.id, *sample) for sample in dossier.samples])
        self.add_attempts(person.id, dossier.attempts)

    def add_attempts(self, person_id: int | None, attempts: Iterable[EncodedAttempt]) -> None:
        """Write attempts. One that a merge has moved meanwhile goes to its new person."""
        self._insert("attempt", [(person_id, *attempt) for attempt in attempts], "REPLACE")

    def add_audit(self, entries: Sequence[EncodedEntry]) -> None:
        """Write the audit log."""
        self._insert("audit", entries)

    def finish(self, tombstones: Iterable[bytes], settings: Mapping[str, Any], last_id: int) -> int:
        """Write what belongs to the whole gallery, and return the number of people."""
        self._insert("tombstone", [(mark,) for mark in tombstones])
        self._insert("setting", [(name, json.dumps(value)) for name, value in settings.items()])
        self._insert("gallery", [(last_id,)])
        self._file.run("COMMIT")
        return int(self._file.value("SELECT count(*) FROM person"))

    def _insert(self, table: str, rows: Sequence[tuple[object, ...]], verb: str = "INSERT") -> None:
        if rows:
            self._file.run(f"{verb} INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)


class ExportReader:
    """Reads an export of any released format, as records of the present one."""

    def __init__(self, file: SqlCipher) -> None:
        self._file = file
        self._is_format1 = _check_structure(file) == 1

    @classmethod
    def open(cls, path: Path, passphrase: str) -> Self:
        """Open an export and check its tables and values. `check_person` does the rest."""
        try:
            size = path.stat().st_size
        except OSError as error:
            raise GalleryError(f"Cannot read {path}: {error.strerror}.") from error
        if not (path.is_file() and size):
            raise GalleryError(f"{path} is not an export: it is empty, or not a file.")
        if size > MAX_FILE_BYTES:
            limit = MAX_FILE_BYTES // 10**9
            raise GalleryError(f"{path} is past the limit of {limit} GB for exports.")
        try:
            file = SqlCipher(path, _key(passphrase), title=f"The export {path}")
        except WrongKeyError as error:
            raise GalleryError(f"The passphrase is wrong, or {path} is not an export.") from error
        with ExitStack() as cleanup:
            cleanup.callback(file.close)
            file.run("BEGIN")  # What is checked is then what is read.
            reader = cls(file)
            reader._check_json()
            cleanup.pop_all()
        return reader

    def close(self) -> None:
        self._file.close()

    def uuids(self) -> dict[int, bytes]:
        """Everyone's UUID, in order of their IDs."""
        return dict(self._file.rows("SELECT id, uuid FROM person ORDER BY id"))

    def last_id(self) -> int:
        """No ID past this one was used in the gallery that was exported."""
        query = "SELECT coalesce(max(last_id), 0) FROM gallery"
        if self._is_format1:  # It was not recorded, but each removed person left a tombstone.
            query = "SELECT (SELECT count(*) FROM person) + (SELECT count(*) FROM tombstone)"
        return int(self._file.value(query))

    def tombstones(self) -> list[bytes]:
        """The marks of what was erased in that gallery."""
        return self._file.column("SELECT * FROM tombstone")

    def audit(self) -> list[EncodedEntry]:
        """The audit log, which format 1 did not have."""
        rows = [] if self._is_format1 else self._file.rows("SELECT * FROM audit ORDER BY rowid")
        return list(map(EncodedEntry._make, rows))

    def settings(self) -> dict[str, Any]:
        """The settings by name. Their values are not checked."""
        if self._is_format1:
            return format1.settings(self._file)
        return {name: json.loads(value) for name, value in self._file.rows("SELECT * FROM setting")}

    def attempts(self, person_id: int | None) -> list[EncodedAttempt]:
        """The attempts that named a person, or for None those that named nobody."""
        if self._is_format1:
            return format1.attempts(self._file, person_id)
        query = "SELECT * FROM attempt WHERE person IS ? ORDER BY rowid"
        return [EncodedAttempt._make(row[1:]) for row in self._file.rows(query, (person_id,))]

    def person(self, person_id: int) -> Dossier:
        """A person's dossier. Raises `GalleryError` for text that a gallery would not accept."""
        [row] = self._file.rows("SELECT * FROM person WHERE id = ?", (person_id,))
        query = "SELECT * FROM sample WHERE person = ? ORDER BY rowid"
        samples = self._file.rows(query, (person_id,))
        if self._is_format1:
            dossier = format1.dossier(self._file, row, samples)
        else:
            dossier = _dossier(row, samples, self.attempts(person_id))
        if dossier.consent:
            clean_text(dossier.consent.text, "The consent text")
        name, reference, notes = Details.clean(*Details.of(dossier.person))
        person = replace(dossier.person, name=name, reference=reference, notes=notes)
        return replace(dossier, person=person)

    def check_person(self, person_id: int) -> None:
        """Read a person and unpack every sample, so that nothing unusable enters a gallery."""
        try:
            query = "SELECT total(length(content)) FROM sample WHERE person = ?"
            _check_size(self._file.value(query, (person_id,)))
            unpacked = 0
            for sample in self.person(person_id).samples:
                unpacked += decode_sample(sample.modality, sample.content).nbytes
                _check_size(unpacked)
        except GalleryError as error:
            title = self._file.title
            raise GalleryError(f"{title} has an unusable person, #{person_id}: {error}") from error

    def _check_json(self) -> None:
        """Settings must parse, and each reason must have what its sentence quotes."""
        query = "SELECT DISTINCT reason FROM attempt"
        try:
            self.settings()
            for reason in [] if self._is_format1 else self._file.column(query):
                wording.clause(decode_reason(reason))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            title = self._file.title
            raise GalleryError(f"{title} holds an unreadable reason or setting.") from error


def _dossier(row: Any, sample_rows: Sequence[Any], attempts: Sequence[EncodedAttempt]) -> Dossier:
    consent = None
    if row.consent is not None:
        modalities = frozenset(m for m in Modality if m in row.modalities.split())
        times = to_time(row.given_at), to_expiry(row.expires_at)
        consent = Consent(row.consent, *times, modalities, bool(row.held_by_operator))
    lifetime = to_time(row.enrolled_at), consent.expires_at if consent else None
    return Dossier(
        row.uuid,
        Person(row.id, row.name, row.reference, row.notes, *lifetime, bool(row.active)),
        {field: getattr(row, f"{field}_edited_at") for field in EDITABLE},
        consent,
        [EncodedSample(uuid, Modality(kind), *rest) for _, uuid, kind, *rest in sample_rows],
        attempts,
    )


def _check_size(size: float) -> None:
    if size > MAX_PERSON_BYTES:
        raise GalleryError(f"Their samples are past the limit of {MAX_PERSON_BYTES:,} bytes.")


def _check_structure(file: SqlCipher) -> int:
    """Check the tables and the bounds of their values, and return the format."""
    if file.value("PRAGMA application_id") != _APPLICATION_ID:
        raise GalleryError(f"{file.title} was not written by Station.")
    found = file.format(FORMAT)
    # Comparing the schema comes first: a view or a trigger would be someone else's code.
    with closing(SqlCipher(None, title=file.title)) as model:
        model.script(export_tables.TABLES.get(found, ""))
        listing = "SELECT name, sql FROM sqlite_schema ORDER BY name"
        if found < 1 or file.rows(listing) != model.rows(listing):
            raise GalleryError(f"{file.title} does not have the tables of an export.")
    if file.value("PRAGMA integrity_check(1)") != "ok":
        raise GalleryError(f"{file.title} is damaged.")
    for table, rules in export_tables.RULES[found].items():
        if file.value(f"SELECT 1 FROM {table} WHERE NOT ({' AND '.join(rules)}) LIMIT 1"):
            raise GalleryError(f"{file.title} holds a {table} record that is out of bounds.")
    return found


def _key(passphrase: str) -> str:
    """Composed, since keyboards on different systems send accents differently."""
    if not passphrase.strip():
        raise GalleryError("The passphrase cannot be empty.")
    with suppress(GalleryError):
        return Key.parse(passphrase).spelled  # A backup's, typed in any case and with any spaces.
    return unicodedata.normalize("NFC", clean_text(passphrase, "The passphrase"))
