"""The sweep tab: each rule's outcome against a rising degradation, for a probe or a corpus."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from station.core.biometrics import Modality
from station.core.progress import Progress
from station.lab.sweep import RAMPS, Ramp, Sweep
from station.lab.sweep_charts import sweep_grid, sweep_lines
from station.ui.pages.lab.figure_card import FigureCard
from station.ui.tasks import Task, Tasks
from station.ui.theme.scale import S
from station.ui.widgets.controls import Button, Choice
from station.ui.widgets.layout import Card, add, column, row
from station.ui.widgets.states import EmptyState, TaskProgress
from station.ui.widgets.text import Label

_ADVICE = (
    "A sweep raises one degradation from clean to ruin, and charts where each rule puts the right "
    "person. The other controls stay as you have set them."
)


class SweepTab(QWidget):
    probe_requested = Signal()
    corpus_requested = Signal()

    def __init__(self, tasks: Tasks) -> None:
        super().__init__()
        self.sweep: Sweep | None = None
        self._tasks, self._task, self._about = tasks, Task(""), ""
        self._is_of_probe = False
        self._ramp = Choice("Degradation to sweep", [(ramp.name, ramp) for ramp in RAMPS])
        self._ramp.setMinimumWidth(140)
        self._probe = Button("Sweep this probe", self.probe_requested.emit, icon="play")
        self._corpus = Button("Sweep a corpus…", self.corpus_requested.emit, icon="folder")
        self._progress = TaskProgress(compact=True)
        forms = [("Grid", sweep_grid), ("Lines", sweep_lines)]
        self._form = Choice("Form of the chart", forms, lambda _: self._draw())
        self._form.setProperty("role", "quiet")
        self._note = Label("", "caption", wrap=True)
        self.card = FigureCard(tasks)
        add(self.card.head, self._form)
        add(self.card.body, self._note)
        self._stack = QStackedWidget()
        self._stack.addWidget(Card("", EmptyState("lab", "Which rule lasts longest?", _ADVICE)))
        self._stack.addWidget(self.card)
        controls = row(self._ramp, self._probe, self._corpus, None, self._progress)
        self.setLayout(column(controls, (self._stack, 1), gap=S))

    @property
    def ramp(self) -> Ramp:
        """What the next sweep raises."""
        ramp: Ramp = self._ramp.value
        return ramp

    def begin(self, modalities: set[Modality], *, has_people: bool) -> None:
        """Turn to a new probe with these `modalities`. Only a corpus's result is kept."""
        if self._is_of_probe:
            self._task.cancel()
        if self.sweep is not None and not self.sweep.corpus:
            self.sweep = None
            self._stack.setCurrentIndex(0)
        chosen, offered = self.ramp, [ramp for ramp in RAMPS if ramp.modalities <= modalities]
        self._ramp.offer((ramp.name, ramp) for ramp in offered or RAMPS)
        if chosen in offered:
            self._ramp.select(chosen)
        self._probe.setEnabled(has_people and bool(offered))

    def offer_corpus(self) -> None:
        """Offer to sweep the corpus that is now open, in place of asking for one."""
        self._corpus.relabel("Sweep the corpus")

    def start(self, work: Callable[[Progress], Sweep], about: str, *, is_of_probe: bool) -> None:
        """Run `work` in place of any other sweep, and show its result with the words `about`."""

        def done(sweep: Sweep) -> None:
            if not task.is_cancelled:
                if self.sweep is None or self.sweep.corpus != sweep.corpus:
                    self._form.select(sweep_lines if sweep.corpus else sweep_grid)
                self.sweep, self._about = sweep, about
                self._draw()

        self._task.cancel()
        self._is_of_probe = is_of_probe
        # A corpus takes long enough to need Cancel in the status bar, on any page.
        title = "" if is_of_probe else "Sweeping the corpus"
        task = self._task = self._tasks.run(work, done=done, owner=self, title=title)
        self._progress.follow(task)

    def _draw(self) -> None:
        chart = self._form.value(self.sweep)
        self.card.show_chart(chart, self._about)
        self._note.setText(chart.note)
        self._stack.setCurrentWidget(self.card)
