"""Walk-ups for the pages that receive visitors."""

from station.app import watching
from station.app.desk import Desk
from station.gallery.records import Person
from station.live.source import CaptureSource, DigitStatus
from station.live.walkup import WalkUp
from station.ui.session.records import Records


class WalkUps:
    """Makes walk-ups for one desk and one source of visitors, under the present settings."""

    def __init__(self, desk: Desk, source: CaptureSource, records: Records) -> None:
        self._desk, self._source, self._records = desk, source, records

    @property
    def digit_status(self) -> DigitStatus:
        """Whether visitors must say the digits, and if not, why."""
        return watching.digit_status(self._desk, self._source, self._records.settings)

    @property
    def wants_digits(self) -> bool:
        """Whether a walk-up is to check the digits as soon as it has the model."""
        return watching.wants_digits(self._source, self._records.settings)

    def new(self, claimed: Person | None = None) -> WalkUp:
        """A walk-up that records its decisions. With `claimed`, it verifies that one person."""
        return watching.new_walk_up(self._desk, self._source, self._records.settings, claimed)
