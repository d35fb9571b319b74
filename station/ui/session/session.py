"""One open desk, as the parts that pages are built from."""

from PySide6.QtCore import QObject, QTimer

from station.app.backups import CHECK_SECONDS
from station.app.preferences import Preferences
from station.ui.session.attempts import Attempts
from station.ui.session.feed import Feed
from station.ui.session.language import VisitorLanguage
from station.ui.session.launch import Opened
from station.ui.session.navigation import Navigation
from station.ui.session.notices import Notices
from station.ui.session.preferences import PreferencesModel
from station.ui.session.recognizers import Recognizers
from station.ui.session.records import Records
from station.ui.session.results import RecentResults
from station.ui.session.walk_ups import WalkUps
from station.ui.tasks import Task, Tasks


class Session(QObject):
    """Only the shell holds it. A page is given the parts that it uses (see `shell.pages`)."""

    def __init__(self, opened: Opened, preferences: Preferences) -> None:
        super().__init__()
        self._opened, source = opened, opened.source
        self.mode, self.desk = opened.mode, opened.desk
        self.tasks, self.notices = Tasks(self), Notices(self)
        self.navigation, self.results = Navigation(self), RecentResults(self)
        self.preferences = PreferencesModel(preferences, self.notices, are_saved=source.is_real)
        self.recognizers = Recognizers(self.desk.models, self.notices, self.tasks)
        self.records = Records(self.desk, opened.roster, self.recognizers, self.notices, self.tasks)
        self.language = VisitorLanguage(self)
        self.attempts = Attempts(self.desk, self.notices, self.tasks)
        self.feed = Feed(self.recognizers.engine, source, self.preferences, self.tasks)
        self.walk_ups = WalkUps(self.desk, source, self.records)
        backups = QTimer(self, interval=1000 * CHECK_SECONDS)
        backups.timeout.connect(self._back_up)
        backups.start()
        self._backup: Task | None = None
        self.tasks.failed.connect(self.notices.complain)
        self.records.people_removed.connect(self.results.drop)

    def _back_up(self) -> None:
        if self.records.settings.backup_folder and not (self._backup and self._backup.is_running):
            self._backup = self.tasks.run(lambda p: self.desk.backups.make_if_due(progress=p))

    def stop(self) -> None:
        """Cancel all work, and return at once."""
        self.tasks.close()
        self.feed.stop()

    def close(self) -> None:
        """Wait for the work to end, and close the desk. Call it after `stop`, on any thread."""
        self.tasks.wait()
        self.feed.capture.stop()
        self._opened.close()
