"""Empty states, notices and progress bars."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QFrame, QProgressBar, QWidget

from station.ui.tasks import Task
from station.ui.theme.colours import Tone
from station.ui.theme.scale import XS, L, M, S
from station.ui.widgets.controls import Button, Glyph
from station.ui.widgets.layout import column, holder, row
from station.ui.widgets.text import Label, set_tone

_ICONS = {Tone.GOOD: "good", Tone.WARNING: "warning", Tone.BAD: "warning"}
_STEPS = 1000


class EmptyState(QWidget):
    """Says why there is nothing here, and what to do next."""

    def __init__(
        self, icon: str, title: str, advice: str, *actions: QWidget, tone: Tone = Tone.INFO
    ) -> None:
        super().__init__()
        self.title = Label(title, "heading", wrap=True, centred=True)
        self.advice = Label(advice, "muted", wrap=True, centred=True)
        glyph = row(None, Glyph(icon, tone, size=56, disc=True), None)
        buttons = row(None, *actions, None)
        middle = holder(column(None, glyph, XS, self.title, self.advice, S, buttons, None))
        middle.setMaximumWidth(460)
        self.setLayout(row(None, (middle, 100), None, margin=L))


class Notice(QFrame):
    """A sentence on a coloured strip, with what can be done about it. Hidden while it has none."""

    def __init__(self, text: str = "", tone: Tone = Tone.INFO, *actions: QWidget) -> None:
        super().__init__()
        self.setProperty("role", "notice")
        self.label = Label(wrap=True)
        self.label.setMinimumHeight(24)
        self._glyph = Glyph("info")
        box = row(self._glyph, (self.label, 1), *actions)
        box.setContentsMargins(M, XS, S, XS)
        self.setLayout(box)
        self._dress(text, tone)
        if not text:
            self.hide()

    def say(self, text: str, tone: Tone = Tone.INFO) -> None:
        self._dress(text, tone)
        self.setVisible(bool(text))

    def _dress(self, text: str, tone: Tone) -> None:
        self.label.setText(text)
        self.setAccessibleName(text)
        self._glyph.set_icon(_ICONS.get(tone, "info"), tone)
        set_tone(self, tone)


class TaskProgress(QWidget):
    """A task's stage, a bar and Cancel. It shows only while the task that it follows runs."""

    ended = Signal()

    def __init__(self, *, compact: bool = False) -> None:
        """A `compact` one is a single line, for the status bar."""
        super().__init__()
        self._task = Task("")
        self._stage = Label("", "strong" if compact else "muted", elide=not compact)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Progress")
        self.cancel = Button("Cancel", lambda: self._task.cancel(), role="link" * compact)
        if compact:
            self._bar.setFixedWidth(140)
            self.setLayout(row(self._stage, self._bar, self.cancel))
        else:
            lines = column(None, self._stage, self._bar, None, gap=XS)
            self.setLayout(row((lines, 1), self.cancel))
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._refresh)
        self.hide()

    def follow(self, task: Task) -> None:
        self._task = task
        self._timer.start()
        self._refresh()

    def _refresh(self) -> None:
        task = self._task
        stage, done, total = task.progress
        words = stage or task.title or "Working"
        share = f" · {done / total:.0%}" if total else "…"
        self._stage.setText("Stopping…" if task.is_cancelled else words + share)
        self._bar.setMaximum(_STEPS if total else 0)
        self._bar.setValue(_STEPS * done // max(total, 1))
        self.cancel.setEnabled(not task.is_cancelled)
        self.setVisible(task.is_running)
        if not task.is_running:
            self._timer.stop()
            self.ended.emit()
