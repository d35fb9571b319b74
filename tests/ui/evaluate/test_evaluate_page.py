import json
import threading

import numpy as np
from PySide6.QtWidgets import QTabBar

from station.demo.people import CAST
from station.evaluation.charts import drawing
from station.evaluation.charts.chart import Axis, Heatmap
from station.ui.evaluate import page as evaluate_page
from station.ui.plots.figure import Figure
from station.ui.tasks import Tasks
from station.ui.theme.current import colours, theme
from tests.ui.driver import spin, write_takes


def finished(desk, page):
    desk.click("Run")
    return desk.until(lambda: page.evaluation, seconds=90)


def test_the_gallery_is_evaluated_and_its_report_saved(desk, tmp_path):
    page, revision = desk.go("Evaluate"), desk.gallery.revision()
    assert finished(desk, page).counts.enrolled == 3
    desk.see("Gallery of 3")
    desk.see("3 of 3 · 95% interval")
    (tabs,) = desk.visible(QTabBar)
    for tab in range(tabs.count()):
        tabs.setCurrentIndex(tab)
        spin()
        desk.window.grab()
    assert "CMC of each rank rule" in [plot.chart.title for plot in desk.visible(Figure)]
    assert desk.gallery.revision() == revision

    (out := tmp_path / "out").mkdir()
    (out / "report.html").write_text("mine")
    desk.click("Save report")
    desk.pick(out)
    desk.until(lambda: any("The report, its JSON" in text for text in desk.texts()), seconds=90)
    (saved,) = out.glob("standard-*")
    assert json.loads((saved / "evaluation.json").read_text())["counts"]["enrolled"] == 3
    assert (saved / "report.html").is_file()
    assert (out / "report.html").read_text() == "mine"

    desk.context.change(lambda: desk.gallery.remove(desk.context.people[0].id))
    desk.see("How often is it wrong?")
    assert page.evaluation is None


def test_a_corpus_under_another_method_leaves_the_stations_alone(start, tmp_path):
    desk = start()
    page = desk.go("Evaluate")
    desk.click("Run")
    desk.see("Nobody in the gallery has two takes")
    for name, person in zip("ab", CAST, strict=False):
        write_takes(person, tmp_path / "corpus" / "enroll" / name, [0])
        write_takes(person, tmp_path / "corpus" / "probe" / name, [1])
    (tmp_path / "corpus" / "probe" / "a" / "torn.png").write_bytes(b"torn")
    desk.click("Corpus")
    desk.pick(tmp_path / "corpus")
    desk.choose("Method", "Alam")
    assert page.options.options.noise_grid
    desk.click("Noise grid")
    desk.choose("Target FPIR", "5%")
    found = finished(desk, page)
    assert (found.method, found.target_fpir, found.noise) == ("alam2014", 0.05, ())
    desk.see("2 of 3 · 95% interval")
    (tabs,) = desk.visible(QTabBar)
    tabs.setCurrentIndex(tabs.count() - 1)
    desk.see("a/torn")
    assert desk.context.station.method.name == "standard"


def test_cancel_stops_it_and_it_can_run_again(desk, monkeypatch):
    page, evaluate, gate = desk.go("Evaluate"), evaluate_page.evaluate, threading.Event()

    def held(*arguments, progress, **options):
        progress("Enrolling", 1, 4)
        gate.wait(60)
        return evaluate(*arguments, progress=progress, **options)

    monkeypatch.setattr(evaluate_page, "evaluate", held)
    desk.click("Run")
    desk.see("Enrolling · 25%")
    desk.click("Cancel")
    gate.set()
    desk.settle()
    assert page.evaluation is None
    assert page.options.isEnabled()


def test_a_figure_is_drawn_off_the_gui_thread_and_follows_the_theme(qtbot, monkeypatch):
    render, threads = drawing.render, set()

    def watched(*arguments, **options):
        threads.add(threading.current_thread())
        return render(*arguments, **options)

    monkeypatch.setattr(drawing, "render", watched)
    names, tasks = Axis("", (0, 1), ticks={0: "a", 1: "b"}), Tasks()
    qtbot.addWidget(figure := Figure(Heatmap("", names, names, np.array([[1, 1], [0, 0]])), tasks))
    figure.resize(400, 300)
    for choice in ("dark", "light"):
        theme().choose(choice)
        figure.grab()
        while not tasks.is_idle:
            spin()
        image = figure.grab().toImage()
        top, bottom = image.pixelColor(70, 30), image.pixelColor(70, 240)
        assert (top.name(), bottom.name()) == (colours().accent, colours().sunken)
    assert threading.main_thread() not in threads
