"""A person's samples as tiles, to view, play and delete."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from station.core.biometrics import RATE, Modality
from station.gallery.records import StoredSample
from station.iris.sample import acquire_iris
from station.media import speaker
from station.ui.tasks import Tasks
from station.ui.theme.current import colours
from station.ui.theme.icons import draw_icon
from station.ui.theme.scale import CAPTION, CONTROL_RADIUS, XS, M, S
from station.ui.widgets.dialogs import Dialog
from station.ui.widgets.painting import (
    CENTRE,
    Index,
    draw_picture,
    draw_selection,
    draw_sound,
    draw_text,
    fill_rounded,
    to_qimage,
)
from station.ui.widgets.pictures import IrisView, Picture
from station.ui.widgets.text import day, plain_tip

TILE = QSize(100, 120)


class SampleGrid(QListWidget):
    """Activating a tile plays or enlarges its sample."""

    def __init__(self, tasks: Tasks) -> None:
        super().__init__()
        self._tasks = tasks
        self.samples: Sequence[StoredSample] = ()
        self.setAccessibleName("Samples")
        self.setFlow(QListWidget.Flow.LeftToRight)
        self.setWrapping(True)
        self.setUniformItemSizes(True)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setItemDelegate(_Tile(self))
        self.activated.connect(self.open_sample)

    @property
    def sample(self) -> StoredSample | None:
        """The selected sample, if there is one."""
        return self.samples[self.currentRow()] if self.currentRow() >= 0 else None

    def fill(self, samples: Sequence[StoredSample]) -> None:
        """Show these samples, grouped by modality."""
        self.clear()
        self.samples = sorted(samples, key=lambda sample: sample.modality.axis)
        for sample in self.samples:
            item = QListWidgetItem(f"{sample.modality.capitalize()} sample. {_about(sample)}", self)
            item.setToolTip(plain_tip(_about(sample)))
        self.setCurrentRow(0)

    def open_sample(self) -> None:
        """Play a voice, and show anything else large."""
        if (sample := self.sample) is None:
            return
        if sample.modality is Modality.VOICE:
            self._tasks.run(lambda progress: speaker.play(sample.data))
        elif sample.modality is Modality.FACE:
            self._view(sample, Picture("Face sample", to_qimage(sample.data)))
        else:
            self._tasks.run(
                lambda progress: acquire_iris(sample.data),
                done=lambda found: self._view(sample, IrisView(found)),
                owner=self,
            )

    def _view(self, sample: StoredSample, picture: QWidget) -> None:
        picture.setFixedHeight(380)
        title = f"{sample.modality.capitalize()} sample"
        Dialog(self, title, _about(sample), picture, verb="Close", cancel="").open()


def _about(sample: StoredSample) -> str:
    vouched = " It rests on the operator's word: the station could not confirm it."
    about = f"Added {day(sample.added_at)}. Quality {sample.quality:.0%}."
    return about + vouched * sample.confirmed_by_operator


class _Tile(QStyledItemDelegate):
    def __init__(self, grid: SampleGrid) -> None:
        super().__init__(grid)
        self._grid = grid

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return TILE

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        c, sample, box = colours(), self._grid.samples[index.row()], QRectF(option.rect)
        draw_selection(painter, box, option)
        picture = QRectF(box.left() + 6, box.top() + 6, box.width() - M, box.width() - M)
        text = f"{sample.quality:.0%}"
        if sample.modality is Modality.VOICE:
            fill_rounded(painter, picture, c.wash(c.voice), CONTROL_RADIUS)
            draw_sound(painter, picture.adjusted(S, 20, -S, -20), sample.data)
            text += f" · {len(sample.data) / RATE:.1f}s"
        else:
            draw_picture(painter, picture, to_qimage(sample.data), CONTROL_RADIUS)
        if sample.confirmed_by_operator:
            band = QRectF(picture.left(), picture.bottom() - 18, picture.width(), 18)
            fill_rounded(painter, band, c.wash(c.warning), CONTROL_RADIUS)
            draw_text(painter, band, "By operator", c.warning, size=CAPTION, align=CENTRE)
        mark = QRectF(picture.left(), picture.bottom() + 6, 14, 14)
        draw_icon(painter, sample.modality, mark, c.of(sample.modality))
        words = QRectF(mark.right() + XS, mark.top(), picture.width() - M, 14)
        draw_text(painter, words, text, c.muted, size=CAPTION)
