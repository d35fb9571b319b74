"""A person's name, reference and notes. They are saved as they are typed."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from station.app.desk import Desk
from station.errors import GalleryError
from station.gallery.names import MAX_NAME, Details, folded
from station.gallery.records import Person
from station.ui.session.records import Records
from station.ui.theme.scale import L, M
from station.ui.widgets.layout import column, field, row
from station.ui.widgets.text import Label

PAUSE_MILLISECONDS = 800


class DetailsForm(QWidget):
    """Saves a field when typing pauses, and when the focus or the person changes."""

    def __init__(self, desk: Desk, records: Records) -> None:
        super().__init__()
        self._desk, self._records = desk, records
        self._person: Person | None = None
        self._saved = Details("", "", "")
        self.name = QLineEdit(maxLength=MAX_NAME)
        self.reference = QLineEdit(maxLength=MAX_NAME, placeholderText="Such as a badge number")
        self.notes = QPlainTextEdit(tabChangesFocus=True)
        self.notes.setFixedHeight(56)
        self.error = Label("", "error", wrap=True)
        names = row((field("Name", self.name), 3), (field("Reference", self.reference), 2), gap=L)
        self.setLayout(column(names, field("Notes", self.notes), self.error, gap=M))
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MILLISECONDS)
        self._pause.timeout.connect(self._save)
        for line in (self.name, self.reference):
            line.textEdited.connect(self._typed)
            line.editingFinished.connect(self._save)
        self.notes.textChanged.connect(self._typed)

    def show_person(self, person: Person | None) -> None:
        """Fill the form from `person`, after saving what was typed for the one before."""
        is_same = bool(person and self._person and person.id == self._person.id)
        if is_same and (self._pause.isActive() or self._is_in_use()):
            return  # What is being typed is newer than what the gallery says.
        if self._person is not None and self._person.id in self._records.roster.ids:
            self._save()
        self._person = person
        self._saved = Details.of(person) if person else Details("", "", "")
        self.name.setText(self._saved.name)
        self.name.setCursorPosition(0)
        self.reference.setText(self._saved.reference)
        self.notes.setPlainText(self._saved.notes)
        self._pause.stop()
        self.error.say("")

    def hideEvent(self, event: QHideEvent) -> None:
        self._save()

    def _is_in_use(self) -> bool:
        return any(editor.hasFocus() for editor in (self.name, self.reference, self.notes))

    def _typed(self) -> None:
        self._pause.start()

    def _save(self) -> None:
        self._pause.stop()
        if (person := self._person) is None:
            return
        try:
            typed = Details.clean(self.name.text(), self.reference.text(), self.notes.toPlainText())
        except GalleryError as error:
            self.error.say(f"{error} Nothing was saved.")
            return
        holder = self._records.roster.references.get(folded(typed.reference), person)
        if holder.id != person.id and folded(typed.reference) != folded(self._saved.reference):
            self.error.say(f"{holder.name} (ID {holder.id}) has that reference. It was not saved.")
            typed = typed._replace(reference=self._saved.reference)
        else:
            self.error.say("")
        saved, self._saved = self._saved._asdict(), typed
        # Only what was edited, since another process may have changed the rest.
        if edits := {key: text for key, text in typed._asdict().items() if text != saved[key]}:
            self._records.change(lambda: self._desk.people.edit(person, **edits))
