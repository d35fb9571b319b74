"""Everyone who is enrolled."""

from pathlib import Path

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QCheckBox, QStackedWidget

from station.app.desk import Desk
from station.core.progress import Progress
from station.gallery.records import Person
from station.ui.pages.people.importing import ask_to_import
from station.ui.pages.people.person import PersonCard
from station.ui.pages.people.transfer import ask_to_export, ask_to_restore
from station.ui.panels.people_list import PeopleList
from station.ui.session.navigation import Navigation
from station.ui.session.notices import Notices
from station.ui.session.records import Records
from station.ui.tasks import Tasks
from station.ui.theme.colours import Tone
from station.ui.theme.scale import M
from station.ui.widgets.controls import Button
from station.ui.widgets.dialogs import choose_folder, confirm
from station.ui.widgets.layout import Card, Page, add, holder, row
from station.ui.widgets.states import EmptyState
from station.ui.widgets.text import counted


class PeoplePage(Page):
    def __init__(
        self, desk: Desk, records: Records, navigation: Navigation, notices: Notices, tasks: Tasks
    ) -> None:
        super().__init__("People")
        self._desk, self._records, self._notices = desk, records, notices
        self._tasks = tasks
        self.list, self.card = PeopleList(records), PersonCard(desk, records, notices, tasks)
        self._only_expired = QCheckBox()
        erase = Button("Erase all…", self._ask_to_erase_expired, role="link")
        self._expired = holder(row(self._only_expired, None, erase))
        self._export = Button(
            "Export…", lambda: ask_to_export(self, desk, notices, tasks), icon="export"
        )
        add(
            self.header,
            Button("Import a folder…", self._choose_folder, icon="folder"),
            Button(
                "Restore…",
                lambda: ask_to_restore(self, desk, records, notices, tasks),
                icon="download",
            ),
            self._export,
        )
        left = Card("", (self.list, 1), self._expired, margin=M)
        left.setFixedWidth(320)
        nobody = EmptyState(
            "people",
            "Nobody is enrolled yet",
            "Enroll someone at the camera, or import a folder with one folder for each person.",
            Button(
                "Enroll someone", lambda: navigation.page_requested.emit("Enroll"), role="primary"
            ),
            Button("Import a folder…", self._choose_folder),
        )
        self._stack = QStackedWidget()
        self._stack.addWidget(Card("", nobody))
        self._stack.addWidget(holder(row(left, (holder(row(self.card)), 1), gap=M)))
        add(self.body, (self._stack, 1))
        self.list.selected.connect(self._show_person)
        self._only_expired.toggled.connect(self._filter)
        records.people_changed.connect(self._refresh)
        QShortcut(QKeySequence.StandardKey.Find, self).activated.connect(self.list.search.setFocus)
        self._refresh()
        self._show_person()

    def show_expired(self) -> None:
        self.list.search.clear()
        self._only_expired.setChecked(True)

    def take_files(self, paths: list[Path]) -> None:
        if paths[0].is_dir():
            ask_to_import(self, self._desk, self._records, self._tasks, paths[0])
        elif (person := self.list.person) is None:
            self._notices.say("To enroll someone from files, drop them on Enroll.", Tone.INFO)
        else:
            confirm(
                self,
                f"Add {counted(len(paths), 'file')} to {person.name}?",
                "You are asked about any sample that the station cannot confirm as theirs.",
                verb="Add",
                then=lambda: self.card.add_files(paths),
            )

    def _choose_folder(self) -> None:
        choose_folder(
            self,
            "Import a folder",
            lambda root: ask_to_import(self, self._desk, self._records, self._tasks, root),
        )

    def _show_person(self) -> None:
        self.card.show_person(self.list.person)

    def _filter(self, only_expired: bool) -> None:
        self.list.keep_only(Person.is_expired if only_expired else None)

    def _refresh(self) -> None:
        count, expired = len(self._records.people), self._records.roster.expired
        self.subtitle.setText(f"{count:,} enrolled" if count else "")
        self._stack.setCurrentIndex(bool(count))
        self._export.setEnabled(bool(count))
        self._only_expired.setText(f"Only the {expired:,} expired")
        self._expired.setVisible(bool(expired))
        if not expired:
            self._only_expired.setChecked(False)

    def _ask_to_erase_expired(self) -> None:
        expired = [person for person in self._records.people if person.is_expired()]

        def erase(progress: Progress) -> None:
            self._desk.people.remove_expired(progress=progress)

        confirm(
            self,
            f"Erase {counted(len(expired), 'expired person', 'expired people')}?",
            "This erases their samples, templates and history. It cannot be undone.",
            verb="Erase",
            then=lambda: self._tasks.run(erase, ended=self._records.refresh, title="Erasing"),
            danger=True,
        )
