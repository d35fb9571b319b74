"""This computer's preferences, with a signal for when they change."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from station.app.logs import explain
from station.app.preferences import Preferences
from station.errors import StationError
from station.ui.session.notices import Notices
from station.ui.theme.current import theme


class PreferencesModel(QObject):
    """Changes are saved at once if `are_saved`, and otherwise last as long as the session."""

    changed = Signal()

    def __init__(self, current: Preferences, notices: Notices, *, are_saved: bool) -> None:
        super().__init__(notices)
        self.current, self.are_saved = current, are_saved
        self._notices = notices

    def change(self, **changes: str) -> None:
        """Change preferences by name, as in `change(theme="dark")`."""
        self.current = replace(self.current, **changes)
        theme().choose(self.current.theme)
        self.changed.emit()
        if self.are_saved:
            try:
                self.current.save()
            except (StationError, OSError) as error:
                self._notices.complain(explain(error))
