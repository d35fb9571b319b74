"""A searchable list of people. Only the rows in view are drawn, so it suits any gallery."""

from collections.abc import Callable, Container, Sequence
from itertools import groupby
from typing import Any

from PySide6.QtCore import (
    QAbstractListModel,
    QItemSelection,
    QItemSelectionModel,
    QRectF,
    Qt,
    Signal,
)
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from station.app.filters import searched
from station.gallery.records import Person
from station.ui.session.records import Records
from station.ui.theme.current import colours
from station.ui.theme.icons import icon
from station.ui.theme.scale import CAPTION, XL, M, S
from station.ui.widgets.dialogs import Dialog
from station.ui.widgets.layout import column
from station.ui.widgets.painting import RIGHT, Index, draw_portrait, draw_selection, draw_text
from station.ui.widgets.text import Label, day, plain_tip

ROW = 52


def byline(person: Person) -> str:
    """ID, reference and day of enrollment, which tell two people of one name apart."""
    return " · ".join(filter(None, [f"ID {person.id}", person.reference, day(person.enrolled_at)]))


class PeopleList(QWidget):
    """A search box above the people who pass it. It follows changes to the gallery."""

    selected = Signal()

    def __init__(
        self,
        records: Records,
        keep: Callable[[Person], bool] | None = None,
        lookalikes: Sequence[Person] = (),
        *,
        below_search: QWidget | None = None,
    ) -> None:
        """List those whom `keep` accepts. Any `lookalikes` come first, and are marked.

        `below_search` is a control to show between the search box and the list.
        """
        super().__init__()
        self._places = {person.id: place for place, person in enumerate(lookalikes)}
        self._records = records
        self._keep = keep
        self._is_filling = False
        self.search = QLineEdit(placeholderText="Name, ID, reference or notes")
        self.search.setAccessibleName("Search people")
        self.search.addAction(
            icon("search", colours().muted), QLineEdit.ActionPosition.LeadingPosition
        )
        self._model = _Model(self)
        # A table lays out no rows in advance, where a list view would ask about every one.
        self.view = QTableView(showGrid=False)
        self.view.setTabKeyNavigation(False)
        self.view.setAccessibleName("People")
        self.view.setModel(self._model)
        self.view.setItemDelegate(_Row(records, self._model, self._places))
        self.view.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.view.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.view.horizontalHeader().setStretchLastSection(True)
        self.view.horizontalHeader().hide()
        self.view.verticalHeader().setDefaultSectionSize(ROW)
        self.view.verticalHeader().hide()
        self._nobody = Label("", "muted", centred=True)
        self.view.setLayout(column(XL, self._nobody, None))
        self.setLayout(column(self.search, *([below_search] if below_search else []), self.view))
        self.view.selectionModel().selectionChanged.connect(self._moved)
        self.search.textChanged.connect(self._search)
        records.people_changed.connect(self._follow_people)
        records.portraits.arrived.connect(self.view.viewport().update)
        self._fill()

    @property
    def shown(self) -> Sequence[Person]:
        """Those who pass the search and the filter, in the list's order."""
        return self._model.people

    @property
    def person(self) -> Person | None:
        """The person in the current row, if there is one."""
        index = self.view.currentIndex()
        return self.shown[index.row()] if index.isValid() else None

    @property
    def chosen(self) -> list[Person]:
        """Those who are selected, where the view allows several."""
        selection = self.view.selectionModel().selection()
        spans = sorted((part.top(), part.bottom()) for part in selection.toList())
        return [person for top, bottom in spans for person in self.shown[top : bottom + 1]]

    def keep_only(self, keep: Callable[[Person], bool] | None) -> None:
        """List only those whom `keep` accepts, or for None everyone."""
        self._keep = keep
        self._fill()

    def _search(self) -> None:
        self._fill()

    def _follow_people(self) -> None:
        """The selected person stays, even if they were just renamed out of the search."""
        self._fill(stays=self.person.id if self.person else 0)

    def _fill(self, *, stays: int = 0) -> None:
        current, chosen = self.person, {person.id for person in self.chosen}
        roster = self._records.roster
        people = searched(roster.people, roster.search_keys, self.search.text(), also=stays)
        if self._keep is not None:
            people = list(filter(self._keep, people))
        if places := self._places:
            people = sorted(people, key=lambda person: places.get(person.id, len(places)))
        scrolled = self.view.verticalScrollBar().value()
        self._is_filling = True
        self._model.fill(people)
        self.view.verticalScrollBar().setValue(scrolled)
        rows = [row for row, person in enumerate(people) if person.id in chosen] or [0]
        self._select(
            rows,
            next((r for r in rows if people and current and people[r].id == current.id), rows[0]),
        )
        self._is_filling = False
        advice = "Nobody matches. Try fewer letters." if self.search.text() else "There is nobody."
        self._nobody.say("" if people else advice)
        self.selected.emit()

    def _select(self, rows: Sequence[int], current: int) -> None:
        """Neighbouring rows are given as one range, since Qt is slow with many."""
        selection, index = QItemSelection(), self._model.index
        for _, run in groupby(enumerate(rows), lambda pair: pair[1] - pair[0]):
            together = [row for _, row in run]
            selection.select(index(together[0]), index(together[-1]))
        model, flags = self.view.selectionModel(), QItemSelectionModel.SelectionFlag
        model.setCurrentIndex(index(current), flags.NoUpdate)
        model.select(selection, flags.ClearAndSelect)

    def _moved(self) -> None:
        if not self._is_filling:
            self.selected.emit()


def choose_person(
    parent: QWidget,
    records: Records,
    title: str,
    text: str,
    *,
    verb: str,
    then: Callable[[Person], object],
    keep: Callable[[Person], bool] | None = None,
    lookalikes: Sequence[Person] = (),
) -> None:
    """Ask for one person, and give them to `then`. `PeopleList` explains the last two."""
    people = PeopleList(records, keep, lookalikes)
    people.setFixedHeight(6 * ROW + 40)

    def answer() -> str | None:
        if people.person is None:
            return "Choose a person."
        then(people.person)
        return None

    dialog = Dialog(parent, title, text, people, verb=verb, answer=answer)
    people.view.doubleClicked.connect(dialog.submit)
    people.search.setFocus()
    dialog.open()


class _Model(QAbstractListModel):
    people: Sequence[Person] = ()

    def fill(self, people: Sequence[Person]) -> None:
        self.beginResetModel()
        self.people = people
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.people)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        person = self.people[index.row()]
        if role == Qt.ItemDataRole.ToolTipRole:
            return plain_tip(person.name)
        return person.name if role == Qt.ItemDataRole.DisplayRole else None


class _Row(QStyledItemDelegate):
    def __init__(self, records: Records, model: _Model, lookalikes: Container[int]) -> None:
        super().__init__(model)
        self._lookalikes = lookalikes
        self._records, self._portraits, self._model = records, records.portraits, model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        c, person = colours(), self._model.people[index.row()]
        box = QRectF(option.rect).adjusted(0, 1, 0, -1)
        draw_selection(painter, box, option)
        face = QRectF(box.left() + S, box.center().y() - 18, 36, 36)
        draw_portrait(painter, face, self._portraits.get(person.id))
        words = QRectF(face.right() + M, face.top(), box.width() - 64, 20)
        mark, ink = "Not enrolled" * (person.id in self._records.roster.unenrolled), c.muted
        if not person.active:
            mark = "Inactive"
        elif person.is_expired():
            mark, ink = "Expired", c.warning
        if person.id in self._lookalikes:
            mark, ink = "Matches", c.accent
        if mark:
            draw_text(painter, words, mark, ink, size=CAPTION, bold=True, align=RIGHT)
        draw_text(
            painter,
            words.adjusted(0, 0, -(8 + 6.5 * len(mark)) * bool(mark), 0),
            person.name,
            c.text,
        )
        draw_text(painter, words.translated(0, 17), byline(person), c.muted, size=CAPTION)
