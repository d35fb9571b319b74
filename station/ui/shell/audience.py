"""Opens and closes the audience view, which stays on its screen from one session to the next."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QAbstractButton, QWidget

if TYPE_CHECKING:
    from station.ui.pages.audience.window import AudienceWindow
    from station.ui.session.session import Session


class AudienceSwitch(QObject):
    """The audience view is open beside `window` while `button` is checked.

    Nothing of it is loaded before then.
    """

    def __init__(self, window: QWidget, button: QAbstractButton) -> None:
        super().__init__(window)
        self._beside, self._button = window, button
        self._session: Session | None = None
        self.view: AudienceWindow | None = None
        button.toggled.connect(self._switch)

    def follow(self, session: "Session | None") -> None:
        """Show the visitors of `session` from now on, or with None, nothing."""
        self._session = session
        if self.view is not None:
            self.view.leave()
        self._switch()

    def close(self) -> None:
        """Close the view, if it is open."""
        self._button.setChecked(False)

    def _switch(self) -> None:
        if not self._button.isChecked():
            if (view := self.view) is not None:
                self.view = None
                view.leave()
                view.hide()
                view.deleteLater()
        elif (s := self._session) is not None:
            from station.ui.pages.audience.window import AudienceWindow

            if self.view is None:
                self.view = AudienceWindow(self._beside)
                self.view.closed.connect(self.close)
                self.view.place()
            self.view.follow(
                s.mode, s.feed, s.recognizers, s.records.portraits, s.language, s.tasks
            )
