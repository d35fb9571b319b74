"""Questions for the operator. None of them stops the event loop, and all show plain text."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QLineEdit, QPlainTextEdit, QWidget

from station.media.kinds import SUFFIXES
from station.ui.theme.scale import XL, XS, M
from station.ui.widgets.controls import Button
from station.ui.widgets.layout import Part, column, field, row
from station.ui.widgets.text import Label


class Dialog(QDialog):
    """A question with one main button. Call `open` to show it.

    Args:
        parent: Any widget of the window that it covers.
        title: Its heading.
        text: An explanation under the heading, or nothing.
        parts: What goes between the text and the buttons.
        verb: The main button's label.
        answer: Called on the main button. A sentence that it returns shows as an error, and
            the dialog stays open.
        danger: The action cannot be undone, so Enter cancels.
        cancel: The other button's label, or nothing for no such button.
        width: In pixels.
    """

    def __init__(
        self,
        parent: QWidget,
        title: str,
        text: str,
        *parts: Part,
        verb: str,
        answer: Callable[[], str | None] = lambda: None,
        danger: bool = False,
        cancel: str = "Cancel",
        width: int = 480,
    ) -> None:
        super().__init__(parent.window())
        self._answer = answer
        self.setWindowTitle("Station")
        self.setAccessibleName(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.error = Label("", "error", wrap=True)
        self.error.hide()
        self.main = Button(verb, self.submit, role="danger" if danger else "primary")
        leave = [Button(cancel, self.reject)] if cancel else []
        self.buttons = row(None, *leave, self.main)
        words = [Label(text, "muted", wrap=True)] if text else []
        heading = Label(title, "title", wrap=True)
        box = column(heading, *words, *parts, self.error, XS, self.buttons, gap=M, margin=XL)
        self.setLayout(box)
        self.setFixedWidth(width)
        # Enter must never erase anything.
        usual = leave[0] if danger else self.main
        usual.setDefault(True)
        usual.setFocus()
        self._fit()

    def submit(self) -> None:
        if complaint := self._answer():
            self.complain(complaint)
        else:
            self.accept()

    def complain(self, sentence: str) -> None:
        self.error.say(sentence)
        self._fit()

    def _fit(self) -> None:
        self.ensurePolished()
        self.resize(self.width(), self.heightForWidth(self.width()))


def confirm(
    parent: QWidget,
    title: str,
    text: str,
    *,
    verb: str,
    then: Callable[[], object],
    danger: bool = False,
) -> None:
    dialog = Dialog(parent, title, text, verb=verb, danger=danger)
    dialog.accepted.connect(then)
    dialog.open()


def report(parent: QWidget, title: str, text: str, notes: Sequence[str]) -> Dialog:
    """Show how a job went, with any number of notes in a box that scrolls."""
    box = QPlainTextEdit("\n".join(notes), readOnly=True, tabChangesFocus=True)
    box.setAccessibleName("Notes")
    box.setFixedHeight(220)
    parts, width = ([box], 640) if notes else ([], 480)
    dialog = Dialog(parent, title, text, *parts, verb="Done", cancel="", width=width)
    dialog.open()
    return dialog


def ask_passphrase(
    parent: QWidget,
    title: str,
    text: str,
    *parts: Part,
    verb: str,
    then: Callable[[str], str | None],
    new: bool = False,
) -> Dialog:
    """Ask for a passphrase, twice if `new`. `then` returns a sentence to refuse it."""
    first, second = (QLineEdit(echoMode=QLineEdit.EchoMode.Password) for _ in range(2))

    def answer() -> str | None:
        first.selectAll()
        if not first.text().strip():
            return "Type a passphrase."
        if new and first.text() != second.text():
            return "The two passphrases differ. Type them again."
        return then(first.text())

    fields = [field("Passphrase", first), *([field("Passphrase again", second)] if new else [])]
    dialog = Dialog(parent, title, text, *fields, *parts, verb=verb, answer=answer)
    first.setFocus()
    dialog.open()
    return dialog


def choose_files(
    parent: QWidget,
    title: str,
    then: Callable[[list[Path]], object],
    *,
    kind: str = "Photos, recordings and videos",
    suffixes: Sequence[str] = SUFFIXES,
    many: bool = True,
) -> None:
    dialog = _file_dialog(parent, title, then)
    dialog.setFileMode(dialog.FileMode.ExistingFiles if many else dialog.FileMode.ExistingFile)
    dialog.setNameFilters([f"{kind} ({' '.join(f'*{s}' for s in suffixes)})", "All files (*)"])
    dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
    dialog.open()


def choose_folder(parent: QWidget, title: str, then: Callable[[Path], object]) -> None:
    dialog = _file_dialog(parent, title, lambda paths: then(paths[0]))
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    dialog.open()


def choose_destination(
    parent: QWidget, title: str, name: str, then: Callable[[Path], object]
) -> None:
    """Ask where to save a file. The dialog itself asks before one is replaced."""
    dialog = _file_dialog(parent, title, lambda paths: then(paths[0]))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(Path(name).suffix)
    dialog.selectFile(name)
    dialog.open()


def _file_dialog(parent: QWidget, title: str, then: Callable[[list[Path]], object]) -> QFileDialog:
    dialog = QFileDialog(parent.window(), title)
    dialog.resize(860, 540)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.accepted.connect(lambda: then([Path(name) for name in dialog.selectedFiles()]))
    return dialog
