"""The waveform with speech shaded, the MFCCs, and the level."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPaintEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from station.core.biometrics import Array, Modality
from station.evaluation.charts.chart import Axis, Chart, Mark, Raster, Series
from station.live.view import LiveView
from station.ui.plots.chart_menu import ChartMenu
from station.ui.theme.colours import mix
from station.ui.theme.current import colours, theme
from station.ui.theme.scale import XS, M, S
from station.ui.widgets.controls import Glyph
from station.ui.widgets.layout import Card, add, column, holder, row
from station.ui.widgets.painting import fill_rounded, smooth_painter
from station.ui.widgets.text import Label
from station.voice.spectrum import FRAMES_PER_SECOND

QUIETEST, CLIPPING = -60.0, -3.0
"""On the meter, in dBFS."""
SPREAD = 18.0
"""How far from its usual value a liftered coefficient has its full colour."""


class SoundView(Card):
    """The sound of a `LiveView`. Only one that `is_live` has a level meter."""

    def __init__(self, *, is_live: bool = True) -> None:
        super().__init__(margin=M)
        self.setAccessibleName("Waveform and MFCCs")
        self._view = LiveView()
        self.zoom = 1.0
        """By how much it is enlarged on its way to the screen."""
        self._plot = pg.GraphicsView(background=None)
        self._plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        # Both plots share one box: the waveform from 0 to 1, and the MFCCs from -1 to 0.
        view = pg.ViewBox(enableMouse=False, enableMenu=False)
        view.setRange(xRange=(0, 1), yRange=(-1, 1), padding=0)
        self._plot.setCentralItem(view)
        self._speech, self._cepstra = pg.ImageItem(), pg.ImageItem()
        self._curve = pg.PlotCurveItem(connect="pairs", skipFiniteCheck=True)
        for item in (self._speech, self._curve, self._cepstra):
            view.addItem(item, ignoreBounds=True)
        self.meter = LevelMeter()
        self.labels = Label("Sound", "caption"), Label("MFCC", "caption")
        menus = (
            ChartMenu(self.labels[0], lambda: loudness_chart(self._view), "Sound"),
            ChartMenu(self._plot, lambda: mfcc_chart(self._view), "MFCC"),
        )
        pairs = zip(self.labels, menus, strict=True)
        names = column(*((column(None, *pair, None, gap=2), 1) for pair in pairs), gap=0)
        self.problem = Label("", "muted", wrap=True)
        self._icon = Glyph("microphone", Modality.VOICE, size=40, disc=True)
        self._stack = QStackedWidget()
        self._stack.addWidget(holder(row(names, (self._plot, 1), *[self.meter] * is_live)))
        self._stack.addWidget(holder(row(S, self._icon, XS, (self.problem, 1))))
        add(self.body, self._stack)
        self.setFixedHeight(128)
        view.sigResized.connect(self._draw)
        theme().changed.connect(self._tint)
        self._tint()

    def show_view(self, view: LiveView) -> None:
        self.problem.setText(view.microphone_problem)
        self._stack.setCurrentIndex(bool(view.microphone_problem))
        old, self._view = self._view, view
        if not view.microphone_problem and view.waveform is not old.waveform:
            self._draw()
            self.meter.set_level(view.level)

    def _draw(self) -> None:
        """Redraw the waveform, with one bar for each pixel, and the MFCCs."""
        waveform, speech, cepstra = self._view.waveform, self._view.speech, self._view.mfcc
        count = max(round(self._plot.width() * self.zoom * self.devicePixelRatioF()), 1)
        reach = np.maximum.reduceat(np.abs(waveform), np.arange(count) * len(waveform) // count)
        # Scaled to the loudest, but a quiet room stays a thin line.
        reach = 0.44 * reach / max(float(reach.max()), 0.05) + 0.005
        x = ((np.arange(count) + 0.5) / count).repeat(2)
        self._curve.setData(x, 0.52 + np.c_[-reach, reach].ravel(), connect="pairs")
        shade = np.c_[speech, speech].astype(np.uint8)
        self._speech.setImage(shade, autoLevels=False, rect=QRectF(0, 0.04, 1, 0.96))
        self._cepstra.setImage(_shades(cepstra), autoLevels=False, rect=QRectF(0, -1, 1, 0.96))

    def _tint(self) -> None:
        c = colours()
        ground = mix(c.surface, c.sunken, 0.7)
        self._plot.setBackground(c.surface)
        self._curve.setPen(pg.mkPen(c.voice))
        self._speech.setLookupTable(_gradient({0: ground, 1: c.wash(c.voice, 0.22)}))
        self._cepstra.setLookupTable(_gradient({0: c.muted, 128: ground, 255: c.voice}))


class LevelMeter(QWidget):
    STEPS = 16

    def __init__(self) -> None:
        super().__init__()
        self.lit = 0
        self.setFixedWidth(M)
        self.setAccessibleName("Sound level")
        self.setToolTip("Sound level")

    def set_level(self, decibels: float) -> None:
        share = (decibels - QUIETEST) / (CLIPPING - QUIETEST)
        if (lit := int(np.clip(share * self.STEPS, 0, self.STEPS))) != self.lit:
            self.lit = lit
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        c, height = colours(), (self.height() + 2) / self.STEPS
        with smooth_painter(self) as painter:
            for step in range(self.STEPS):
                ink = c.bad if step >= self.STEPS - 2 else c.voice
                box = QRectF(0, self.height() + 2 - (step + 1) * height, self.width(), height - 2)
                fill_rounded(painter, box, ink if step < self.lit else c.sunken, 1.5)


def loudness_chart(view: LiveView) -> Chart:
    """The peak amplitude in each 10 ms of `view`, and where speech was found."""
    count = len(view.speech)
    peaks = np.maximum.reduceat(
        np.abs(view.waveform), np.arange(count) * len(view.waveform) // count
    )
    times = (np.arange(count) + 0.5) / FRAMES_PER_SECOND
    series = [
        Series("Sound", times, peaks, "muted"),
        Series("Speech", times, np.where(view.speech, peaks, np.nan), "voice", Mark.BOLD),
    ]
    top = 1.05 * max(float(peaks.max()), 0.05)
    return Chart("Sound", _seconds(count), Axis("Peak amplitude", (0, top)), series)


def mfcc_chart(view: LiveView) -> Raster:
    """The MFCCs of `view`, shaded as on the screen."""
    frames, count = view.mfcc.shape
    up = Axis("Coefficient", (-0.5, count - 0.5), ticks={n: str(n) for n in range(0, count, 2)})
    shades = _shades(view.mfcc).T - 128.0
    return Raster("MFCCs", _seconds(frames), up, view.mfcc.T, "MFCC", (-127, 127), shades=shades)


def _seconds(frames: int) -> Axis:
    return Axis("Time (s)", (0, frames / FRAMES_PER_SECOND))


def _shades(cepstra: Array) -> Array:
    """(frames, 13) to uint8 about 128: each coefficient against its median over what was heard."""
    heard = np.count_nonzero(cepstra, axis=1) > 0
    usual = np.median(cepstra[heard][::4], axis=0) if heard.any() else 0
    lifter = np.sqrt(np.arange(cepstra.shape[1]) + 0.3)
    shares = np.clip((cepstra - usual) * lifter * heard[:, None] / SPREAD, -1, 1)
    shades: Array = (128 + 127 * shares).astype(np.uint8)
    return shades


def _gradient(stops: dict[int, str]) -> Array:
    """(256, 4) uint8, through the colours given for some of the rows."""
    channels = np.transpose([QColor(colour).getRgb() for colour in stops.values()])
    table = [np.interp(np.arange(256), list(stops), channel) for channel in channels]
    return np.ascontiguousarray(np.transpose(table), np.uint8)
