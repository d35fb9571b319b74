"""Still pictures: a portrait, a plain image, and an iris with its strip."""

import numpy as np
from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QPaintEvent
from PySide6.QtWidgets import QWidget

from station.core.biometrics import Image
from station.iris.picture import annotate
from station.iris.sample import IrisSample
from station.ui.theme.scale import CONTROL_RADIUS, XS
from station.ui.widgets.layout import column
from station.ui.widgets.painting import (
    draw_picture,
    draw_portrait,
    fitted,
    smooth_painter,
    to_qimage,
)
from station.ui.widgets.text import Label

SIDE = 192
"""The most pixels that a portrait is kept at."""


def portrait_of(face: Image) -> QImage:
    """The square middle of a face sample, without most of its margin."""
    height, width = face.shape[:2]
    side = round(0.85 * min(height, width))
    top, left = (height - side) // 2, (width - side) // 2
    image = to_qimage(face[top : top + side, left : left + side])
    return image.scaledToWidth(min(side, SIDE), Qt.TransformationMode.SmoothTransformation)


class Picture(QWidget):
    """The whole image, as large as fits."""

    def __init__(self, name: str, image: QImage | None = None) -> None:
        super().__init__()
        self.image = image
        self.setAccessibleName(name)

    def set_image(self, image: QImage | None) -> None:
        if image is not self.image:
            self.image = image
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.image is not None:
            with smooth_painter(self) as painter:
                box = fitted(QSizeF(self.image.size()), QRectF(self.rect()))
                draw_picture(painter, box, self.image, CONTROL_RADIUS)


class Portrait(Picture):
    def __init__(self, size: int) -> None:
        super().__init__("Portrait")
        self.setFixedSize(size, size)

    def paintEvent(self, event: QPaintEvent) -> None:
        with smooth_painter(self) as painter:
            draw_portrait(painter, QRectF(self.rect()), self.image)


class IrisView(QWidget):
    """The segmentation drawn on the eye, above the unwrapped strip."""

    def __init__(self, sample: IrisSample | None = None) -> None:
        super().__init__()
        self.eye, self.strip = Picture("Iris segmentation"), Picture("Iris strip")
        key = "Yellow: pupil. Blue: limbus. Tinted: lids and reflections, left out."
        self.strip.setFixedHeight(48)
        self.setLayout(
            column(
                (self.eye, 1), self.strip, Label(key, "caption", wrap=True, centred=True), gap=XS
            )
        )
        if sample is not None:
            self.show_sample(sample)

    def show_sample(self, sample: IrisSample) -> None:
        self.eye.set_image(to_qimage(annotate(sample)))
        self.strip.set_image(
            to_qimage(np.where(sample.strip_mask, sample.strip, sample.strip // 4))
        )
