import json
import threading

import numpy as np
from PySide6.QtWidgets import QTabBar

from station.demo.people import CAST
from station.evaluation.charts import drawing
from station.evaluation.charts.chart import Axis, Heatmap
from station.ui.pages.evaluate import page as evaluate_page
from station.ui.plots.figure import Figure
from station.ui.tasks import Tasks
from station.ui.theme.current import colours, theme
from tests.ui.driver import spin, write_takes


def finished(driver, page):
    driver.click("Run")
    return driver.until(lambda: page.study, seconds=90)


def test_the_gallery_is_evaluated_and_its_report_saved(driver, tmp_path):
    page, revision = driver.go("Evaluate"), driver.gallery.revision()
    assert finished(driver, page)["standard"].counts.enrolled == 3
    driver.see("Gallery of 3")
    driver.see("3 of 3 · 95% interval")
    (tabs,) = driver.visible(QTabBar)
    for tab in range(tabs.count()):
        tabs.setCurrentIndex(tab)
        spin()
        driver.window.grab()
    driver.until(lambda: "CMC of each rank rule" in [f.chart.title for f in driver.visible(Figure)])
    assert driver.gallery.revision() == revision

    (out := tmp_path / "out").mkdir()
    (out / "report.html").write_text("mine")
    driver.click("Save report")
    driver.pick(out)
    driver.until(lambda: any("The report, its JSON" in text for text in driver.texts()), seconds=90)
    (saved,) = out.glob("standard-*")
    assert json.loads((saved / "evaluation.json").read_text())["counts"]["enrolled"] == 3
    assert (saved / "report.html").is_file()
    assert (out / "report.html").read_text() == "mine"

    driver.session.records.change(
        lambda: driver.gallery.remove(driver.session.records.people[0].id)
    )
    driver.see("How often is it wrong?")
    assert page.study is None


def test_a_corpus_under_another_method_leaves_the_stations_alone(start, tmp_path):
    driver = start()
    page = driver.go("Evaluate")
    driver.click("Run")
    driver.see("Nobody in the gallery has two takes")
    for name, person in zip("ab", CAST, strict=False):
        write_takes(person, tmp_path / "corpus" / "enroll" / name, [0])
        write_takes(person, tmp_path / "corpus" / "probe" / name, [1])
    (tmp_path / "corpus" / "probe" / "a" / "torn.png").write_bytes(b"torn")
    driver.click("Corpus")
    driver.pick(tmp_path / "corpus")
    driver.choose("Method", "Alam")
    assert page.options.options.noise_grid
    driver.click("Noise grid")
    driver.choose("Target FPIR", "5%")
    found = finished(driver, page)["alam2014"]
    assert (found.method, found.target_fpir, found.noise) == ("alam2014", 0.05, ())
    driver.see("2 of 3 · 95% interval")
    (tabs,) = driver.visible(QTabBar)
    tabs.setCurrentIndex(tabs.count() - 1)
    driver.see("a/torn")
    assert driver.session.recognizers.method.name == "standard"


def test_methods_are_set_side_by_side_and_each_has_its_own_report(driver):
    page = driver.go("Evaluate")
    driver.choose("Compare with", "Alam")
    driver.choose("Method", "Alam")
    assert page.options.options.methods == ("alam2014",)
    driver.choose("Compare with", "Standard")
    assert list(finished(driver, page).evaluations) == ["alam2014", "standard"]
    assert not page.study["alam2014"].noise
    driver.see("Each method on the same takes")
    driver.visible(QTabBar)[0].setCurrentIndex(1)
    driver.see("could be chance")
    driver.choose("Report", "alam2014 on")
    driver.see("Named when left out (FPIR)")
    driver.see("and no strangers")
    assert not [text for text in driver.texts() if "Strangers named" in text]


def test_cancel_stops_it_and_it_can_run_again(driver, monkeypatch):
    page, evaluate, gate = driver.go("Evaluate"), evaluate_page.evaluate, threading.Event()

    def held(*arguments, progress, **options):
        progress("Enrolling", 1, 4)
        gate.wait(60)
        return evaluate(*arguments, progress=progress, **options)

    monkeypatch.setattr(evaluate_page, "evaluate", held)
    driver.click("Run")
    driver.see("Enrolling · 25%")
    driver.click("Cancel")
    gate.set()
    driver.settle()
    assert page.study is None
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
