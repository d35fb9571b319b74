"""The dialog that takes an iris, from an image file or from the second camera."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QStackedWidget, QWidget

from station.core import wording
from station.iris.sample import IrisSample, acquire_iris
from station.media.camera import OpenCvCamera
from station.media.kinds import PICTURE_SUFFIXES
from station.media.pictures import read_grey
from station.ui.session.feed import Feed
from station.ui.tasks import Tasks
from station.ui.theme.colours import Tone
from station.ui.widgets.controls import Button
from station.ui.widgets.dialogs import Dialog, choose_files
from station.ui.widgets.layout import Part
from station.ui.widgets.painting import to_qimage
from station.ui.widgets.pictures import IrisView, Picture
from station.ui.widgets.states import EmptyState, Notice
from station.ui.widgets.text import sentence

GOOD_ENOUGH = 0.5
"""The quality at which the camera's picture is taken, with no button to press."""


class IrisDialog(Dialog):
    """Shows any `parts` under the eye. Its main button, `verb`, gives `then` the iris sample."""

    def __init__(
        self,
        parent: QWidget,
        feed: Feed,
        tasks: Tasks,
        *parts: Part,
        verb: str,
        then: Callable[[IrisSample], object],
    ) -> None:
        name = feed.iris_camera
        stack, status, preview, found = (
            QStackedWidget(),
            Notice(),
            Picture("Iris camera"),
            IrisView(),
        )
        advice = "Open a near-infrared close-up of one eye, or choose an iris camera in Settings."
        for widget in (EmptyState("iris", "No eye yet", advice), preview, found):
            stack.addWidget(widget)
        stack.setFixedHeight(340)
        super().__init__(
            parent, "Iris", "", stack, status, *parts, verb=verb, answer=self._hand_over, width=560
        )
        self._tasks = tasks
        self._then = then
        self._stack, self.status, self._preview, self._found = stack, status, preview, found
        self._camera = OpenCvCamera(name) if name else None
        self._is_segmenting = False
        self.sample: IrisSample | None = None
        self.main.setEnabled(False)
        self._again = Button("Use the camera", self._watch, icon="camera")
        self.buttons.insertWidget(0, Button("Open a file…", self._choose, icon="file"))
        self.buttons.insertWidget(1, self._again)
        self._again.hide()
        self._timer = QTimer(self, interval=50)
        self._timer.timeout.connect(self._tick)
        self.finished.connect(self._stop_camera)
        self._watch()

    def open_file(self, path: Path) -> None:
        """Stop the camera, and look for an iris in this picture."""
        self._stop_camera()
        self._set_sample(None)
        self._stack.setCurrentIndex(0)
        self._tasks.run(
            lambda progress: acquire_iris(read_grey(path)),
            done=self._set_sample,
            failed=lambda why: self.status.say(sentence(why), Tone.WARNING),
            owner=self,
        )

    def _choose(self) -> None:
        choose_files(
            self,
            "Open an iris image",
            lambda paths: self.open_file(paths[0]),
            kind="Pictures",
            suffixes=PICTURE_SUFFIXES,
            many=False,
        )

    def _watch(self) -> None:
        if self._camera is not None:
            self._set_sample(None)
            self._camera.start()
            self._timer.start()
            self._again.hide()
            self._stack.setCurrentWidget(self._preview)
            self.status.say("Bring one eye close to the camera, and open it wide.")

    def _stop_camera(self) -> None:
        if self._camera is not None:
            self._timer.stop()
            self._camera.stop()
            self._again.show()

    def _tick(self) -> None:
        assert self._camera is not None
        if problem := self._camera.problem:
            self.status.say(problem, Tone.WARNING)
        elif (frame := self._camera.latest()) is not None:
            self._preview.set_image(to_qimage(frame.image))
            if not self._is_segmenting:
                self._is_segmenting = True
                self._tasks.run(
                    lambda progress: acquire_iris(frame.image),
                    done=self._consider,
                    failed=self._advise,
                    ended=lambda: setattr(self, "_is_segmenting", False),
                    owner=self,
                )

    def _consider(self, sample: IrisSample) -> None:
        if sample.quality.value < GOOD_ENOUGH:
            self._advise(wording.advice(sample.quality.flaw) or "hold still")
        elif self._timer.isActive():
            self._stop_camera()
            self._set_sample(sample)

    def _advise(self, advice: str) -> None:
        if self._timer.isActive():
            self.status.say(sentence(advice))

    def _set_sample(self, sample: IrisSample | None) -> None:
        self.sample = sample
        self.main.setEnabled(sample is not None)
        if sample is not None:
            self.main.setFocus()
            quality = sample.quality
            self._found.show_sample(sample)
            self._stack.setCurrentWidget(self._found)
            advice = sentence(wording.advice(quality.flaw))
            words = f"The iris was found. Quality {quality.value:.0%}. {advice}"
            self.status.say(words, Tone.WARNING if quality.flaw else Tone.GOOD)

    def _hand_over(self) -> None:
        if self.sample is not None:
            self._then(self.sample)
