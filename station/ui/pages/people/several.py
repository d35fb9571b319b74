"""What can be done to several people at once."""

from collections.abc import Callable, Sequence

from station.app.desk import Desk
from station.core.phrases import few
from station.core.progress import Progress
from station.gallery.records import Person
from station.ui.session.notices import Notices
from station.ui.session.records import Records
from station.ui.tasks import Tasks
from station.ui.theme.colours import Tone
from station.ui.theme.scale import XL, M
from station.ui.widgets.controls import Button, Glyph
from station.ui.widgets.dialogs import confirm
from station.ui.widgets.layout import Card, add, row
from station.ui.widgets.text import Label, counted

_NAMED = 4
"""How many of the selected people are named."""


class SeveralCard(Card):
    """Takes the place of a person's card while more than one is selected."""

    def __init__(self, desk: Desk, records: Records, notices: Notices, tasks: Tasks) -> None:
        super().__init__(gap=M, margin=XL)
        self._desk, self._records, self._notices, self._tasks = desk, records, notices, tasks
        self._people: Sequence[Person] = ()
        self._title = Label("", "title", centred=True)
        self._names = Label("", "muted", wrap=True, centred=True)
        self._on = Button("Make active", lambda: self._set_active(True))
        self._off = Button("Make inactive", lambda: self._set_active(False))
        consent = Button("Record consent…", self._ask_to_hold_consent)
        remove = Button("Remove…", self._ask_to_remove, icon="trash", role="danger")
        picture = row(None, Glyph("people", Tone.INFO, size=64, disc=True), None)
        buttons = row(None, self._on, self._off, consent, remove, None)
        add(self.body, None, picture, self._title, self._names, M, buttons, None)

    def show_people(self, people: Sequence[Person]) -> None:
        """Show these people, or hide if there are fewer than two."""
        self._people = people
        self.setVisible(len(people) > 1)
        self._title.setText(f"{self._count} selected")
        self._names.setText(few([person.name for person in people[:_NAMED]], len(people)))
        self._on.setVisible(not all(person.active for person in people))
        self._off.setVisible(any(person.active for person in people))

    @property
    def _count(self) -> str:
        return counted(len(self._people), "person", "people")

    def _set_active(self, active: bool) -> None:
        people, change = self._people, self._desk.people.set_active
        news = f"{self._count} are {'active' if active else 'inactive, and are not matched'}."
        self._run(lambda progress: change(people, active, progress=progress), news)

    def _ask_to_hold_consent(self) -> None:
        people, change = self._people, self._desk.people.hold_consent
        days, news = self._records.settings.retention_days, f"Recorded for {self._count}."
        kept = f"for {counted(days, 'day')} from today" if days else "until they are removed"
        confirm(
            self,
            f"Do you hold the consent of these {self._count}?",
            f"Your word takes the place of any consent on record, and they are kept {kept}.",
            verb="I hold it",
            then=lambda: self._run(lambda progress: change(people, progress=progress), news),
        )

    def _ask_to_remove(self) -> None:
        people, erase = self._people, self._desk.people.remove_all
        news = f"{self._count} were erased."
        confirm(
            self,
            f"Remove {self._count}?",
            "This erases their samples, templates and history. It cannot be undone. "
            "To keep the history of people who have left, make them inactive instead.",
            verb="Remove",
            then=lambda: self._run(lambda progress: erase(people, progress=progress), news),
            danger=True,
        )

    def _run(self, work: Callable[[Progress], None], news: str) -> None:
        self._tasks.run(
            work,
            done=lambda _: self._notices.say(news),
            ended=self._records.refresh,
            title="Changing people",
        )
