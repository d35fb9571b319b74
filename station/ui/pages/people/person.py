"""One person: their details, retention and samples, and all that can be done to them."""

from datetime import datetime
from pathlib import Path

from PySide6.QtGui import QShowEvent

from station.app.desk import Desk
from station.app.enrollment import require_current
from station.core import wording
from station.core.biometrics import Modality
from station.core.progress import Progress
from station.engine.review import Review
from station.gallery.records import Consent, Person, StoredSample
from station.ui.pages.people.consent import ask_to_renew, describe
from station.ui.pages.people.details import DetailsForm
from station.ui.pages.people.merge import ask_to_merge
from station.ui.pages.people.samples import SampleGrid
from station.ui.panels.doubts import settle_doubts
from station.ui.session.navigation import Navigation
from station.ui.session.notices import Notices
from station.ui.session.records import Records
from station.ui.tasks import Tasks
from station.ui.theme.colours import Tone
from station.ui.theme.scale import XL, XS, M
from station.ui.widgets.controls import Button
from station.ui.widgets.dialogs import choose_files, confirm
from station.ui.widgets.layout import Card, add, column, row, rule
from station.ui.widgets.pictures import Portrait
from station.ui.widgets.states import Notice
from station.ui.widgets.text import Label, counted, day


class PersonCard(Card):
    """The right side of the People page, while one person is selected."""

    def __init__(
        self, desk: Desk, records: Records, navigation: Navigation, notices: Notices, tasks: Tasks
    ) -> None:
        super().__init__(gap=M, margin=XL)
        self._desk, self._records, self._notices = desk, records, notices
        self._tasks = tasks
        self._people = desk.people
        self.person: Person | None = None
        self._agreed: Consent | None = None
        self._portrait = Portrait(64)
        self._name, self._about = Label("", "title", elide=True), Label("", "muted", elide=True)
        self.expiry = Notice()
        self._consent = Label("", "muted", elide=True)
        self.form, self.grid = DetailsForm(desk, records), SampleGrid(tasks)
        self._counts = Label("", "muted", elide=True)
        self._open = Button("View", self.grid.open_sample, icon="play", role="quiet")
        self._delete = Button("Delete", self._ask_to_delete, icon="trash", role="quiet")
        self._merge = Button("Merge…", self._ask_to_merge, icon="merge")
        heading = row(
            self._portrait,
            XS,
            (column(None, self._name, self._about, None, gap=XS), 1),
            self._merge,
            Button("Remove…", self._ask_to_remove, icon="trash", role="danger"),
        )
        more = Button(
            "Add files…",
            lambda: choose_files(self, "Add samples", self.add_files),
            icon="plus",
            role="quiet",
            tip="Photos, recordings, videos, and iris images with .iris. in their names",
        )
        self._capture = Button(
            "Capture…",
            lambda: navigation.capture_requested.emit(self.person),
            icon="camera",
            role="quiet",
            tip="Take new samples with the camera and the microphone",
        )
        self._activate = Button("", self._toggle_active, role="link")
        self._seen = Label("", "muted", elide=True)
        self._renew = Button(
            "Renew…", self._ask_to_renew, role="link", tip="Record a fresh consent"
        )
        consent = column(
            row((self._consent, 1), self._renew), row((self._seen, 1), self._activate), gap=0
        )
        tools = row(
            Label("Samples", "heading"),
            (self._counts, 1),
            self._open,
            self._delete,
            more,
            self._capture,
        )
        add(self.body, heading, self.expiry, self.form, consent, rule(), tools, (self.grid, 1))
        self.grid.currentRowChanged.connect(self._follow_sample)
        records.portraits.arrived.connect(self._show_portrait)
        records.outage_changed.connect(self._read_again)

    def show_person(self, person: Person | None) -> None:
        """Show `person`, and start to read their samples and consent. None hides the card."""
        if person is None or self.person is None or person.id != self.person.id:
            self._fill([], None)
            self._consent.clear()  # Until it has been read.
            self._seen.clear()
            self._renew.setEnabled(False)
        self.person = person
        self.form.show_person(person)
        self._show_portrait()
        self.setVisible(person is not None)
        if person is None:
            return
        self._name.setText(person.name)
        self._merge.setEnabled(len(self._records.people) > 1)
        until = day(person.expires_at) if person.expires_at else "removed"
        is_enrolled = person.id not in self._records.roster.unenrolled
        since = f"{'enrolled' if is_enrolled else 'listed'} {day(person.enrolled_at)}"
        self._about.setText(f"ID {person.id} · {since} · kept until {until}")
        self._activate.relabel("Make inactive" if person.active else "Make active")
        expired = f"Retention ended on {until}, so this person is not matched. Renew or remove."
        if person.is_expired():
            self.expiry.say(expired, Tone.WARNING)
        elif not person.active:
            self.expiry.say("Inactive, so not matched. Their history is kept.", Tone.NEUTRAL)
        else:
            self.expiry.say("" if is_enrolled else "No samples yet. Capture them, or add files.")
        self._read_last_seen()
        self._tasks.run(
            lambda progress: (self._people.samples(person), self._people.consent(person)),
            done=lambda found: self._fill(*found) if self.person is person else None,
            failed=lambda sentence: self._records.refresh(),
            owner=self,
        )

    def showEvent(self, event: QShowEvent) -> None:
        self._read_last_seen()  # They may have arrived while another page was open.

    def add_files(self, paths: list[Path]) -> None:
        """Add samples to the person on show. The operator is asked about any that are in doubt."""
        if (person := self.person) is None:
            return

        def check(progress: Progress) -> Review:
            require_current(person)  # Before the operator is asked about any doubt.
            steps = self._desk.enrollment(progress)
            return steps.review(steps.acquire(paths, progress=progress), person=person)

        def settle(review: Review) -> None:
            settle_doubts(self, self._people, self._tasks, review, person.name, self._store)

        def ask(review: Review) -> None:
            if (other := review.lookalike) is None:
                settle(review)
                return
            confirm(
                self,
                f"This matches {other.name} (ID {other.id})",
                f"They are enrolled already. Store these samples only if they are {person.name}'s.",
                verb="Store",
                then=lambda: settle(review),
                danger=True,
            )

        self._tasks.run(check, done=ask, owner=self, title="Adding samples")

    def _store(self, review: Review) -> None:
        def store(progress: Progress) -> int:
            return self._desk.enrollment().save_addition(review).added if review.kept else 0

        def report(count: int) -> None:
            faults = [f"{name}: {wording.clause(why)}." for name, why in review.skipped]
            added = f"Added {counted(count, 'sample')}." if count else "Nothing new was added."
            self._notices.say(" ".join([added, *faults[:3]]), Tone.WARNING if faults else Tone.GOOD)

        self._tasks.run(store, done=report, ended=self._records.refresh)

    def _fill(self, samples: list[StoredSample], consent: Consent | None) -> None:
        self.grid.fill(samples)
        counts = [f"{n} {m}" for m in Modality if (n := sum(s.modality is m for s in samples))]
        if vouched := sum(sample.confirmed_by_operator for sample in samples):
            counts.append(f"{vouched} on the operator's word")
        self._counts.setText(" · ".join(counts))
        self._agreed = consent
        self._consent.setText(describe(consent))
        self._renew.setEnabled(True)
        self._follow_sample()

    def _read_again(self) -> None:
        """Samples and consent could not be read while the server was out of reach."""
        if self._records.outage is None:
            self.show_person(self.person)

    def _read_last_seen(self) -> None:
        def show(at: datetime | None) -> None:
            if self.person is person:
                seen = f"Last seen on {day(at)} at {at.astimezone():%H:%M}." if at else ""
                self._seen.setText(seen or "Not seen at the desk yet.")

        if (person := self.person) is not None:
            self._tasks.run(
                lambda progress: self._people.last_seen(person),
                done=show,
                failed=lambda sentence: self._records.refresh(),
                owner=self,
            )

    def _toggle_active(self) -> None:
        if (person := self.person) is not None:
            self._records.change(lambda: self._people.edit(person, active=not person.active))

    def _show_portrait(self) -> None:
        self._portrait.set_image(
            self._records.portraits.get(self.person.id) if self.person else None
        )

    def _follow_sample(self) -> None:
        sample = self.grid.sample
        self._open.relabel("Play" if sample and sample.modality is Modality.VOICE else "View")
        self._open.setEnabled(sample is not None)
        self._delete.setEnabled(sample is not None)

    def _ask_to_delete(self) -> None:
        if (sample := self.grid.sample) is not None:
            confirm(
                self,
                f"Delete this {sample.modality} sample?",
                "The person is then recognized by their other samples. This cannot be undone.",
                verb="Delete",
                then=lambda: self._records.change(lambda: self._people.delete_sample(sample)),
                danger=True,
            )

    def _ask_to_remove(self) -> None:
        if (person := self.person) is not None:
            confirm(
                self,
                f"Remove {person.name}?",
                f"This erases the samples, templates and history of ID {person.id}. "
                "It cannot be undone.",
                verb="Remove",
                then=lambda: self._records.change(
                    lambda: self._people.remove(person), f"{person.name} was erased."
                ),
                danger=True,
            )

    def _ask_to_merge(self) -> None:
        if self.person is not None:
            ask_to_merge(self, self._desk, self._records, self._tasks, self.person)

    def _ask_to_renew(self) -> None:
        if self.person is not None:
            stored = {sample.modality for sample in self.grid.samples}
            ask_to_renew(self, self._desk, self._records, self.person, self._agreed, stored)
