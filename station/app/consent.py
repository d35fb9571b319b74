"""What a person agrees to, and how long they are kept."""

from collections.abc import Collection
from datetime import UTC, datetime, timedelta

from station.core.biometrics import EVERY_MODALITY, Modality
from station.core.languages import ENGLISH, Language, translatable
from station.errors import EnrollmentError
from station.gallery.names import clean_text
from station.gallery.records import Consent
from station.gallery.settings import Settings

USUAL_WORDS = translatable(
    "I agree that this station keeps pictures of my face, recordings of my voice and, if I give "
    "them, pictures of my eyes, only to recognize me here. They are stored encrypted. "
    "I can have them erased at any time by asking the operator."
)
GUEST_WORDS = translatable(
    "I agree that this station keeps pictures and recordings of me, only to let me try "
    "it out. They are never saved, and are gone when guest mode ends."
)
GUEST_SETTINGS = {"consent_text": GUEST_WORDS, "retention_days": 1}

# At the guest kiosk: what is on the board, and what is on the button.
ADULT_TERMS = translatable(
    "This station keeps your face and voice to recognize you, and may show them and your nickname "
    "on its screens. They are erased after {minutes} min, or sooner if you choose."
)
ADULT_AGREES = translatable("I am 18 or older, and I agree")
CHILD_TERMS = translatable(
    "This station keeps the child's face and voice to recognize them, and may show them and a "
    "nickname on its screens. They are erased after {minutes} min, or sooner if you choose."
)
GUARDIAN_AGREES = translatable("I am the parent or guardian, and I agree")


def consent_words(settings: Settings, language: Language = ENGLISH) -> str:
    """What people are asked to agree to. Only the station's own words are put into `language`."""
    words = settings.consent_text.strip() or USUAL_WORDS
    return language.say(words) if words in (USUAL_WORDS, GUEST_WORDS) else words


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


def guest_consent(language: Language, minutes: int, *, for_child: bool) -> Consent:
    """The consent that is given now at the guest kiosk, in the words that were on its screen.

    Args:
        language: The one on show.
        minutes: How long the guest is kept.
        for_child: Whether a guardian gives it.
    """
    terms, answer = (CHILD_TERMS, GUARDIAN_AGREES) if for_child else (ADULT_TERMS, ADULT_AGREES)
    words = f"{language.say(terms, minutes=minutes)}\n{language.say(answer)}"
    now = datetime.now(UTC)
    covered = frozenset({Modality.FACE, Modality.VOICE})
    return Consent(words, now, now + timedelta(minutes=minutes), covered)


def in_absence(settings: Settings, *, held_by_operator: bool) -> Consent:
    """The record for someone enrolled from files: the gallery's retention, and no words.

    Args:
        settings: The gallery's.
        held_by_operator: Whether the operator says that they have this person's consent.
    """
    return _starting_now("", settings.retention_days, EVERY_MODALITY, held_by_operator)


def as_held(former: Consent | None, expires_at: datetime | None) -> Consent:
    """The operator's word that they hold someone's consent. It is no wider than the `former`."""
    covered = former.modalities if former else EVERY_MODALITY
    return Consent("", datetime.now(UTC), expires_at, frozenset(covered), held_by_operator=True)


def _starting_now(
    words: str, days: int, modalities: Collection[Modality], held_by_operator: bool = False
) -> Consent:
    now = datetime.now(UTC)
    expiry = now + timedelta(days=days) if days else None
    return Consent(words, now, expiry, frozenset(modalities), held_by_operator)
