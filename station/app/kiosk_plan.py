"""What the operator chooses when they start a kiosk. It is quick to import."""

from dataclasses import dataclass

GUEST_MINUTES = 30
MOST_MINUTES = 24 * 60


@dataclass(frozen=True)
class KioskPlan:
    """The kind of kiosk, and how it begins."""

    guests: bool = False
    """Whether it runs in guest mode, and visitors may enroll themselves."""
    language: str | None = None
    """A code from `core.languages`, or None for the system's language."""
    minutes: int = GUEST_MINUTES
    """How long after agreeing a guest is erased."""
    check_digits: bool = True
    """Whether guests must say the digits. Any other kiosk obeys its gallery's setting."""
