"""The status bar: camera, microphone, recognizers, people, and the work under way."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame

from station.core.biometrics import Modality
from station.live.source import DigitStatus
from station.live.wording import DIGIT_STATUS
from station.ui.session.feed import Feed
from station.ui.session.recognizers import Recognizers
from station.ui.session.records import Records
from station.ui.session.walk_ups import WalkUps
from station.ui.tasks import Task, Tasks
from station.ui.theme.colours import Tone
from station.ui.theme.scale import XL, XS, L
from station.ui.widgets.controls import Glyph
from station.ui.widgets.layout import add, row
from station.ui.widgets.states import TaskProgress
from station.ui.widgets.text import Label, counted, plain_tip


class StatusBar(QFrame):
    """Reads the devices' state four times a second, and shows a bar for each titled task."""

    def __init__(
        self,
        records: Records,
        recognizers: Recognizers,
        feed: Feed,
        walk_ups: WalkUps,
        tasks: Tasks,
    ) -> None:
        super().__init__()
        self._records, self._recognizers, self._feed = records, recognizers, feed
        self._walk_ups = walk_ups
        self.setProperty("role", "status")
        self.setFixedHeight(30)
        icons = ("camera", "microphone", "chip", "verify", "people")
        self._glyphs = {name: Glyph(name, size=14) for name in icons}
        self.labels = {name: Label("", "caption", elide=True) for name in icons}
        self._box = box = row(XL, gap=XS)
        for name in icons:
            add(box, self._glyphs[name], self.labels[name], L)
        add(box, None, L)
        self.setLayout(box)
        timer = QTimer(self, interval=250)
        timer.timeout.connect(self._refresh)
        timer.start()
        tasks.started.connect(self._show_progress)
        records.people_changed.connect(self._refresh)
        recognizers.changed.connect(self._refresh)
        self._refresh()

    def _show_progress(self, task: Task) -> None:
        progress = TaskProgress(compact=True)
        self._box.insertWidget(self._box.count() - 1, progress)
        progress.ended.connect(progress.deleteLater)
        progress.follow(task)

    def _refresh(self) -> None:
        method = self._recognizers.method
        capture = self._feed.capture
        for name, device, modality in (
            ("camera", capture.camera, Modality.FACE),
            ("microphone", capture.microphone, Modality.VOICE),
        ):
            if modality not in capture.modalities:
                self._show(name, f"{name.capitalize()} off")
            elif problem := device.problem:
                self._show(name, problem.partition(". ")[0].rstrip("."), Tone.WARNING, problem)
            else:
                self._show(name, device.name, Tone.GOOD)
        self._show("chip", f"{method.name}: {method.description}")
        if (status := self._walk_ups.digit_status) is DigitStatus.IN_FORCE:
            self._show("verify", DIGIT_STATUS[status], Tone.GOOD)
        else:
            tip = "A video of an enrolled person can pass for them. See Settings."
            self._show("verify", DIGIT_STATUS[status], Tone.WARNING, tip)
        people = counted(len(self._records.people), "person", "people")
        if outage := self._records.outage:
            self._show("people", f"{people}, server out of reach", Tone.WARNING, outage.describe())
        else:
            self._show("people", people)

    def _show(self, name: str, text: str, tone: Tone = Tone.NEUTRAL, tip: str = "") -> None:
        self._glyphs[name].set_icon(name, tone)
        self.labels[name].setText(text)
        self.labels[name].setToolTip(plain_tip(tip))
