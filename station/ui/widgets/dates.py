"""A field for a day, with a calendar."""

from collections.abc import Callable
from datetime import date

from PySide6.QtCore import QDate, Qt
from PySide6.QtGui import QShowEvent, QTextCharFormat
from PySide6.QtWidgets import QDateEdit


class DayField(QDateEdit):
    """It starts at today. `chosen` is called after each change."""

    def __init__(self, name: str, chosen: Callable[[], object]) -> None:
        super().__init__(QDate.currentDate())
        self.setCalendarPopup(True)
        self.setDisplayFormat("d MMM yyyy")
        self.setAccessibleName(name)
        self.setKeyboardTracking(False)
        self.setMinimumDate(QDate(2000, 1, 1))
        self.setFixedWidth(136)
        self.dateChanged.connect(lambda _: chosen())

    def showEvent(self, event: QShowEvent) -> None:
        # Not sooner, since this builds the calendar, which is slow.
        for weekend in (Qt.DayOfWeek.Saturday, Qt.DayOfWeek.Sunday):  # Qt would make them red.
            self.calendarWidget().setWeekdayTextFormat(weekend, QTextCharFormat())
        super().showEvent(event)

    @property
    def day(self) -> date:
        return date(self.date().year(), self.date().month(), self.date().day())
