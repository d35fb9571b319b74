"""What a person agrees to, and how long they are kept."""

from collections.abc import Collection
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from station.core.biometrics import EVERY_MODALITY, Modality
from station.errors import EnrollmentError
from station.gallery.names import clean_text
from station.gallery.records import Consent, Person
from station.gallery.settings import Settings
from station.gallery.store import Gallery

USUAL_WORDS = (
    "I agree that this station keeps pictures of my face, recordings of my voice and, if I give "
    "them, pictures of my eyes, only to recognize me here. They stay encrypted on this computer. "
    "I can have them erased at any time by asking the operator."
)
GUEST_WORDS = (
    "I agree that this station keeps pictures and recordings of me, only to let me try "
    "it out. They are never saved, and are gone when guest mode ends, or after a day at most."
)
GUEST_SETTINGS = {"consent_text": GUEST_WORDS, "retention_days": 1}


def consent_words(settings: Settings) -> str:
    """What people are asked to agree to at this gallery."""
    return settings.consent_text.strip() or USUAL_WORDS


def give_consent(
    words: str, retention_days: int, modalities: Collection[Modality] = EVERY_MODALITY
) -> Consent:
    """The consent of a person who agrees now.

    Args:
        words: What they have read or heard.
        retention_days: How long they are matched for. 0 is until they are removed.
        modalities: What they agree to have kept.
    """
    if not words.strip():
        raise EnrollmentError("Write what this person agrees to.")
    return _starting_now(clean_text(words.strip(), "The consent"), retention_days, modalities)


def in_absence(settings: Settings, *, held_by_operator: bool) -> Consent:
    """The record for someone enrolled from files: the gallery's retention, and no words.

    Args:
        settings: The gallery's.
        held_by_operator: Whether the operator says that they have this person's consent.
    """
    return _starting_now("", settings.retention_days, EVERY_MODALITY, held_by_operator)


def renew(gallery: Gallery, person: Person, consent: Consent) -> None:
    """Record a fresh consent. It also covers what is stored already, which it does not erase."""
    with gallery.transaction():
        stored = gallery.sample_counts(person.id).get(person.id, {})
        gallery.renew(person.id, replace(consent, modalities=consent.modalities.union(stored)))


def _starting_now(
    words: str, days: int, modalities: Collection[Modality], held_by_operator: bool = False
) -> Consent:
    now = datetime.now(UTC)
    expiry = now + timedelta(days=days) if days else None
    return Consent(words, now, expiry, frozenset(modalities), held_by_operator)
