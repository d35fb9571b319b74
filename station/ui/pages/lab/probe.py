"""The probe as it is being degraded, and the sliders that degrade it."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QRectF, Qt, QVariantAnimation, Signal
from PySide6.QtGui import QHideEvent, QPaintEvent
from PySide6.QtWidgets import QCheckBox, QSizePolicy, QWidget

from station.core.biometrics import Audio, Modality
from station.lab.degradation import CLEAN, MODALITY_OF, Degradation
from station.lab.experiment import Run
from station.media import speaker
from station.ui.pages.lab.slider import Slider
from station.ui.tasks import Tasks
from station.ui.theme.current import colours
from station.ui.theme.scale import CONTROL_RADIUS, XS, M, S
from station.ui.widgets.controls import Button
from station.ui.widgets.layout import Card, add, row
from station.ui.widgets.painting import (
    CENTRE,
    draw_picture,
    draw_sound,
    draw_text,
    fill_rounded,
    smooth_painter,
    to_qimage,
)
from station.ui.widgets.pictures import Picture

SWEEP_MILLISECONDS = 4000
_ONE_WAY = {
    "noise": "Face noise",
    "blur": "Blur",
    "dimness": "Dimness",
    "speech_noise": "Speech noise",
}
_TWO_WAY = {"pitch": "Pitch", "tempo": "Tempo"}
_SWITCHES = {"mask": "Mask", "telephone": "Telephone line"}


class ProbeCard(Card):
    degraded = Signal()
    sweep_requested = Signal()
    swept = Signal()
    """The sliders have been moved to the end of a sweep."""

    def __init__(self, tasks: Tasks) -> None:
        super().__init__(margin=M, gap=XS)
        self._tasks = tasks
        self._path: Callable[[float], Degradation] = lambda share: CLEAN
        self.face, self.sound = _Face("The face as it is compared"), _Sound()
        self.sliders = {key: Slider(name, self._moved) for key, name in _ONE_WAY.items()} | {
            key: Slider(name, self._moved, limits=(-1, 1), steps=20)
            for key, name in _TWO_WAY.items()
        }
        self.switches = {key: QCheckBox(name) for key, name in _SWITCHES.items()}
        self._play = Button("", self._listen, icon="play", tip="Play the speech")
        self._sweep = Button(
            "Sweep",
            self._toggle_sweep,
            role="primary",
            tip="Raise the noise to ruin, and chart what each rule makes of it",
        )
        self._reset = Button("Reset", self.reset)
        self._rise = QVariantAnimation(self, startValue=0.0, endValue=1.0)
        self._rise.setDuration(SWEEP_MILLISECONDS)
        self._rise.valueChanged.connect(lambda share: self._put(self._path(share)))
        self._rise.stateChanged.connect(self._relabel)
        self._rise.finished.connect(self.swept)
        for control in self.sliders.values():
            control.slider.actionTriggered.connect(self._rise.stop)
            control.slider.sliderPressed.connect(self._rise.stop)
        for switch in self.switches.values():
            switch.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            switch.clicked.connect(self._rise.stop)
            switch.clicked.connect(self._moved)
        self._controls: dict[str, QWidget] = {**self.sliders, **self.switches}
        seen, heard = (
            [control for key, control in self._controls.items() if MODALITY_OF[key] is modality]
            for modality in (Modality.FACE, Modality.VOICE)
        )
        add(self.body, (self.face, 100), *seen, XS, None)
        add(self.body, (row((self.sound, 1), self._play), 10), *heard, XS, None)
        add(self.body, row(self._sweep, self._reset))
        self._label()

    @property
    def degradation(self) -> Degradation:
        amounts: dict[str, Any] = {key: control.value for key, control in self.sliders.items()}
        return Degradation(**amounts | {key: box.isChecked() for key, box in self.switches.items()})

    def reset(self) -> None:
        self._rise.stop()
        self._put(CLEAN)

    def follow(self, path: Callable[[float], Degradation]) -> None:
        """Move the sliders slowly along `path`, which gives the degradation from 0 to 1."""
        self._path = path
        self._rise.start()

    def show_run(self, run: Run) -> None:
        self.face.set_image(None if run.face is None else to_qimage(run.face))
        self.sound.audio = run.speech
        self.sound.update()
        for key, control in self._controls.items():
            control.setEnabled(MODALITY_OF[key] in run.degradable)
        self._play.setEnabled(run.speech is not None)
        self._sweep.setEnabled(bool(run.degradable and run.clean_orders))

    def hideEvent(self, event: QHideEvent) -> None:
        self._rise.stop()

    def _put(self, degradation: Degradation) -> None:
        before = self.degradation
        for key, control in self.sliders.items():
            control.put(getattr(degradation, key))
        for key, switch in self.switches.items():
            switch.setChecked(getattr(degradation, key))
        if self.degradation != before:
            self._moved()

    def _moved(self) -> None:
        self._label()
        self.degraded.emit()

    def _label(self) -> None:
        amounts = self.degradation.amounts
        for key, control in self.sliders.items():
            control.reading.setText(amounts.get(key, "as spoken" if key in _TWO_WAY else "none"))
        self._reset.setEnabled(bool(amounts))

    def _toggle_sweep(self) -> None:
        if self._rise.state() is QVariantAnimation.State.Running:
            self._rise.stop()
        else:
            self.sweep_requested.emit()

    def _relabel(self, state: QVariantAnimation.State) -> None:
        self._sweep.relabel("Stop" if state is QVariantAnimation.State.Running else "Sweep")

    def _listen(self) -> None:
        if (audio := self.sound.audio) is not None:
            self._tasks.run(lambda progress: speaker.play(audio))


class _Face(Picture):
    def paintEvent(self, event: QPaintEvent) -> None:
        with smooth_painter(self) as painter:
            box = QRectF(self.rect())
            if self.image is None:
                fill_rounded(painter, box, colours().sunken, CONTROL_RADIUS)
                draw_text(painter, box, "No face", colours().muted, align=CENTRE)
            else:
                draw_picture(painter, box, self.image, CONTROL_RADIUS)


class _Sound(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.audio: Audio | None = None
        self.setAccessibleName("The speech as it is compared")
        self.setMinimumHeight(36)
        self.setMaximumHeight(120)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def paintEvent(self, event: QPaintEvent) -> None:
        with smooth_painter(self) as painter:
            box = QRectF(self.rect())
            fill_rounded(painter, box, colours().sunken, CONTROL_RADIUS)
            if self.audio is None:
                draw_text(painter, box, "No speech", colours().muted, align=CENTRE)
            else:
                draw_sound(painter, box.adjusted(S, XS, -S, -XS), self.audio)
