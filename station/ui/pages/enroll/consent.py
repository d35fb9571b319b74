"""The first step: consent, then who this is and what they will give."""

from dataclasses import dataclass
from itertools import islice

from PySide6.QtCore import QStringListModel, Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QCompleter,
    QLineEdit,
    QListView,
    QPlainTextEdit,
    QStyledItemDelegate,
    QWidget,
)

from station.app.consent import consent_words, give_consent
from station.app.enrollment import Enrollment
from station.app.filters import searched
from station.core.biometrics import EVERY_MODALITY, Modality
from station.errors import EnrollmentError, StationError
from station.gallery.names import MAX_NAME, Details, folded
from station.gallery.records import Consent, Person
from station.ui.newest import Newest
from station.ui.panels.people_list import byline, choose_person
from station.ui.session.language import system_language
from station.ui.session.records import Records
from station.ui.tasks import Tasks
from station.ui.theme.colours import Tone
from station.ui.theme.scale import XL, L, M
from station.ui.widgets.controls import Button, Choice
from station.ui.widgets.layout import Card, column, field, holder, row, rule
from station.ui.widgets.modality_ticks import ModalityTicks
from station.ui.widgets.options import retention_options
from station.ui.widgets.states import Notice
from station.ui.widgets.text import Label, counted

_OFFERED = 8
"""The most listed people who are offered while a name is typed."""


@dataclass(frozen=True)
class Applicant:
    """The person who is being enrolled, as the form describes them."""

    details: Details
    consent: Consent
    person: Person | None = None
    """Whom the operator picked from those in the gallery, if anyone."""

    @property
    def live_modalities(self) -> frozenset[Modality]:
        """What the camera and the microphone may take of them."""
        return self.consent.modalities - {Modality.IRIS}


class ConsentForm(QWidget):
    """Where the gallery is only in memory, `is_saved` is False, and no retention is asked for."""

    completed = Signal(object, bool)
    """The `Applicant`, and whether to use the camera and the microphone."""

    def __init__(
        self, enrollment: Enrollment, records: Records, tasks: Tasks, *, is_saved: bool
    ) -> None:
        super().__init__()
        self._enrollment, self._records = enrollment, records
        self._has_files = False
        self._chosen: Person | None = None
        self._offered: dict[str, Person] = {}
        self._namesakes: Newest[list[Person]] = Newest(tasks, self, self._show_namesakes)
        self.text = QPlainTextEdit(tabChangesFocus=True)
        self.text.setFixedHeight(88)
        self.retention = Choice("Keep for")
        self.retention.setMinimumWidth(150)
        self.agreed = QCheckBox("This person has read or heard this, and agrees")
        self.name = QLineEdit(maxLength=MAX_NAME)
        self.reference = QLineEdit(
            maxLength=MAX_NAME, placeholderText="Badge or staff number, if any"
        )
        self._offers = QStringListModel(self)
        self.completer = QCompleter(self._offers, self)
        self.completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self.completer.setWidget(self.name)
        self._popup = QListView()
        self._popup.setProperty("role", "offers")
        self.completer.setPopup(self._popup)
        self.completer.setMaxVisibleItems(_OFFERED)
        self._popup.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._popup.setItemDelegate(QStyledItemDelegate(self))  # Its own ignores style sheets.
        self._listed = Button("", self._ask_who, icon="people", role="link")
        self.modalities, self.taken = ModalityTicks(), Notice()
        self.error, self.waiting = Label("", "error", wrap=True), Notice()
        self.start = Button(
            "Start", lambda: self._submit(is_live=not self._has_files), role="primary"
        )
        self._files = Button(
            "Use files instead…", lambda: self._submit(is_live=False), icon="folder"
        )
        keep_for = holder(row(Label("Keep for", "muted"), self.retention))
        unsaved = Label("Nothing is saved", "strong")
        card = Card(
            "",
            self.waiting,
            field("Consent", self.text, "Settings holds the usual words."),
            row(Label("They give", "muted"), (self.modalities, 1), keep_for, unsaved, gap=L),
            self.agreed,
            rule(),
            row((field("Name", self.name), 3), (field("Reference", self.reference), 2), gap=L),
            self.taken,
            rule(),
            row(self._listed, (self.error, 1), self._files, self.start),
            gap=M,
            margin=XL,
        )
        (unsaved if is_saved else keep_for).hide()
        card.setFixedWidth(740)
        self.setLayout(column(None, row(None, card, None), None, None))
        for line in (self.name, self.reference):
            line.returnPressed.connect(self._enter)
        # What they agreed to is what was on the screen when they did.
        self.text.textChanged.connect(self._withdraw)
        self.retention.activated.connect(self._withdraw)
        self.modalities.widened.connect(self._withdraw)
        self.name.textChanged.connect(self._check_name)
        self.name.textEdited.connect(self._offer)
        self.completer.activated.connect(lambda line: self.choose(self._offered[line]))
        records.people_changed.connect(self._count_listed)
        self.agreed.toggled.connect(self._follow_agreement)
        records.settings_changed.connect(self._follow_settings)
        self.setFocusProxy(self.agreed)
        self.reset()

    def reset(self) -> None:
        """Empty the form for the next person, with the gallery's usual words and retention."""
        self._withdraw()
        self._follow_settings()
        self._count_listed()
        self._chosen = None
        self.name.clear()
        self.reference.clear()
        self.error.clear()
        self.modalities.tick(EVERY_MODALITY)
        self.announce_files(0)

    def choose(self, person: Person) -> None:
        """Fill in someone who is in the gallery, so that the takes are theirs."""
        self._chosen = person
        self.name.setText(person.name)
        self.reference.setText(person.reference)
        self._check_name(person.name)

    def announce_files(self, count: int) -> None:
        """Say that `count` files wait for the consent. They then take the camera's place."""
        self._has_files = bool(count)
        waiting = f"{counted(count, 'file')} will be read once consent is recorded."
        self.waiting.say(waiting if count else "")
        self._files.setHidden(self._has_files)
        self.start.relabel("Continue" if count else "Start")

    def _withdraw(self) -> None:
        self.agreed.setChecked(False)

    def _follow_agreement(self, agreed: bool) -> None:
        self.error.clear()
        if agreed:
            self.name.setFocus()

    def _follow_settings(self) -> None:
        if not self.agreed.isChecked():
            settings = self._records.settings
            self.text.setPlainText(consent_words(settings, system_language()))
            self.retention.offer(retention_options(settings.retention_days))
            self.retention.select(settings.retention_days)

    def _enter(self) -> None:
        """While names are on offer, Enter picks one of them."""
        if not self._popup.isVisible():
            self.start.click()

    def _is_awaited(self, person: Person) -> bool:
        return person.active and person.id in self._records.roster.unenrolled

    def _count_listed(self) -> None:
        count = sum(map(self._is_awaited, self._records.people))
        self._listed.relabel(f"{count:,} still to enroll…")
        self._listed.setVisible(bool(count))

    def _ask_who(self) -> None:
        about = "These people are listed, and have no samples yet."
        choose_person(
            self,
            self._records,
            "Who is this?",
            about,
            verb="Choose",
            then=self.choose,
            keep=self._is_awaited,
        )

    def _offer(self, text: str) -> None:
        roster = self._records.roster
        can_offer = roster.unenrolled and text.strip()
        found = searched(roster.people, roster.search_keys, text) if can_offer else ()
        awaited = islice(filter(self._is_awaited, found), _OFFERED)
        self._offered = {f"{p.name} · {p.reference or f'ID {p.id}'}": p for p in awaited}
        self._offers.setStringList(list(self._offered))
        if self._offered:
            self.completer.complete()
        else:
            self._popup.hide()

    def _check_name(self, name: str) -> None:
        if self._chosen is not None and name != self._chosen.name:
            if self.reference.text() == self._chosen.reference:
                self.reference.clear()
            self._chosen = None
        can_ask = name.strip() and self._records.outage is None
        self._namesakes.ask(lambda: self._enrollment.namesakes(name) if can_ask else [])

    def _show_namesakes(self, people: list[Person]) -> None:
        is_listed = len(people) == 1 and people[0].id in self._records.roster.unenrolled
        if person := self._chosen or (people[0] if is_listed else None):
            self.taken.say(f"The takes go to {person.name}: {byline(person)}.", Tone.INFO)
            return
        who = f"{people[0].name} (ID {people[0].id}) is" if people else ""
        who = f"{len(people):,} people of this name are" if people[1:] else who
        advice = "After the takes, you can add to them or save someone new of the same name."
        self.taken.say(f"{who} enrolled already. {advice}" if people else "", Tone.WARNING)

    def _submit(self, *, is_live: bool) -> None:
        try:
            applicant = self._applicant()
        except StationError as error:
            self.error.setText(str(error))
        else:
            self.completed.emit(applicant, is_live)

    def _applicant(self) -> Applicant:
        consent = give_consent(
            self.text.toPlainText(), self.retention.value, self.modalities.ticked
        )
        if not self.agreed.isChecked():
            raise EnrollmentError("Nobody is enrolled without consent. Tick the box if they agree.")
        if not consent.modalities:
            raise EnrollmentError("Tick at least one of face, voice and iris.")
        details = Details.clean(self.name.text(), self.reference.text(), "")
        holder = self._records.roster.references.get(folded(details.reference))
        if self._chosen and folded(self._chosen.reference) == folded(details.reference):
            holder = None
        if holder and (self._chosen or folded(holder.name) != folded(details.name)):
            raise EnrollmentError(f"{holder.name} (ID {holder.id}) has that reference.")
        return Applicant(details, consent, self._chosen)
