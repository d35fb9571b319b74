"""Ask the operator about the samples that the station could not confirm as a person's."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QVBoxLayout, QWidget

from station.app.people import People
from station.core import wording
from station.core.biometrics import Modality, Sample
from station.core.reasons import Code
from station.engine.review import Part, Review
from station.gallery.records import Person, StoredSample
from station.ui.tasks import Tasks
from station.ui.theme.colours import Tone
from station.ui.theme.scale import XL
from station.ui.widgets.dialogs import Dialog
from station.ui.widgets.exhibit import Exhibit
from station.ui.widgets.layout import column, row, scrolling
from station.ui.widgets.states import Notice
from station.ui.widgets.text import counted

WIDTH, TALLEST = 820, 490


class _Side(NamedTuple):
    title: str
    caption: str
    samples: Sequence[Sample | StoredSample]


def settle_doubts(
    parent: QWidget,
    people: People,
    tasks: Tasks,
    review: Review,
    name: str,
    then: Callable[[Review], object],
) -> None:
    """Show each doubtful sample beside what it was compared with, for the operator to tick.

    Args:
        parent: Owns the dialog.
        people: Gives the stored samples to show.
        tasks: Reads them, and plays voices.
        review: Its `doubts` are asked about. If it has none, nothing is shown.
        name: Of the person whom the samples are for.
        then: Given the review with the ticked samples confirmed. Cancel calls nothing.
    """

    def ask(sides: dict[Part, list[_Side]]) -> None:
        ticks = {part: _tick(review, part, name) for part in sides}
        rows = [_doubt(review, part, sides[part], ticks[part], tasks) for part in sides]
        box = column(*rows, None, gap=XL)
        area = scrolling(box)
        area.ensurePolished()
        area.setFixedHeight(min(box.totalHeightForWidth(WIDTH - 3 * XL), TALLEST))

        def answer() -> str | None:
            settled = review.confirm([part for part, tick in ticks.items() if tick.isChecked()])
            if not settled.kept:
                return "Nothing would be stored. Tick what you are sure of, or cancel."
            then(settled)
            return None

        about = (
            f"The station could not confirm {counted(len(ticks), 'sample')}. Tick only what you "
            "are sure of: a wrong sample gives its owner this name. Your word is recorded, and "
            "what you do not tick is left out."
        )
        title = f"Is this {name}?"
        Dialog(parent, title, about, area, verb="Store", answer=answer, width=WIDTH).open()

    if review.doubts:
        tasks.run(lambda progress: _sides(people, review, name), done=ask, owner=parent)
    else:
        then(review)


def _sides(people: People, review: Review, name: str) -> dict[Part, list[_Side]]:
    """For each doubt: the sample, the person's own, and those of anyone else whom it matches."""
    stored: dict[int, list[StoredSample]] = {}

    def on_record(person: Person, part: Part) -> _Side:
        if person.id not in stored:
            stored[person.id] = sorted(people.samples(person), key=lambda one: -one.quality)
        alike = [sample for sample in stored[person.id] if sample.modality is part[1]]
        # With a first voice, say, the face on record still shows whom the operator vouches for.
        return _Side(person.name, f"On record as ID {person.id}", alike or stored[person.id])

    sides = {}
    for part, reason in sorted(review.doubts.items()):
        take, modality = review.takes[part[0]], part[1]
        own = on_record(review.person, part) if review.person else None
        if own is None or not own.samples:
            own = _Side(name, "From the other takes", _of_other_takes(review, part))
        # A first voice has nothing to be compared with, but the face that came with it has.
        faces = take.samples.get(Modality.FACE, ()) if reason.code is Code.FIRST_OF_MODALITY else ()
        sides[part] = [
            _Side(take.name, "New", list(dict.fromkeys([*take.samples[modality], *faces])))
        ]
        if own.samples:
            sides[part].append(own)
        if reason.code is Code.SOMEONE_ELSES:
            sides[part].append(on_record(people.find(int(reason.arguments["id"])), part))
    return sides


def _of_other_takes(review: Review, part: Part) -> list[Sample]:
    """The other takes' samples of the same modality, those that are not in doubt first."""
    index, modality = part
    others = sorted(range(len(review.takes)), key=lambda i: (i, modality) in review.doubts)
    return [s for i in others if i != index for s in review.takes[i].samples.get(modality, ())]


def _tick(review: Review, part: Part, name: str) -> QCheckBox:
    tick = QCheckBox()
    short = tick.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, WIDTH // 2)
    tick.setText(f"I am sure that this is the {part[1]} of {short}".replace("&", "&&"))
    tick.setAccessibleDescription(review.takes[part[0]].name)
    return tick


def _doubt(
    review: Review, part: Part, sides: Sequence[_Side], tick: QCheckBox, tasks: Tasks
) -> QVBoxLayout:
    reason = review.doubts[part]
    tone = Tone.BAD if reason.code is Code.SOMEONE_ELSES else Tone.WARNING
    exhibits = row(*((Exhibit(*side, tasks), 1) for side in sides))
    return column(Notice(wording.sentence(reason), tone), exhibits, tick)
