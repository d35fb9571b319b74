"""The picture, with the face box, both eyes, one hint and the prompt."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from station.core.biometrics import Image
from station.face.geometry import Face
from station.ui.theme.colours import DARK, faded
from station.ui.theme.current import colours
from station.ui.theme.icons import draw_icon
from station.ui.theme.scale import DISPLAY, HEADING, RADIUS, XL, L, M, font
from station.ui.widgets.painting import CENTRE, draw_text, fill_rounded, smooth_painter, to_qimage

_SHADE = faded(DARK.window, 0.78)
"""What is drawn over a picture has the dark colours under either theme."""


@dataclass(frozen=True)
class Words:
    hint: str = ""
    prompt: str = ""
    digits: str = ""
    heard: int = 0
    """How many of the digits are lit."""


class CameraView(QWidget):
    """A live picture is cropped to fill the widget, and a still one is shown whole.

    `ground` names the theme's colour that lies behind its rounded corners.
    """

    def __init__(
        self, *, is_live: bool = True, is_mirrored: bool = False, ground: str = "window"
    ) -> None:
        super().__init__()
        self._ground = ground
        self.words = Words()
        self._is_live, self.is_mirrored = is_live, is_mirrored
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
        """Show a frame and its faces. The same frame may come again, once its face is found."""
        if frame is not self._frame:
            self._image = QImage() if frame is None else to_qimage(frame)
        elif face is self._face and others is self._others:
            return
        self._frame, self._face, self._others = frame, face, others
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
            if self._image.isNull():
                mark = QRectF(0, 0, 96, 96)
                mark.moveCenter(box.center())
                draw_icon(painter, "person", mark, DARK.outline)
            else:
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
        painter.scale(-scale if self.is_mirrored else scale, scale)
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
        wanted = QFontMetricsF(font(bold=True)).horizontalAdvance(self.words.hint)
        pill = QRectF(0, M, min(wanted + 2 * L, box.width() - XL), 30)
        pill.moveLeft(box.center().x() - pill.width() / 2)
        fill_rounded(painter, pill, _SHADE, 15)
        draw_text(painter, _inner(pill), self.words.hint, DARK.warning, bold=True, align=CENTRE)

    def _draw_prompt(self, painter: QPainter, box: QRectF) -> None:
        prompt, digits = self.words.prompt, self.words.digits
        step, flags = 42, CENTRE.value | Qt.TextFlag.TextWordWrap.value
        reach = step * len(digits)
        painter.setFont(font(HEADING, bold=True))
        needed = painter.boundingRect(box.adjusted(0, 0, -reach - 2 * (L + M), 0), flags, prompt)
        height = max(needed.height() + XL, 60 * bool(digits))
        panel = QRectF(0, 0, needed.width() + 2 * L + reach, height)
        panel.moveCenter(QPointF(box.center().x(), box.bottom() - M - height / 2))
        fill_rounded(painter, panel, _SHADE, RADIUS)
        painter.setPen(QColor(DARK.text))
        painter.drawText(_inner(panel.adjusted(0, 0, -reach, 0)), flags, prompt)
        for place, digit in enumerate(digits):
            left = panel.right() - reach - 4 + step * place
            tile = QRectF(left, panel.center().y() - 22, step - 4, 44)
            is_lit = place < self.words.heard
            fill_rounded(painter, tile, DARK.good if is_lit else faded(DARK.text, 0.14), 6)
            ink = DARK.window if is_lit else DARK.text
            draw_text(painter, tile, digit, ink, size=DISPLAY, bold=True, align=CENTRE)

    def _round_corners(self, painter: QPainter, box: QRectF) -> None:
        """Paint over the corners, which is far cheaper than clipping the picture."""
        outside = QPainterPath()
        outside.addRect(box.adjusted(-1, -1, 1, 1))  # At 150%, the edge is between pixels.
        outside.addRoundedRect(box, RADIUS, RADIUS)
        painter.fillPath(outside, QColor(getattr(colours(), self._ground)))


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
    """Draw a path with a dark edge, so that it shows against any background."""
    for ink, thickness in ((faded(DARK.window, 0.3), width * 1.7), (colour, width)):
        painter.strokePath(path, QPen(ink, thickness, c=Qt.PenCapStyle.RoundCap))
