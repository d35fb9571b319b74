"""Choosing one take from a corpus."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QSortFilterProxyModel, QStringListModel, Qt
from PySide6.QtWidgets import QLineEdit, QListView, QWidget

from station.media.takes import TakeFiles
from station.ui.widgets.dialogs import Dialog


def choose_take(
    parent: QWidget, takes: Sequence[TakeFiles], then: Callable[[TakeFiles], object]
) -> None:
    search, view = QLineEdit(placeholderText="Search"), QListView(uniformItemSizes=True)
    search.setAccessibleName("Search")
    view.setAccessibleName("Takes")
    view.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
    view.setStyleSheet("QListView::item { padding: 5px; }")
    view.setMinimumHeight(260)
    found = QSortFilterProxyModel(view)
    found.setSourceModel(QStringListModel([take.name for take in takes], view))
    found.setFilterCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
    view.setModel(found)

    def narrow(words: str) -> None:
        found.setFilterFixedString(words)
        view.setCurrentIndex(found.index(0, 0))

    def answer() -> str | None:
        if not view.currentIndex().isValid():
            return "No take has that in its name."
        then(takes[found.mapToSource(view.currentIndex()).row()])
        return None

    about = "It is searched for among the people who are enrolled here."
    dialog = Dialog(parent, "Choose a take", about, search, view, verb="Open", answer=answer)
    search.textChanged.connect(narrow)
    view.doubleClicked.connect(dialog.submit)
    narrow("")
    dialog.open()
