"""How the records of format 1, in a gallery or an export, become those of format 2."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import permutations
from typing import Any

from station.core.biometrics import Modality
from station.core.reasons import Code, Reason
from station.gallery.attempts import EncodedAttempt, encode_reason
from station.gallery.codec import to_expiry, to_time
from station.gallery.database import Database
from station.gallery.dossier import Dossier
from station.gallery.records import Consent, Person
from station.gallery.samples import EncodedSample

# The fixed sentences that format 1 stored. Any other is kept word for word, as `Code.UNCODED`.
_CODES = {
    "There was nothing to compare.": Code.NOTHING_TO_COMPARE,
    "Nobody is enrolled.": Code.NOBODY_ENROLLED,
    "Nobody enrolled is enough alike.": Code.NOBODY_ALIKE,
    "Not enough like this person.": Code.NOT_ALIKE,
    "The second candidate matches too: one person may be enrolled twice.": Code.ENROLLED_TWICE,
    "The operator says that it is not this person.": Code.DISPUTED,
    "The mouth in view did not move with the speech.": Code.NOT_SPEAKING,
    "The mouth in view did not move.": Code.STILL_MOUTH,
    "The face was out of view.": Code.OUT_OF_VIEW,
    "No face was found.": Code.NO_FACE,
    "No speech was heard.": Code.NO_SPEECH,
}
_REASONS = {sentence: Reason.of(code) for sentence, code in _CODES.items()} | {
    f"The {sure} and the {against} are not the same person's.": Reason.of(
        Code.CONFLICT, sure=sure, against=against
    )
    for sure, against in permutations(Modality, 2)
}


def dossier(old: Database, person_row: Sequence[Any], sample_rows: Sequence[Any]) -> Dossier:
    """One person of `old`, from rows with the columns of an export's `person` and `sample`."""
    id, uuid, name, reference, notes, enrolled_at, edited_at, text, given_at, expiry = person_row
    samples = [EncodedSample(key, Modality(kind), *rest) for _, key, kind, *rest in sample_rows]
    consent = None
    if text is not None:
        # What was declined was not recorded, so only what the person gave counts as agreed.
        given = frozenset(sample.modality for sample in samples)
        consent = Consent(text, to_time(given_at), to_expiry(expiry), given)
    # There was one time for all fields. An empty one counts as never edited, so it wipes nothing.
    fields = {"name": name, "reference": reference, "notes": notes, "active": ""}
    times = {field: edited_at if value else enrolled_at for field, value in fields.items()}
    person = Person(id, name, reference, notes, to_time(enrolled_at), to_expiry(expiry))
    return Dossier(uuid, person, times, consent, samples, attempts(old, id))


def attempts(old: Database, person_id: int | None) -> list[EncodedAttempt]:
    """The attempts that named a person, or for None those that named nobody."""
    rows = old.rows(
        """SELECT uuid, at, decision, reason, method, score, disputed FROM attempt
        WHERE person IS ? ORDER BY rowid""",
        (person_id,),
    )
    return [
        EncodedAttempt(
            uuid=uuid,
            at=at,
            decision=decision,
            method=method,
            score=score,
            source=None,
            desk="",
            live=None,
            digits=None,
            disputed=bool(disputed),
            disputed_at=at if disputed else 0.0,
            corrects=None,
            reason=encode_reason(_reason(sentence)),
        )
        for uuid, at, decision, sentence, method, score, disputed in rows
    ]


def settings(old: Database) -> dict[str, Any]:
    """The settings by name, unchecked. Text that is not the number it should be stays text."""
    values = dict(old.rows("SELECT key, value FROM setting"))
    for name, kind in {"fpir": float, "retention_days": int, "recovery_key_offered": bool}.items():
        with suppress(KeyError, ValueError):
            values[name] = kind(values[name])
    return values | {
        "history_days": 0
    }  # Format 1 kept every attempt, and its operator counts on it.


def _reason(sentence: str) -> Reason | None:
    return _REASONS.get(sentence, Reason.of(Code.UNCODED, message=sentence)) if sentence else None
