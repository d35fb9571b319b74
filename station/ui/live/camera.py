"""The picture, with the face box, both eyes, one hint and the prompt."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from station.biometrics import Image
from station.face.geometry import Face
from station.ui.theme.colours import DARK, faded
from station.ui.theme.current import colours
from station.ui.theme.scale import BODY, DISPLAY, HEADING, RADIUS, XL, L, M, S, font
from station.ui.widgets.painting import CENTRE, draw_text, fill_rounded, smooth_painter, to_qimage

_SHADE = faded(DARK.window, 0.78)
"""What is drawn over a picture has the dark colours under either theme."""


@dataclass(frozen=True)
class Words:
    hint: str = ""
    prompt: str = ""
    digits: str = ""


class CameraView(QWidget):
    """A live picture fills the widget. People expect to see themselves mirrored."""

    def __init__(self, *, is_live: bool = True, is_mirrored: bool = False) -> None:
        super().__init__()
        self.words = Words()
        self._is_live, self._is_mirrored = is_live, is_mirrored
        self._frame: Image | None = None
        self._image = QImage()
        self._face: Face | None = None
        self._others: tuple[Face, ...] = ()
        self.setAccessibleName("Camera" if is_live else "Picture")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(240, 140)

    def show_frame(
        self, frame: Image | None, face: Face | None = None, others: tuple[Face, ...] = ()
    ) -> None:
        if frame is not self._frame:
            self._frame, self._face, self._others = frame, face, others
            self._image = QImage() if frame is None else to_qimage(frame)
            self.update()

    def say(self, words: Words) -> None:
        if words != self.words:
            self.words = words
            self.setAccessibleDescription(f"{words.hint} {words.prompt} {' '.join(words.digits)}")
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        box = QRectF(self.rect())
        with smooth_painter(self) as painter:
            if self._image.isNull() or not self._is_live:
                painter.fillRect(box, QColor(DARK.sunken))
            if not self._image.isNull():
                self._draw_picture(painter, box)
            if self.words.hint:
                self._draw_hint(painter, box)
            if self.words.prompt:
                self._draw_prompt(painter, box)
            self._round_corners(painter, box)

    def _draw_picture(self, painter: QPainter, box: QRectF) -> None:
        size = QSizeF(self._image.size())
        scales = box.width() / size.width(), box.height() / size.height()
        scale = max(scales) if self._is_live else min(scales)
        painter.save()
        painter.translate(box.center())
        painter.scale(-scale if self._is_mirrored else scale, scale)
        painter.translate(-size.width() / 2, -size.height() / 2)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.drawImage(0, 0, self._image)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for other in self._others:
            _stroke(painter, _corners(other), faded(DARK.text, 0.7), 1.5 / scale)
        if (face := self._face) is not None:
            marks = _corners(face)
            _stroke(painter, marks, QColor(DARK.face), 3 / scale)
            eyes = QPainterPath()
            for x, y in face.eyes.tolist():
                eyes.addEllipse(QPointF(x, y), face.width / 11, face.width / 11)
            _stroke(painter, eyes, QColor(DARK.face), 1.5 / scale)
        painter.restore()

    def _draw_hint(self, painter: QPainter, box: QRectF) -> None:
        pill = QRectF(0, M, _fitting(self.words.hint, BODY, box), 30)
        pill.moveLeft(box.center().x() - pill.width() / 2)
        fill_rounded(painter, pill, _SHADE, 15)
        draw_text(painter, _inner(pill), self.words.hint, DARK.warning, bold=True, align=CENTRE)

    def _draw_prompt(self, painter: QPainter, box: QRectF) -> None:
        prompt, digits = self.words.prompt, self.words.digits
        step = 42
        reach = step * len(digits)
        panel = QRectF(0, 0, _fitting(prompt, HEADING, box) + reach, 60 if digits else 38)
        panel.moveCenter(QPointF(box.center().x(), box.bottom() - M - panel.height() / 2))
        fill_rounded(painter, panel, _SHADE, RADIUS)
        words = _inner(panel.adjusted(0, 0, -reach, 0))
        draw_text(painter, words, prompt, DARK.text, size=HEADING, bold=True, align=CENTRE)
        for place, digit in enumerate(digits):
            left = panel.right() - reach - 4 + step * place
            tile = QRectF(left, panel.top() + S, step - 4, panel.height() - 2 * S)
            fill_rounded(painter, tile, faded(DARK.text, 0.14), 6)
            draw_text(painter, tile, digit, DARK.text, size=DISPLAY, bold=True, align=CENTRE)

    def _round_corners(self, painter: QPainter, box: QRectF) -> None:
        """Far cheaper than clipping the picture."""
        outside = QPainterPath()
        outside.addRect(box)
        outside.addRoundedRect(box, RADIUS, RADIUS)
        painter.fillPath(outside, QColor(colours().window))


def _fitting(text: str, size: int, box: QRectF) -> float:
    wanted = QFontMetricsF(font(size, bold=True)).horizontalAdvance(text) + 2 * L + 2
    return min(wanted, box.width() - XL)


def _inner(box: QRectF) -> QRectF:
    return box.adjusted(M, 0, -M, 0)


def _corners(face: Face) -> QPainterPath:
    left, top, width, height = face.box.tolist()
    path, arm = QPainterPath(), width / 5
    for x, across in ((left, arm), (left + width, -arm)):
        for y, down in ((top, arm), (top + height, -arm)):
            path.moveTo(x + across, y)
            path.lineTo(x + across / 2, y)
            path.quadTo(x, y, x, y + down / 2)
            path.lineTo(x, y + down)
    return path


def _stroke(painter: QPainter, path: QPainterPath, colour: QColor, width: float) -> None:
    """With a dark edge, so that it shows against any background."""
    for ink, thickness in ((faded(DARK.window, 0.3), width * 1.7), (colour, width)):
        painter.strokePath(path, QPen(ink, thickness, c=Qt.PenCapStyle.RoundCap))
