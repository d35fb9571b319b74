import threading
from dataclasses import replace

import cv2
import numpy as np
import pytest
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QSlider

from station.core.biometrics import Modality
from station.demo import script
from station.demo.eyes import draw_eye
from station.engine.watchlist import Watchlist, stand_in
from station.fusion.ranks import Rule
from station.lab.degradation import CLEAN, Degradation
from station.lab.experiment import Experiment
from station.media import speaker
from station.media.files import read_take
from station.ui.newest import Newest
from station.ui.session import Mode
from station.ui.tasks import Tasks
from tests.enrolling import enroll
from tests.ui.driver import spin
from tests.ui.plots import point_at


def opened(desk, paths):
    bench = desk.go("Fusion lab").bench
    before = bench.run
    desk.drop(paths)
    desk.until(lambda: bench.run is not before)
    desk.settle()
    return bench


def slide(desk, name, value):
    desk.find(QSlider, name).setValue(value)
    desk.settle()


def draw_every_view(desk, bench):
    """A fault in a `paintEvent` fails the test, by way of pytest-qt."""
    for tab in range(bench.tabs.count()):
        bench.tabs.setCurrentIndex(tab)
        desk.settle()
        desk.window.grab()
        assert desk.window.width() == 1366
        assert desk.window.minimumSizeHint().height() <= 728


def click_spot(canvas, words):
    canvas.grab()
    box = next(box for box, tip, _ in canvas.spots if words in tip)
    QTest.mouseClick(canvas, Qt.MouseButton.LeftButton, pos=box.center().toPoint())


def click_row(table, words):
    row = next(i for i, row in enumerate(table.cells.rows) if words in row.tip)
    at = table.visualRect(table.cells.index(row, 1)).center()
    QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=at)


def test_all_follows_the_sliders_and_the_station_is_untouched(desk, ada, monkeypatch):
    result = desk.identify(ada)
    desk.settle()
    station, folder = desk.context.station, desk.window._launch.gallery

    def stored():
        return {p.name: p.read_bytes() for p in folder.iterdir() if not p.name.endswith("-shm")}

    before = stored()
    bench = desk.go("Fusion lab").bench
    desk.see("Match: Ada")
    clean = bench.run
    for value in range(10, 101, 10):
        desk.find(QSlider, "Face noise").setValue(value)
    slide(desk, "Speech noise", 60)
    assert bench.run.degradation == Degradation(noise=1, speech_noise=0.6)
    assert np.abs(bench.run.face.astype(int) - clean.face).mean() > 50
    assert bench.run.result.ranking.scores.max() < clean.result.ranking.scores.max() - 1
    played = []
    monkeypatch.setattr(speaker, "play", played.append)
    desk.click("Play the speech")
    assert desk.until(lambda: played)[0].std() > clean.speech.std()

    click_row(bench.ranks.rules, "Confidence Borda puts")
    click_spot(bench.ranks.links, "Grace")
    desk.see("Confidence Borda, for Grace")
    QTest.keyClick(bench.ranks.rules, Qt.Key.Key_Down)
    desk.see("Logistic regression, for Grace")
    bench.tabs.setCurrentIndex(1)
    bars = bench.scores.sorted.charts[Modality.VOICE].plot
    third = point_at(bars, 3, 1).partition(":")[0]
    point_at(bars, 3, 1, QEvent.Type.MouseButtonPress)
    desk.see(f"to a decision, for {third}")
    desk.choose("Pipeline", "two-level")
    desk.see("decides nothing")

    bench.tabs.setCurrentIndex(2)
    desk.choose("Candidate", "Ada")
    desk.choose("Kernel", "RBF")
    slide(desk, "Weights", 60)
    slide(desk, "Threshold", -80)
    errors, plot = bench.svm.variant.false_accepts, bench.svm.map.plot
    desk.see(f"{errors.sum()} of {len(errors)} impostors")
    assert errors.any()
    (trail,) = [series for series in plot.chart.series if series.label == "Trail from clean"]
    assert point_at(plot, trail.x[0], trail.y[0]) == "Clean"
    assert point_at(plot, trail.x[-1], trail.y[-1]) == "Ada"
    furthest = max(bench.svm.variant.boundary.genuine, key=lambda point: point[1])
    assert point_at(plot, *furthest[:2]).startswith(("Genuine", "False reject"))
    desk.click("Zoom in")
    draw_every_view(desk, bench)

    assert stored() == before
    again = station.identify(station.method.probe(read_take(ada)))
    assert (again.subject, again.candidates[0].score) == (
        result.subject,
        result.candidates[0].score,
    )
    assert again.ranking.boundary.threshold == result.ranking.boundary.threshold
    desk.click("Reset")
    desk.see("Match: Ada")


def test_a_tie_and_a_change_of_winner_are_marked(desk, ada):
    bench = opened(desk, ada)
    run, table = bench.run, bench.ranks.rules
    ada_row, other, _ = run.orders[Rule.BORDA].leaders
    costs = np.full(3, 9.0)
    costs[[ada_row, other]] = 3
    tied = replace(run.orders[Rule.BORDA], costs=costs, leaders=(other, ada_row))
    bench.show_run(replace(run, orders={**run.orders, Rule.BORDA: tied}))
    (marked,) = [row.tip for row in table.cells.rows if row.cells[1].badges]
    assert marked.startswith("Borda puts")
    assert "tie of 2" in marked
    assert "for the clean probe it was Ada" in marked


def test_it_works_with_nobody_then_one_person_and_one_modality(start, ada):
    desk = start()
    desk.go("Fusion lab")
    desk.see("See why it decides")
    bench = opened(desk, ada[:1])
    desk.see("Nobody is enrolled")
    slide(desk, "Blur", 20)
    draw_every_view(desk, bench)
    assert not bench.probe.sliders["speech_noise"].isEnabled()

    station = desk.context.station
    take = station.method.acquire(read_take(ada), enrolling=True)
    enroll(station, "<b>Ada</b>", [take])
    desk.context.look_for_changes()
    desk.until(lambda: bench.run.orders and bench.run.degradation == Degradation(blur=0.2))
    draw_every_view(desk, bench)
    bench.tabs.setCurrentIndex(0)
    desk.see("SVM, for <b>Ada</b>")
    assert "Ada" not in bench.ranks.filled.text()


def test_a_take_from_a_corpus_and_files_that_hold_nothing(desk, ada, tmp_path):
    bench = desk.go("Fusion lab").bench
    desk.click("Corpus")
    desk.pick(ada[0].parent)
    desk.see("Choose a take")
    desk.type("Search", "nobody")
    desk.click("Open")
    desk.see("No take has that")
    desk.type("Search", "5")
    desk.click("Open")
    desk.see("Match: Ada")
    (tmp_path / "bad.png").write_bytes(b"not a picture")
    desk.drop([tmp_path / "bad.png"])
    desk.see("bad.png")
    assert bench.run.result.subject.name == "Ada"
    cv2.imwrite(str(tmp_path / "wall.png"), np.full((120, 160), 128, np.uint8))
    draw_every_view(desk, opened(desk, [tmp_path / "wall.png"]))
    desk.see("Retry. No face was found.")


def test_three_modalities_and_a_change_of_method(desk, ada, tmp_path):
    cv2.imwrite(str(eye := tmp_path / "5.iris.png"), draw_eye(1))
    bench = opened(desk, [*ada, eye])
    desk.go("Settings")
    desk.choose("Method", "Agrawal")
    desk.until(lambda: desk.context.station.method.name == "agrawal2007")
    desk.go("Fusion lab")
    desk.until(lambda: bench.run.result.ranking.method.name == "agrawal2007")
    assert list(bench.run.result.ranking.readings) == list(Modality)
    draw_every_view(desk, bench)
    assert [lane.name for lane in bench.scores.lanes.trace.lanes][:2] == ["face-haar", "face-kdda"]


def test_a_candidate_far_down_a_large_gallery_stays_in_sight(desk, ada):
    bench, method = opened(desk, ada[:1]), desk.context.station.method
    clean = bench.run.result.presentation
    own = method.templates(clean.samples[Modality.FACE])
    people = [stand_in(i, f"P{i}") for i in range(2000)]
    templates = {name: dict.fromkeys(range(2000), own[name]) for name in own}
    face = method.recognizers[0].name
    templates[face] = {i: np.roll(own[face], i % 1500, axis=-1) for i in range(2000)}
    run = Experiment(Watchlist(method, people, templates), clean, fpir=0.01).first
    bench.begin(run)
    bench.ranks.links.picked.emit(last := int(run.orders[None].costs.argmax()))
    bench.ranks.links.grab()
    tips = [tip for _, tip, _ in bench.ranks.links.spots]
    assert len(tips) <= 24
    assert sum(tip.startswith(f"P{last}\n") for tip in tips) == 2
    draw_every_view(desk, bench)


def test_the_demo_opens_it_filled_and_sweeps(start, monkeypatch):
    monkeypatch.setattr(script, "CAST", script.CAST[:2])
    desk = start(Mode.DEMO)
    bench = desk.go("Fusion lab").bench
    desk.see(f"Match: {script.CAST[0].name}")
    desk.click("Sweep")
    desk.until(lambda: bench.run.degradation.noise > 0)
    desk.click("Reset")
    desk.until(lambda: bench.run.degradation == CLEAN)


@pytest.mark.parametrize(("drops", "expected"), [(False, [0, 3]), (True, [3])])
def test_only_the_newest_waiting_work_is_done_and_not_on_the_gui_thread(qtbot, drops, expected):
    owner, gate, done, ran = QObject(), threading.Event(), [], {}
    tasks = Tasks(owner)
    newest = Newest(tasks, owner, done.append)

    def work(value):
        gate.wait(20)
        ran[value] = threading.current_thread()
        return value

    for value in range(4):
        if drops:
            newest.drop()
        newest.ask(lambda value=value: work(value))
    gate.set()
    while not tasks.is_idle:
        spin()
    assert (done, list(ran)) == (expected, [0, 3])
    assert threading.main_thread() not in ran.values()
