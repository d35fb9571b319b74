"""Everyone who is enrolled or listed."""

from collections.abc import Iterator
from pathlib import Path

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QAbstractItemView, QStackedWidget, QWidget

from station.app.desk import Desk
from station.app.filters import EXPIRING_DAYS, Filter
from station.core.progress import Progress
from station.media.sheets import SHEET_SUFFIXES
from station.ui.newest import Newest
from station.ui.pages.people.importing import ask_to_import
from station.ui.pages.people.person import PersonCard
from station.ui.pages.people.several import SeveralCard
from station.ui.pages.people.transfer import ask_to_export, ask_to_export_list, ask_to_restore
from station.ui.panels.people_list import PeopleList
from station.ui.session.navigation import Navigation
from station.ui.session.notices import Notices
from station.ui.session.records import Records
from station.ui.tasks import Tasks
from station.ui.theme.colours import Tone
from station.ui.theme.scale import M
from station.ui.widgets.controls import Button, Choice
from station.ui.widgets.dialogs import choose_files, choose_folder, confirm
from station.ui.widgets.layout import Card, Page, add, holder, placed, row
from station.ui.widgets.states import EmptyState, Notice
from station.ui.widgets.text import counted

FILTERS = {
    "Everyone": None,
    "Not enrolled": Filter.NOT_ENROLLED,
    "No voice": Filter.NO_VOICE,
    "No consent": Filter.NO_CONSENT,
    f"Expiring within {EXPIRING_DAYS} days": Filter.EXPIRING,
    "Expired": Filter.EXPIRED,
    "Inactive": Filter.INACTIVE,
    "Duplicate reference": Filter.DUPLICATE_REFERENCE,
}


class PeoplePage(Page):
    """The list on the left, and on the right whoever is selected."""

    def __init__(
        self, desk: Desk, records: Records, navigation: Navigation, notices: Notices, tasks: Tasks
    ) -> None:
        super().__init__("People")
        self._desk, self._records, self._notices = desk, records, notices
        self._navigation, self._tasks = navigation, tasks
        self._passing: Newest[set[int]] = Newest(tasks, self, self._keep)
        self._had_some = False
        self._duplicates = Notice(
            "",
            Tone.WARNING,
            Button("Show them", lambda: self._show_only(Filter.DUPLICATE_REFERENCE), role="link"),
        )
        self._export = Button(
            "Export…", lambda: ask_to_export(self, desk, notices, tasks), icon="export"
        )
        add(
            self.header,
            Button("Import a list…", self._choose_list, icon="file"),
            Button("Import a folder…", self._choose_folder, icon="folder"),
            Button(
                "Restore…",
                lambda: ask_to_restore(self, desk, records, notices, tasks),
                icon="download",
            ),
            self._export,
        )
        if not desk.storage.is_saved:  # Guests are promised that they are never saved.
            self._export.hide()
        self._stack = QStackedWidget()
        add(self.body, self._duplicates, (self._stack, 1))

    def assemble(self) -> Iterator[QWidget]:
        desk, records, notices, tasks = self._desk, self._records, self._notices, self._tasks
        yield placed(self._stack, self._nobody_card())
        sides = row(gap=M)
        self._stack.addWidget(holder(sides))
        yield placed(sides, self._list_card())
        add(sides, (holder(right := row()), 1))
        self.card = PersonCard(desk, records, self._navigation, notices, tasks)
        yield placed(right, self.card)
        self._several = SeveralCard(desk, records, notices, tasks)
        yield placed(right, self._several)
        self.list.selected.connect(self._show_selected)
        records.people_changed.connect(self._refresh)
        QShortcut(QKeySequence.StandardKey.Find, self).activated.connect(self.list.search.setFocus)
        self._refresh()
        self._show_selected()

    def show_expired(self) -> None:
        """List only those whose retention has expired."""
        self._show_only(Filter.EXPIRED)

    def take_files(self, paths: list[Path]) -> None:
        """Import a list, a folder, or a list with a folder. Other files are a person's samples."""
        lists = [path for path in paths if path.suffix.lower() in SHEET_SUFFIXES]
        folders = [path for path in paths if path.is_dir()]
        if len(lists) > 1 or len(folders) > 1:
            self._notices.say("Drop one list, one folder, or one of each.", Tone.INFO)
        elif lists or folders:
            self._import(*lists, *folders)
        elif (person := self.card.person) is None:
            self._notices.say("To enroll someone from files, drop them on Enroll.", Tone.INFO)
        else:
            confirm(
                self,
                f"Add {counted(len(paths), 'file')} to {person.name}?",
                "You are asked about any sample that the station cannot confirm as theirs.",
                verb="Add",
                then=lambda: self.card.add_files(paths),
            )

    def _nobody_card(self) -> Card:
        go = self._navigation.page_requested
        nobody = EmptyState(
            "people",
            "Nobody is enrolled yet",
            "Enroll someone at the camera, or import a staff list or a folder of photos.",
            Button("Enroll someone", lambda: go.emit("Enroll"), role="primary"),
            Button("Import a list…", self._choose_list),
        )
        return Card("", nobody)

    def _list_card(self) -> Card:
        self._only = Choice("Show", FILTERS.items(), self._filter)
        self.list = PeopleList(self._records, below_search=self._only)
        self.list.view.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self._select_all = Button("Select all", self.list.view.selectAll, role="link")
        self._erase = Button("Erase all…", self._ask_to_erase_expired, role="link")
        self._save_list = Button(
            "Export as a list…",
            lambda: ask_to_export_list(
                self, self._desk, self._notices, self._tasks, self.list.shown
            ),
            role="link",
            tip="Those on show, as a CSV file with no samples",
        )
        foot = row(self._select_all, self._erase, None, self._save_list)
        card = Card("", (self.list, 1), foot, margin=M)
        card.setFixedWidth(320)
        return card

    def _choose_list(self) -> None:
        choose_files(
            self,
            "Import a list",
            lambda paths: self._import(paths[0]),
            kind="CSV files and Excel workbooks",
            suffixes=SHEET_SUFFIXES,
            many=False,
        )

    def _choose_folder(self) -> None:
        choose_folder(self, "Import a folder", self._import)

    def _import(self, source: Path, photos: Path | None = None) -> None:
        ask_to_import(self, self._desk, self._records, self._tasks, source, photos=photos)

    def _show_selected(self) -> None:
        chosen, shown = self.list.chosen, len(self.list.shown)
        self.card.show_person(chosen[0] if len(chosen) == 1 else None)
        self._several.show_people(chosen)
        is_expired = self._only.value is Filter.EXPIRED and not self.list.search.text()
        self._erase.setVisible(is_expired and shown > 0)
        self._select_all.setVisible(not is_expired and shown > 1)
        self._save_list.setEnabled(shown > 0)
        roster = self._records.roster
        total, waiting = len(roster.people), len(roster.unenrolled)
        counts = [f"{total - waiting:,} enrolled"] if total else []
        counts += [f"{waiting:,} with no samples"] if waiting else []
        counts += [f"{shown:,} on show"] if shown != total else []
        self.subtitle.setText(" · ".join(counts))

    def _show_only(self, only: Filter | None) -> None:
        self.list.search.clear()
        self._only.select(only)
        self._filter(only)

    def _filter(self, only: Filter | None) -> None:
        self._had_some = False
        self._passing.drop()
        if only is None:
            self.list.keep_only(None)
        self._find_passing()

    def _find_passing(self) -> None:
        if only := self._only.value:
            self._passing.ask(lambda: {person.id for person in self._desk.people.select(only)})

    def _keep(self, ids: set[int]) -> None:
        if self._had_some and not ids:  # The last of them has been seen to.
            self._show_only(None)
        else:
            self._had_some = bool(ids)
            self.list.keep_only(lambda person: person.id in ids)

    def _refresh(self) -> None:
        count, sharing = len(self._records.people), len(self._records.roster.duplicates)
        self._stack.setCurrentIndex(bool(count))
        self._export.setEnabled(bool(count))
        advice = f"{sharing:,} people share a reference. Give each their own, or merge them."
        self._duplicates.say(advice if sharing else "", Tone.WARNING)
        self._find_passing()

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
