"""The tables of each export format, and the bounds that their values must keep.

A file must have exactly these tables, so any edit to them, even of spacing, is a new format.
"""

from station.core.biometrics import Modality
from station.gallery.names import MAX_TEXT
from station.gallery.records import Source

_FORMAT_1 = """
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

_FORMAT_2 = """
CREATE TABLE gallery (last_id INTEGER NOT NULL) STRICT;
CREATE TABLE person (
    id INTEGER PRIMARY KEY,
    uuid BLOB NOT NULL UNIQUE,
    enrolled_at REAL NOT NULL,
    name TEXT NOT NULL,
    reference TEXT NOT NULL,
    notes TEXT NOT NULL,
    active INTEGER NOT NULL,
    name_edited_at REAL NOT NULL,
    reference_edited_at REAL NOT NULL,
    notes_edited_at REAL NOT NULL,
    active_edited_at REAL NOT NULL,
    consent TEXT,
    given_at REAL,
    expires_at REAL,
    modalities TEXT,
    held_by_operator INTEGER
) STRICT;
CREATE TABLE sample (
    person INTEGER NOT NULL REFERENCES person ON DELETE CASCADE,
    uuid BLOB NOT NULL,
    modality TEXT NOT NULL,
    quality REAL NOT NULL,
    take TEXT NOT NULL,
    added_at REAL NOT NULL,
    content BLOB NOT NULL,
    confirmed_by_operator INTEGER NOT NULL,
    UNIQUE (person, uuid)
) STRICT;
CREATE TABLE attempt (
    person INTEGER REFERENCES person ON DELETE CASCADE,
    uuid BLOB NOT NULL UNIQUE,
    at REAL NOT NULL,
    decision TEXT NOT NULL,
    method TEXT NOT NULL,
    score REAL,
    source TEXT,
    desk TEXT NOT NULL,
    live INTEGER,
    digits INTEGER,
    disputed INTEGER NOT NULL,
    disputed_at REAL NOT NULL,
    corrects BLOB,
    reason TEXT NOT NULL
) STRICT;
CREATE INDEX attempt_by_person ON attempt (person);
CREATE TABLE audit (
    uuid BLOB NOT NULL UNIQUE,
    at REAL NOT NULL,
    desk TEXT NOT NULL,
    action TEXT NOT NULL,
    person INTEGER,
    other_person INTEGER,
    details TEXT NOT NULL
) STRICT;
CREATE TABLE tombstone (mark BLOB NOT NULL) STRICT;
CREATE TABLE setting (name TEXT NOT NULL, value TEXT NOT NULL) STRICT;
"""

TABLES = {1: _FORMAT_1, 2: _FORMAT_2}


def _each(condition: str, columns: str) -> str:
    """SQL that holds `columns` to `condition`. A null makes it null, which is no violation."""
    return " AND ".join(condition.format(column) for column in columns.split())


_TEXT = f"octet_length({{}}) <= {4 * MAX_TEXT}"
_JSON = f"octet_length({{}}) <= {16 * MAX_TEXT}"  # An escaped character takes up to 12 bytes.
_TIME = "{} BETWEEN 0 AND 253402300799"  # From 1970 to the last day of 9999.
_UUID = "length({}) = 16"
_FLAG = "{} IN (0, 1)"
_MAX_ID = 10**12

_PERSON = [
    f"id BETWEEN 1 AND {_MAX_ID}",
    _each(_UUID, "uuid"),
    _each(_TEXT, "name reference notes consent"),
    _each(_TIME, "enrolled_at given_at expires_at"),
    "(consent IS NULL) = (given_at IS NULL)",
]
_SAMPLE = [
    _each(_UUID, "uuid"),
    _each(_TEXT, "take"),
    _each(_TIME, "added_at"),
    f"modality IN {tuple(map(str, Modality))}",
    "quality BETWEEN 0 AND 1",
]
_ATTEMPT = [_each(_UUID, "uuid"), _each(_TEXT, "decision method"), _each(_TIME, "at")]

RULES = {
    1: {
        "person": [*_PERSON, _each(_TIME, "edited_at"), "(consent NOTNULL OR expires_at ISNULL)"],
        "sample": _SAMPLE,
        "attempt": [*_ATTEMPT, _each(_TEXT, "reason")],
        "tombstone": [_each(_UUID, "uuid")],
        "setting": [_each(_TEXT, "key value")],
    },
    2: {
        "gallery": [f"last_id BETWEEN 0 AND {_MAX_ID}"],
        "person": [
            *_PERSON,
            _each(_TIME, "name_edited_at reference_edited_at notes_edited_at active_edited_at"),
            _each(_TEXT, "modalities"),
            "(consent IS NULL) = (modalities IS NULL)",
        ],
        "sample": [*_SAMPLE, _each(_FLAG, "confirmed_by_operator")],
        "attempt": [
            *_ATTEMPT,
            f"source IN {tuple(map(str, Source))}",
            _each(_TEXT, "desk"),
            _each(_FLAG, "live digits disputed"),
            _each(_TIME, "disputed_at"),
            _each(_UUID, "corrects"),
            _each(_JSON, "reason"),
        ],
        "audit": [
            _each(_UUID, "uuid"),
            _each(_TIME, "at"),
            _each(_TEXT, "desk action details"),
            _each(f"{{}} BETWEEN 1 AND {_MAX_ID}", "person other_person"),
            "json_valid(details) AND json_type(details) = 'array'",
            "NOT EXISTS (SELECT 1 FROM json_each(details) WHERE type != 'text')",
        ],
        "tombstone": [_each(_UUID, "mark")],
        "setting": [_each(_JSON, "name value")],
    },
}
"""By format and table, the conditions that every row must meet."""
