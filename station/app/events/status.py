"""How a receiver is doing, for the window and the command line."""

from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from typing import Any, Self

from station.gallery.addresses import Address
from station.gallery.outbox import Delivery


@dataclass(frozen=True)
class Status:
    """A receiver's last delivery or failure. It holds no password and no secret path."""

    place: str
    """The receiver's host and port."""
    tried_at: datetime | None
    """When an event was last sent to it, if ever."""
    failure: str | None
    """Why that failed, if it did."""
    waiting: int
    given_up: int
    """How many events it will never get: refused for good, too old or too many."""

    @classmethod
    def of(cls, address: Address, delivery: Delivery, waiting: int) -> Self:
        at = datetime.fromtimestamp(delivery.tried_at, UTC) if delivery.tried_at else None
        place = f"{address.host}:{address.port}"
        return cls(place, at, delivery.failure or None, waiting, delivery.given_up)

    def describe(self) -> str:
        """In a few short sentences, with the local time."""
        last = "Nothing sent yet."
        if self.tried_at:
            local = self.tried_at.astimezone()
            moment = f"{local.day} {local:%b}, {local:%H:%M:%S}"
            last = f"Failed {moment}. {self.failure}" if self.failure else f"Delivered {moment}."
        counts = {"waiting": self.waiting, "given up": self.given_up}
        return " ".join([last, *(f"{n:,} {what}." for what, n in counts.items() if n)])

    def to_dict(self) -> dict[str, Any]:
        """As `station events --json` prints it."""
        at = self.tried_at.isoformat(timespec="seconds") if self.tried_at else None
        return asdict(self) | {"tried_at": at}
