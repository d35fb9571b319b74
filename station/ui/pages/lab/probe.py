"""The probe as it is being degraded, and the sliders that degrade it."""

from dataclasses import asdict

from PySide6.QtCore import QRectF, QVariantAnimation, Signal
from PySide6.QtGui import QHideEvent, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from station.core.biometrics import Audio
from station.lab.degradation import CLEAN, Degradation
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

SWEEP_MILLISECONDS = 6000
_NAMES = {
    "noise": "Face noise",
    "blur": "Blur",
    "dimness": "Dimness",
    "speech_noise": "Speech noise",
}


class ProbeCard(Card):
    degraded = Signal()

    def __init__(self, tasks: Tasks) -> None:
        super().__init__(margin=M)
        self._tasks = tasks
        self.face, self.sound = _Face("The face as it is compared"), _Sound()
        self.sliders = {key: Slider(name, self._moved) for key, name in _NAMES.items()}
        self._play = Button("", self._listen, icon="play", tip="Play the speech")
        self._sweep = Button(
            "Sweep", self._toggle_sweep, role="primary", tip="Raise the noise slowly, to ruin"
        )
        self._reset = Button("Reset", self.reset)
        self._rise = QVariantAnimation(self, startValue=0.0, endValue=1.0)
        self._rise.setDuration(SWEEP_MILLISECONDS)
        self._rise.valueChanged.connect(self._raise)
        self._rise.stateChanged.connect(self._relabel)
        for control in self.sliders.values():
            control.slider.actionTriggered.connect(self._rise.stop)
            control.slider.sliderPressed.connect(self._rise.stop)
        *visual, speech = self.sliders.values()
        heard = row((self.sound, 1), self._play)
        add(self.body, (self.face, 100), *visual, None, (heard, 10), speech, None)
        add(self.body, row(self._sweep, self._reset))
        self._label()

    @property
    def degradation(self) -> Degradation:
        return Degradation(**{key: control.value for key, control in self.sliders.items()})

    def reset(self) -> None:
        self._rise.stop()
        self._put(CLEAN)

    def show_run(self, run: Run) -> None:
        self.face.set_image(None if run.face is None else to_qimage(run.face))
        self.sound.audio = run.speech
        self.sound.update()
        for key, control in self.sliders.items():
            control.setEnabled((run.speech if key == "speech_noise" else run.face) is not None)
        self._play.setEnabled(run.speech is not None)
        self._sweep.setEnabled(run.speech is not None or run.face is not None)

    def hideEvent(self, event: QHideEvent) -> None:
        self._rise.stop()

    def _put(self, degradation: Degradation) -> None:
        if degradation != self.degradation:
            for key, value in asdict(degradation).items():
                self.sliders[key].put(value)
            self._moved()

    def _moved(self) -> None:
        self._label()
        self.degraded.emit()

    def _label(self) -> None:
        amounts = self.degradation.amounts
        for key, control in self.sliders.items():
            control.reading.setText(amounts.get(key, "none"))
        self._reset.setEnabled(bool(amounts))

    def _toggle_sweep(self) -> None:
        if self._rise.state() is QVariantAnimation.State.Running:
            self._rise.stop()
        else:
            self._put(CLEAN)
            self._rise.start()

    def _raise(self, share: float) -> None:
        """Degrade the face first and then the voice, so that the effect of each shows."""
        face, voice = (self.sliders[key].isEnabled() for key in ("noise", "speech_noise"))
        halves = (min(2 * share, 1), max(2 * share - 1, 0)) if face and voice else (share, share)
        noise, speech_noise = (round(half, 2) for half in halves)
        self._put(Degradation(noise=noise * face, speech_noise=speech_noise * voice))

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
