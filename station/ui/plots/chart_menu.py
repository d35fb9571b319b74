"""The button on every chart that copies it, or saves it as a picture or as numbers."""

import re
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QImage, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu, QToolTip, QWidget

from station.core.csv_writer import tab_separated
from station.evaluation.charts.chart import AnyChart
from station.evaluation.charts.saving import numbers, save_chart
from station.ui.tasks import Tasks
from station.ui.widgets.controls import Button
from station.ui.widgets.dialogs import choose_destination, report
from station.ui.widgets.text import plain_tip

T = TypeVar("T")
SIZE = 24
_FORMATS = {"SVG": ".svg", "PDF": ".pdf", "PNG": ".png", "numbers (CSV)": ".csv"}


class ChartMenu(Button):
    """A button in the top right corner of `view`, or wherever a layout puts it.

    A right click on `view` opens the same menu. It acts on the chart as it was when it opened,
    since a live one moves on meanwhile.

    Args:
        view: The widget that shows the chart.
        chart: Gives what `view` shows now, or None if it is empty.
        name: What screen readers call the chart, if not the accessible name of `view`.
    """

    def __init__(self, view: QWidget, chart: Callable[[], AnyChart | None], name: str = "") -> None:
        super().__init__("", self._drop_down, icon="download", role="chart", tip="Copy or save")
        self.view, self.chart = view, chart
        self.setParent(view)
        self.setFixedSize(SIZE, SIZE)
        self.name_chart(name or view.accessibleName())
        for keys, act in (
            (QKeySequence.StandardKey.Copy, self._copy_picture),
            (QKeySequence.StandardKey.Save, partial(self._save, ".svg")),
        ):
            action = self.addAction("", QKeySequence(keys))
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            action.triggered.connect(lambda _=False, act=act: (now := chart()) and act(now))
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        view.customContextMenuRequested.connect(self._pop_up_in_view)
        view.installEventFilter(self)

    def name_chart(self, name: str) -> None:
        """Tell screen readers which chart this button belongs to."""
        self.setAccessibleName(f"Copy or save: {name}")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and self.parent() is watched:
            self.move(self.view.width() - SIZE, 0)
            self.raise_()
        return False

    def _drop_down(self) -> None:
        self._pop_up(self.mapToGlobal(self.rect().bottomLeft()))

    def _pop_up_in_view(self, at: QPoint) -> None:
        self._pop_up(self.view.mapToGlobal(at))

    def _pop_up(self, at: QPoint) -> None:
        chart, menu = self.chart(), QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if chart is None:
            menu.addAction("Nothing to save yet").setEnabled(False)
        else:
            copy, save = (action.shortcut() for action in self.actions())
            menu.addAction("Copy picture", copy, lambda: self._copy_picture(chart))
            menu.addAction("Copy numbers", lambda: self._copy_numbers(chart))
            menu.addSeparator()
            for name, suffix in _FORMATS.items():
                action = menu.addAction(f"Save as {name}…", partial(self._save, suffix, chart))
                action.setShortcut(save if suffix == ".svg" else QKeySequence())
        menu.popup(at)

    def _copy_picture(self, chart: AnyChart) -> None:
        self._run(partial(_picture, chart), "Picture copied", QApplication.clipboard().setImage)

    def _copy_numbers(self, chart: AnyChart) -> None:
        put = QApplication.clipboard().setText
        self._run(lambda: tab_separated(numbers(chart)), "Numbers copied", put)

    def _save(self, suffix: str, chart: AnyChart) -> None:
        def save(path: Path) -> None:
            self._run(partial(save_chart, chart, path), f"Saved as {path.name}")

        name = "-".join(re.findall(r"\w+", chart.title.lower()))[:60] or "chart"
        choose_destination(self, "Save the chart", name + suffix, save)

    def _run(self, work: Callable[[], T], outcome: str, then: Callable[[T], object] = bool) -> None:
        def done(made: T) -> None:
            then(made)
            QToolTip.showText(self.mapToGlobal(QPoint()), plain_tip(outcome), msecShowTime=2000)

        def failed(why: str) -> None:
            report(self, "The chart was not saved", why, ())

        chart_tasks().run(lambda progress: work(), done=done, failed=failed, owner=self)


@cache
def chart_tasks() -> Tasks:
    """Where charts are drawn and saved. A file is finished even if its page is closed meanwhile."""
    return Tasks()


def _picture(chart: AnyChart) -> QImage:
    from station.evaluation.charts.drawing import render

    return QImage.fromData(render(chart, "png"))
