import csv
import io

import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QContextMenuEvent, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu, QTabBar

from station.evaluation.charts.chart import Bars, Column
from station.evaluation.charts.saving import numbers
from station.ui.pages.lab.canvas import Canvas
from station.ui.panels.report import ReportView
from station.ui.plots.chart_menu import ChartMenu, chart_tasks
from station.ui.plots.figure import Figure
from station.ui.plots.live_plot import LivePlot
from tests.ui.driver import spin

SIGNATURES = {"SVG": b"<?xml", "PDF": b"%PDF", "PNG": b"\x89PNG"}


def choose(driver, button, words):
    """Open the menu by keyboard, and choose from it."""
    QTest.keyClick(button, Qt.Key.Key_Space)
    (menu,) = (menu for menu in button.findChildren(QMenu) if menu.isVisible())
    menu.setActiveAction(next(one for one in menu.actions() if words in one.text()))
    QTest.keyClick(menu, Qt.Key.Key_Return)
    finish(driver)


def finish(driver):
    spin()
    driver.until(lambda: chart_tasks().is_idle)


def copied_numbers(driver, button):
    choose(driver, button, "Copy numbers")
    return list(csv.reader(io.StringIO(QApplication.clipboard().text()), "excel-tab"))


def check_charts_on_show(driver, seen):
    """Copy each chart that is not yet in `seen`, as numbers and as a picture."""
    # A report's page is built a few widgets at a time.
    timers = [timer for view in driver.visible(ReportView) for timer in view.findChildren(QTimer)]
    driver.until(lambda: not any(timer.isActive() for timer in timers))
    driver.settle()
    buttons = driver.visible(ChartMenu)
    charts = {chart for kind in (Figure, LivePlot, Canvas) for chart in driver.visible(kind)}
    assert charts <= {button.view for button in buttons}
    for button in buttons:
        if (chart := button.chart()) is None or chart.title in seen:
            continue
        seen.add(chart.title)
        assert button.visibleRegion().boundingRect().width() in (0, button.width())
        assert button.focusPolicy() & Qt.FocusPolicy.TabFocus
        head, *rows = copied_numbers(driver, button)
        assert len(head) > 1
        assert len(rows) == len([*numbers(chart)]) - 1 > 0
        if not isinstance(button.view, Figure):  # Its picture is the one on show.
            QApplication.clipboard().clear()
            choose(driver, button, "Copy picture")
            assert not QApplication.clipboard().image().isNull()


def check_every_tab(driver):
    seen = set()
    check_charts_on_show(driver, seen)
    for tabs in driver.visible(QTabBar):
        for index in range(tabs.count()):
            tabs.setCurrentIndex(index)
            check_charts_on_show(driver, seen)
    return seen


def test_every_chart_of_identify_the_lab_and_evaluate_can_be_copied(driver, ada):
    driver.identify(ada)
    driver.until(lambda: any(series.names for series in driver.page.map.map.plot.chart.series))
    assert check_every_tab(driver) == {"Sound", "MFCCs", "Confidence", "Candidates", "SVM map"}
    driver.click("Why?")
    driver.until(lambda: driver.window.workspace.current == "Fusion lab" and driver.page)
    driver.see("Ada")
    assert check_every_tab(driver) >= {"Sorted face scores", "Sorted voice scores", "SVM map"}
    driver.go("Evaluate")
    driver.click("Run")
    driver.until(lambda: driver.visible(QTabBar))
    assert len(check_every_tab(driver)) >= 3


def test_the_ranked_list_is_saved_in_every_format(driver, ada, tmp_path):
    result = driver.identify(ada)
    button = driver.find(ChartMenu, "Copy or save: Candidates, best first")
    for kind in (*SIGNATURES, "CSV"):
        choose(driver, button, kind)
        assert driver.front.selectedFiles()[0].endswith(f"candidates.{kind.lower()}")
        driver.pick(tmp_path / "list")
        finish(driver)
    for kind, signature in SIGNATURES.items():
        assert (tmp_path / f"list.{kind.lower()}").read_bytes().startswith(signature)
    assert not QImage(str(tmp_path / "list.png")).isNull()
    rows = list(csv.DictReader((tmp_path / "list.csv").read_text("utf-8-sig").splitlines()))
    assert [row["Person"] for row in rows] == [c.person.name for c in result.candidates]
    assert float(rows[0]["SVM score"]) == pytest.approx(result.candidates[0].score)
    assert (rows[0]["Face rank"], rows[0]["Voice rank"]) == ("1", "1")

    choose(driver, button, "PNG")
    driver.pick(tmp_path / "list.gif")
    driver.see("not as list.gif")
    driver.click("Done")

    button.chart = lambda: Bars("x", "Person", ["=1+1", "$a^$"], [Column("n", [1, 2], "face")])
    assert copied_numbers(driver, button) == [["Person", "n"], ["'=1+1", "1"], ["$a^$", "2"]]


def test_a_right_click_and_the_copy_key_reach_a_chart(driver):
    plot = driver.go("Identify").map.map.plot
    inner = driver.until(lambda: plot.childAt(plot.rect().center()))
    click = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, QPoint(9, 9), QPoint(9, 9))
    QApplication.sendEvent(inner, click)
    (menu,) = plot.findChildren(QMenu)
    assert menu.isVisible()
    menu.close()
    QApplication.clipboard().clear()
    driver.window.activateWindow()
    plot.menu.setFocus()
    driver.until(plot.menu.hasFocus)
    QTest.keyClick(plot.menu, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    driver.until(lambda: not QApplication.clipboard().image().isNull())
