"""Strokes that the hand-painted widgets share."""

import numpy as np
from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSizeF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QTransform
from PySide6.QtWidgets import QStyle, QStyleOptionViewItem, QWidget

from station.core.biometrics import Audio, Image
from station.ui.theme.current import colours
from station.ui.theme.icons import draw_icon
from station.ui.theme.scale import BODY, CONTROL_RADIUS, font

Index = QModelIndex | QPersistentModelIndex
LEFT, CENTRE, RIGHT = (
    Qt.AlignmentFlag.AlignVCenter | across
    for across in (
        Qt.AlignmentFlag.AlignLeft,
        Qt.AlignmentFlag.AlignHCenter,
        Qt.AlignmentFlag.AlignRight,
    )
)


def smooth_painter(widget: QWidget) -> QPainter:
    """For a `with` statement in `paintEvent`."""
    painter = QPainter(widget)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    return painter


def draw_text(
    painter: QPainter,
    box: QRectF,
    text: str,
    colour: str,
    *,
    size: int = BODY,
    bold: bool = False,
    align: Qt.AlignmentFlag = LEFT,
) -> None:
    """One line, shortened to fit."""
    painter.setFont(font(size, bold=bold))
    painter.setPen(QColor(colour))
    fitted = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()))
    painter.drawText(box, align, fitted)


def fill_rounded(
    painter: QPainter, box: QRectF, fill: str | QColor | QBrush, radius: float
) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(fill) if isinstance(fill, str) else fill)
    painter.drawRoundedRect(box, radius, radius)


def draw_bar(painter: QPainter, box: QRectF, share: float, colour: str, *, thick: int = 6) -> None:
    """A track across the middle of `box`, filled to `share`."""
    track = QRectF(box.left(), round(box.center().y() - thick / 2), box.width(), thick)
    fill_rounded(painter, track, colours().sunken, thick / 2)
    if share > 0:
        track.setWidth(max(thick, track.width() * min(share, 1)))
        fill_rounded(painter, track, colour, thick / 2)


def draw_picture(painter: QPainter, box: QRectF, image: QImage, radius: float) -> None:
    """The middle of the image, filling a box with rounded corners."""
    ratio = painter.deviceTransform().m11()
    scaled = image.scaled(
        (box.size() * ratio).toSize(),
        Qt.AspectRatioMode.KeepAspectRatioByExpanding,
        Qt.TransformationMode.SmoothTransformation,
    )
    corner = box.center() - QRectF(scaled.rect()).center() / ratio
    brush = QBrush(scaled)
    brush.setTransform(QTransform(1 / ratio, 0, 0, 1 / ratio, corner.x(), corner.y()))
    fill_rounded(painter, box, brush, radius)


def draw_portrait(painter: QPainter, box: QRectF, image: QImage | None) -> None:
    """A round portrait, or an outline of a person where there is none."""
    if image is not None:
        draw_picture(painter, box, image, box.width() / 2)
        return
    fill_rounded(painter, box, colours().sunken, box.width() / 2)
    inset = box.width() / 4
    draw_icon(painter, "person", box.adjusted(inset, inset, -inset, -inset), colours().muted)


def draw_sound(painter: QPainter, box: QRectF, audio: Audio) -> None:
    """A recording's loudness from start to end, as bars."""
    count = max(1, min(int(box.width() // 4), len(audio)))
    peaks = np.abs(audio[: len(audio) // count * count]).reshape(count, -1).max(axis=1, initial=0)
    for place, peak in enumerate((peaks / max(peaks.max(), 1e-6)).tolist()):
        height = max(2, peak * box.height())
        bar = QRectF(box.left() + 4 * place + 1, box.center().y() - height / 2, 2, height)
        fill_rounded(painter, bar, colours().voice, 1)


def draw_selection(painter: QPainter, box: QRectF, option: QStyleOptionViewItem) -> None:
    """An item's background, with a ring where the keyboard is. It also smooths the painter."""
    c = colours()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    if option.state & QStyle.StateFlag.State_Selected:
        has_focus = option.state & QStyle.StateFlag.State_HasFocus
        painter.setPen(QColor(c.accent) if has_focus else QColor(Qt.GlobalColor.transparent))
        painter.setBrush(QColor(c.wash(c.accent)))
        painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), CONTROL_RADIUS, CONTROL_RADIUS)


def fitted(size: QSizeF, box: QRectF) -> QRectF:
    """The largest box of that shape in the middle of `box`."""
    inner = QRectF(box.topLeft(), size.scaled(box.size(), Qt.AspectRatioMode.KeepAspectRatio))
    inner.moveCenter(box.center())
    return inner


def to_qimage(image: Image) -> QImage:
    """A copy of a BGR or grey image."""
    pixels = np.ascontiguousarray(image)
    kind = QImage.Format.Format_BGR888 if pixels.ndim == 3 else QImage.Format.Format_Grayscale8
    view = QImage(pixels.data, pixels.shape[1], pixels.shape[0], pixels.strides[0], kind)
    return view.convertToFormat(QImage.Format.Format_RGB32)
