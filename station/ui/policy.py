"""The operator's rules for one gallery. They are kept in it, and so move with an export."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from station.core.biometrics import Modality
from station.engine.station import Station
from station.gallery.records import Consent

CONSENT = "consent_text"
RETENTION = "retention_days"
USUAL_CONSENT = (
    "I agree that this station keeps pictures of my face, recordings of my voice and, if I give "
    "them, pictures of my eyes, only to recognize me here. They stay encrypted on this computer. "
    "I can have them erased at any time by asking the operator."
)
RETENTIONS = {
    1: "1 day",
    7: "1 week",
    30: "30 days",
    90: "90 days",
    365: "1 year",
    1096: "3 years",
    0: "Until removed",
}


@dataclass(frozen=True)
class Policy:
    consent_text: str
    retention_days: int
    """0 for no limit."""
    fpir: float
    recovery_offered: bool
    check_digits: bool

    @classmethod
    def of(cls, station: Station) -> "Policy":
        settings = station.gallery.settings()
        return cls(
            settings.consent_text.strip() or USUAL_CONSENT,
            settings.retention_days,
            settings.fpir,
            settings.recovery_key_offered,
            settings.check_digits,
        )


def consent_now(
    text: str, retention_days: int, modalities: Iterable[Modality] = Modality
) -> Consent:
    now = datetime.now(UTC)
    expiry = now + timedelta(days=retention_days) if retention_days else None
    return Consent(text, now, expiry, frozenset(modalities))


def retention_options(current: int) -> list[tuple[str, int]]:
    options = RETENTIONS | {current: RETENTIONS.get(current, f"{current} days")}
    return [(text, days) for days, text in options.items()]
