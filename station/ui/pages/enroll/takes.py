"""One row for each take: what it holds, how good it is, and a way to do it again."""

from PySide6.QtWidgets import QFrame, QWidget

from station.core import wording
from station.core.biometrics import Modality
from station.engine.probe import Presentation
from station.iris.picture import annotate
from station.iris.sample import IrisSample
from station.ui.tasks import Tasks
from station.ui.theme.colours import Tone
from station.ui.theme.scale import XS, S
from station.ui.widgets.controls import Button, Glyph
from station.ui.widgets.exhibit import Waveform, play_button
from station.ui.widgets.layout import add, column, row
from station.ui.widgets.pictures import Picture, portrait_of
from station.ui.widgets.text import Label

HEIGHT, THUMB = 64, 48


class TakeRow(QFrame):
    """One take. `redo` is its button to retake or remove it."""

    def __init__(self, tasks: Tasks, take: Presentation, redo: Button) -> None:
        super().__init__()
        self.setProperty("role", "row")
        self.setFixedHeight(HEIGHT)
        box = row(_thumbnail(take), XS, margin=S)
        marks = row(gap=XS)
        for modality, quality in take.qualities.items():
            words = f"{quality.value:.0%} {wording.adjective(quality.flaw)}".strip()
            add(marks, Glyph(modality, modality, size=14), Label(words, "caption"), XS)
        add(marks, (Label(wording.sentence(take.problem), "caption", elide=True), 1))
        add(box, (column(None, Label(take.name, "strong", elide=True), marks, None, gap=XS), 1))
        if voices := take.samples.get(Modality.VOICE):
            add(box, Waveform(voices[0].data), play_button(take.name, voices[0].data, tasks))
        add(box, redo)
        self.setLayout(box)


class AwaitedRow(QFrame):
    """A take that is still to come."""

    def __init__(self, number: int, *, is_next: bool) -> None:
        super().__init__()
        self.setProperty("role", "awaited")
        self.setFixedHeight(HEIGHT)
        mark = Glyph("identify", Tone.INFO if is_next else Tone.NEUTRAL, size=THUMB, disc=True)
        name = Label(f"Take {number}", "strong" if is_next else "muted")
        now = [Label("It starts and ends by itself", "caption")] * is_next
        self.setLayout(row(mark, XS, column(None, name, *now, None, gap=XS), None, margin=S))


def _thumbnail(take: Presentation) -> QWidget:
    if faces := take.samples.get(Modality.FACE):
        image = portrait_of(faces[0].data)
    elif isinstance(iris := next(iter(take.samples.get(Modality.IRIS, ())), None), IrisSample):
        image = portrait_of(annotate(iris))
    elif take.samples:
        return Glyph("voice", Modality.VOICE, size=THUMB, disc=True)
    else:
        return Glyph("warning", Tone.WARNING, size=THUMB, disc=True)
    picture = Picture(take.name, image)
    picture.setFixedSize(THUMB, THUMB)
    return picture
