"""The third tab: the SVM map, and other SVMs to try on it."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from station.core.biometrics import Array, Modality
from station.engine.result import Ranking
from station.evaluation.report.table import percent
from station.fusion.boundary import Boundary
from station.lab.formula import number
from station.lab.steps import is_two_level
from station.lab.svm_variant import Kernel, SvmSettings, SvmVariant, fit_variant, pairs_of
from station.ui.newest import Newest
from station.ui.pages.lab.canvas import RunSelection
from station.ui.pages.lab.map import LabMap
from station.ui.pages.lab.slider import Slider
from station.ui.tasks import Tasks
from station.ui.theme.scale import M, S
from station.ui.widgets.controls import Button, Choice
from station.ui.widgets.layout import Card, column, row, rule
from station.ui.widgets.text import Label

THRESHOLDS = (-3.0, 3.0)
_MEASURED_ON = (
    "Measured on the development points drawn here, which the SVM has seen. Half of the impostors "
    "are the nearest that a probe had, so this is no random pair's FAR. "
)
_OF_EVIDENCE = "Many of the takes were degraded on purpose, which raises the FRR."
_OF_TWO_LEVELS = "Data elimination is left out."


class SvmTab(QWidget):
    def __init__(self, tasks: Tasks) -> None:
        super().__init__()
        self.variant: SvmVariant | None = None
        self._own: Boundary | None = None
        self._settings = SvmSettings()
        self._variants: Newest[SvmVariant] = Newest(tasks, self, self._show_variant)
        self.map = LabMap()
        self._pair = Choice("Axes", chosen=lambda pair: self._change(pair=pair))
        self._pair.setProperty("role", "quiet")
        self._left_out = Label("", "caption", wrap=True)
        self._left_out.setFixedWidth(128)
        self._offered: list[Modality] = []
        self.map.side.insertWidget(0, self._pair)
        self.map.side.insertWidget(1, self._left_out)
        kernels = [(str(kernel), kernel) for kernel in Kernel]
        self._kernel = Choice("Kernel", kernels, lambda k: self._change(kernel=k, threshold=None))
        degrees = [(f"Degree {degree}", degree) for degree in range(2, 6)]
        self._degree = Choice("Degree", degrees, lambda degree: self._change(degree=degree))
        self._balance = Slider("Weights", lambda: self._change(balance=self._balance.value))
        self._threshold = Slider(
            "Threshold", lambda: self._change(threshold=self._threshold.value), limits=THRESHOLDS
        )
        self.far, self.frr = _Rate("FAR"), _Rate("FRR")
        self._basis = Label("", "caption", wrap=True)
        self._reset = Button("Reset", self._restore, role="link", tip="Back to the station's own")
        self._reset.setAccessibleName("Reset the SVM")
        controls = Card(
            "",
            row(Label("Try another SVM", "strong"), None, self._reset),
            self._kernel,
            self._degree,
            self._balance,
            self._threshold,
            rule(),
            self.far,
            self.frr,
            self._basis,
            None,
            Label("Nothing tried here changes the station's decisions.", "caption", wrap=True),
            gap=S,
            margin=M,
        )
        controls.setFixedWidth(244)
        self.setLayout(row((Card("", self.map, margin=M), 1), controls, gap=M))

    def begin(self, ranking: Ranking) -> None:
        """The settings stay from probe to probe. The axes are those that show most of this one."""
        self._own, self._offered = ranking.boundary, list(ranking.readings)
        more = _OF_TWO_LEVELS if is_two_level(ranking) else _OF_EVIDENCE
        self._basis.setText(_MEASURED_ON + more)
        pairs = pairs_of(self._own)
        best = max(pairs, key=lambda pair: len(ranking.readings.keys() & set(pair)))
        self._pair.offer((f"{a.capitalize()}, {b}", (a, b)) for a, b in pairs)
        self._pair.setEnabled(len(pairs) > 1)
        self._change(pair=best)

    def show_selection(self, selection: RunSelection | None) -> None:
        self.map.show_selection(selection)

    def _restore(self) -> None:
        self._settings = SvmSettings(self._settings.pair)
        self._change()

    def _change(self, **changes: object) -> None:
        settings = self._settings = replace(self._settings, **changes)  # type: ignore[arg-type]
        self._pair.select(settings.pair)
        others = (modality for modality in self._offered if modality not in settings.pair)
        self._left_out.say("".join(f"The {m} counts too, but not on this map." for m in others))
        self._kernel.select(settings.kernel)
        self._degree.select(settings.degree)
        self._degree.setVisible(settings.kernel is Kernel.POLYNOMIAL)
        self._balance.put(settings.balance)
        first, second = settings.pair
        shares = f"{first} {1 - settings.balance:.0%}, {second} {settings.balance:.0%}"
        self._balance.reading.setText(shares)
        self._reset.setEnabled(settings != SvmSettings(settings.pair))
        if self._own is not None:
            self._variants.ask(partial(fit_variant, self._own, settings))

    def _show_variant(self, variant: SvmVariant) -> None:
        self.variant, threshold = variant, variant.boundary.threshold
        if self._settings.threshold is None:
            self._threshold.put(threshold)
        is_own = (variant.settings.kernel, variant.settings.threshold) == (Kernel.OWN, None)
        self._threshold.reading.setText(number(threshold, 2) + ", the station's" * is_own)
        self.far.show_errors(variant.false_accepts, "impostors")
        self.frr.show_errors(variant.false_rejects, "genuine")
        self.map.show_variant(variant)


class _Rate(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.figure, self._count = Label("", "title"), Label("", "caption", elide=True)
        self.setLayout(row((column(Label(name, "strong"), self._count, gap=0), 1), self.figure))

    def show_errors(self, errors: Array, kind: str) -> None:
        self.figure.setText(percent(float(errors.mean())))
        self._count.setText(f"{errors.sum()} of {len(errors)} {kind}")
