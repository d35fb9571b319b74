"""One side of a comparison that the operator makes by eye and ear."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QFrame, QWidget

from station.core.biometrics import Audio, Modality, Sample
from station.gallery.records import StoredSample
from station.media import speaker
from station.ui.tasks import Tasks
from station.ui.theme.scale import XS, M
from station.ui.widgets.controls import Button
from station.ui.widgets.layout import add, column, row
from station.ui.widgets.painting import draw_sound, smooth_painter, to_qimage
from station.ui.widgets.pictures import Picture, portrait_of
from station.ui.widgets.text import Label

PICTURE_HEIGHT = 132


class Exhibit(QFrame):
    """A title and a caption, over up to two faces, a voice to play and two irises.

    Args:
        title: Whose samples these are, or which take's.
        caption: A line under the title.
        samples: The first of each modality are shown.
        tasks: Plays the voice.
    """

    def __init__(
        self, title: str, caption: str, samples: Sequence[Sample | StoredSample], tasks: Tasks
    ) -> None:
        super().__init__()
        self.setProperty("role", "row")
        self.setAccessibleName(title)
        own = {m: [sample.data for sample in samples if sample.modality is m] for m in Modality}
        names = column(
            Label(title, "strong", elide=True), Label(caption, "caption", elide=True), gap=XS
        )
        box = column(names, margin=M)
        for modality, draw in ((Modality.FACE, portrait_of), (Modality.IRIS, to_qimage)):
            pictures = [Picture(f"{title}: {modality}", draw(data)) for data in own[modality][:2]]
            for picture in pictures:
                picture.setFixedHeight(PICTURE_HEIGHT)
            if pictures:
                add(box, row(*pictures))
        if voices := own[Modality.VOICE]:
            add(box, row((Waveform(voices[0]), 1), play_button(title, voices[0], tasks)))
        if not samples:
            add(box, Label("No samples", "muted"))
        add(box, None)
        self.setLayout(box)


class Waveform(QWidget):
    def __init__(self, audio: Audio) -> None:
        super().__init__()
        self._audio = audio
        self.setFixedHeight(28)
        self.setMinimumWidth(88)

    def paintEvent(self, event: QPaintEvent) -> None:
        with smooth_painter(self) as painter:
            draw_sound(painter, QRectF(self.rect()), self._audio)


def play_button(name: str, audio: Audio, tasks: Tasks) -> Button:
    """A button that plays `audio`, and is called "Play `name`"."""
    return Button(
        "",
        lambda: tasks.run(lambda progress: speaker.play(audio)),
        icon="play",
        role="quiet",
        tip=f"Play {name}",
    )
