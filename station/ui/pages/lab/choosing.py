"""Choosing one probe among many."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QSortFilterProxyModel, QStringListModel, Qt
from PySide6.QtWidgets import QLineEdit, QListView, QWidget

from station.ui.widgets.dialogs import Dialog


def choose_probe(
    parent: QWidget, about: str, names: Sequence[str], then: Callable[[int], object]
) -> None:
    """Offer `names` under the words `about`, and call `then` with the index of the chosen one."""
    search, view = QLineEdit(placeholderText="Search"), QListView(uniformItemSizes=True)
    search.setAccessibleName("Search")
    view.setAccessibleName("Probes")
    view.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
    view.setStyleSheet("QListView::item { padding: 5px; }")
    view.setMinimumHeight(260)
    found = QSortFilterProxyModel(view)
    found.setSourceModel(QStringListModel(list(names), view))
    found.setFilterCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
    view.setModel(found)

    def narrow(words: str) -> None:
        found.setFilterFixedString(words)
        view.setCurrentIndex(found.index(0, 0))

    def answer() -> str | None:
        if not view.currentIndex().isValid():
            return "No probe has that in its name."
        then(found.mapToSource(view.currentIndex()).row())
        return None

    dialog = Dialog(parent, "Choose a probe", about, search, view, verb="Open", answer=answer)
    search.textChanged.connect(narrow)
    view.doubleClicked.connect(dialog.submit)
    narrow("")
    dialog.open()
