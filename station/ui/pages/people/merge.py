"""Merge two entries of one person: choose the other entry, compare the two, and confirm."""

from collections.abc import Sequence

from PySide6.QtWidgets import QCheckBox, QWidget

from station.app.desk import Desk
from station.app.merging import Likeness
from station.core.phrases import listed
from station.core.progress import Progress
from station.gallery.records import Person, StoredSample
from station.ui.panels.people_list import byline, choose_person
from station.ui.session.records import Records
from station.ui.tasks import Tasks
from station.ui.theme.colours import Tone
from station.ui.widgets.dialogs import Dialog
from station.ui.widgets.exhibit import Exhibit
from station.ui.widgets.layout import row
from station.ui.widgets.states import Notice

Compared = tuple[Likeness, list[list[StoredSample]]]


def ask_to_merge(parent: QWidget, desk: Desk, records: Records, tasks: Tasks, keep: Person) -> None:
    """Ask which entry to merge into `keep`. Those whose samples match `keep` are listed first."""

    def choose(lookalikes: Sequence[Person]) -> None:
        found = "Those who match them come first." if lookalikes else "Nobody else matches them."
        choose_person(
            parent,
            records,
            "Merge a duplicate",
            f"Choose the other entry of {keep.name}. {found}",
            verb="Compare",
            then=compare,
            keep=lambda other: other.id != keep.id,
            lookalikes=lookalikes,
        )

    def compare(other: Person) -> None:
        def work(progress: Progress) -> Compared:
            samples = [desk.people.samples(person) for person in (keep, other)]
            best_first = [sorted(own, key=lambda sample: -sample.quality) for own in samples]
            return desk.compare(keep, other), best_first

        tasks.run(work, done=lambda found: confirm(other, *found), owner=parent, title="Comparing")

    def confirm(other: Person, likeness: Likeness, samples: list[list[StoredSample]]) -> None:
        sure = QCheckBox("I am sure that both are one person")

        def answer() -> str | None:
            if likeness.unconfirmed and not sure.isChecked():
                return "Tick the box if you are sure, or cancel."
            is_sure = sure.isChecked()
            records.change(
                lambda: desk.merge(keep, other, confirm=is_sure), f"Merged into {keep.name}."
            )
            return None

        sides = [
            (Exhibit(person.name, byline(person), own, tasks), 1)
            for person, own in zip((keep, other), samples, strict=True)
        ]
        Dialog(
            parent,
            f"Merge {other.name} into {keep.name}?",
            f"The samples, notes and history of ID {other.id} become those of ID {keep.id}. "
            "It cannot be undone.",
            row(*sides),
            *_verdicts(likeness),
            *([sure] if likeness.unconfirmed else []),
            verb="Merge",
            answer=answer,
            danger=True,
            width=680,
        ).open()

    tasks.run(lambda progress: desk.lookalikes(keep), done=choose, owner=parent, title="Comparing")


def _verdicts(likeness: Likeness) -> list[Notice]:
    """What each modality says of the two, the gravest first."""
    unsure = [m for m in likeness.unconfirmed if m not in likeness.different]
    same = [m for m in likeness.evidence if m not in likeness.unconfirmed]
    verdicts = (
        (likeness.different, "These are two different people by {}.", Tone.BAD),
        (unsure, "They could not be confirmed as one person by {}.", Tone.WARNING),
        (same, "They match only by {}.", Tone.NEUTRAL)
        if likeness.unconfirmed
        else (same, "They are one person by {}.", Tone.GOOD),
    )
    return [Notice(words.format(listed(some)), tone) for some, words, tone in verdicts if some]
