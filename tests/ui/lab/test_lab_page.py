import re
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
from station.evaluation.charts.saving import numbers
from station.evaluation.report.benchmark import benchmark_report
from station.evaluation.scores.benchmark import benchmark
from station.evaluation.scores.files import read_scores
from station.evaluation.scores.matrix import Matrix
from station.evaluation.scores.spreadsheet import write_matrix
from station.fusion.ranks import Rule
from station.lab import sweep
from station.lab.degradation import CLEAN, Degradation
from station.lab.experiment import Experiment
from station.media import speaker
from station.media.files import read_take
from station.ui.newest import Newest
from station.ui.session.launch import Mode
from station.ui.tasks import Tasks
from tests.enrolling import enroll
from tests.lab.corpus import write_corpus
from tests.ui.driver import spin
from tests.ui.plots import point_at


def opened(driver, paths):
    bench = driver.go("Fusion lab").bench
    before = bench.run
    driver.drop(paths)
    driver.until(lambda: bench.run is not before)
    driver.settle()
    return bench


def slide(driver, name, value):
    driver.find(QSlider, name).setValue(value)
    driver.settle()


def draw_every_view(driver, bench):
    """A fault in a `paintEvent` fails the test, by way of pytest-qt."""
    for tab in range(bench.tabs.count()):
        bench.tabs.setCurrentIndex(tab)
        driver.settle()
        driver.window.grab()
        assert driver.window.width() == 1366
        assert driver.window.minimumSizeHint().height() <= 728


def click_spot(canvas, words):
    canvas.grab()
    box = next(box for box, tip, _ in canvas.spots if words in tip)
    QTest.mouseClick(canvas, Qt.MouseButton.LeftButton, pos=box.center().toPoint())


def click_row(table, words):
    row = next(i for i, row in enumerate(table.cells.rows) if words in row.tip)
    at = table.visualRect(table.cells.index(row, 1)).center()
    QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=at)


def test_all_follows_the_sliders_and_the_station_is_untouched(driver, ada, monkeypatch):
    result = driver.identify(ada)
    driver.settle()
    engine, folder = driver.session.recognizers.engine, driver.window._launch.gallery

    def stored():
        return {p.name: p.read_bytes() for p in folder.iterdir() if not p.name.endswith("-shm")}

    before = stored()
    bench = driver.go("Fusion lab").bench
    driver.see("Match: Ada")
    clean = bench.run
    for value in range(10, 101, 10):
        driver.find(QSlider, "Face noise").setValue(value)
    slide(driver, "Speech noise", 60)
    assert bench.run.degradation == Degradation(noise=1, speech_noise=0.6)
    assert np.abs(bench.run.face.astype(int) - clean.face).mean() > 50
    assert bench.run.result.ranking.scores.max() < clean.result.ranking.scores.max() - 1
    played = []
    monkeypatch.setattr(speaker, "play", played.append)
    driver.click("Play the speech")
    assert driver.until(lambda: played)[0].std() > clean.speech.std()

    click_row(bench.ranks.rules, "Confidence Borda puts")
    click_spot(bench.ranks.links, "Grace")
    driver.see("Confidence Borda, for Grace")
    QTest.keyClick(bench.ranks.rules, Qt.Key.Key_Down)
    driver.see("Logistic regression, for Grace")
    bench.tabs.setCurrentIndex(1)
    bars = bench.scores.sorted.charts[Modality.VOICE].plot
    third = point_at(bars, 3, 1).partition(":")[0]
    point_at(bars, 3, 1, QEvent.Type.MouseButtonPress)
    driver.see(f"to a decision, for {third}")
    driver.choose("Pipeline", "two-level")
    driver.see("decides nothing")

    bench.tabs.setCurrentIndex(2)
    driver.choose("Candidate", "Ada")
    driver.choose("Kernel", "RBF")
    slide(driver, "Weights", 60)
    slide(driver, "Threshold", -80)
    errors, plot = bench.svm.variant.false_accepts, bench.svm.map.plot
    driver.see(f"{errors.sum()} of {len(errors)} impostors")
    assert errors.any()
    (trail,) = [series for series in plot.chart.series if series.label == "Trail from clean"]
    assert point_at(plot, trail.x[0], trail.y[0]) == "Clean"
    assert point_at(plot, trail.x[-1], trail.y[-1]) == "Ada"
    furthest = max(bench.svm.variant.boundary.genuine, key=lambda point: point[1])
    assert point_at(plot, *furthest[:2]).startswith(("Genuine", "False reject"))
    driver.click("Zoom in")
    draw_every_view(driver, bench)

    assert stored() == before
    again = engine.identify(engine.method.probe(read_take(ada)))
    assert (again.subject, again.candidates[0].score) == (
        result.subject,
        result.candidates[0].score,
    )
    assert again.ranking.boundary.threshold == result.ranking.boundary.threshold
    driver.click("Reset")
    driver.see("Match: Ada")


def test_a_tie_and_a_change_of_winner_are_marked(driver, ada):
    bench = opened(driver, ada)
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
    driver = start()
    driver.go("Fusion lab")
    driver.see("See why it decides")
    bench = opened(driver, ada[:1])
    driver.see("Nobody is enrolled")
    slide(driver, "Blur", 20)
    draw_every_view(driver, bench)
    assert not bench.probe.sliders["speech_noise"].isEnabled()

    engine = driver.session.recognizers.engine
    take = engine.method.acquire(read_take(ada), enrolling=True)
    enroll(engine, "<b>Ada</b>", [take])
    driver.session.records.refresh()
    driver.until(lambda: bench.run.orders and bench.run.degradation == Degradation(blur=0.2))
    draw_every_view(driver, bench)
    bench.tabs.setCurrentIndex(0)
    driver.see("SVM, for <b>Ada</b>")
    assert "Ada" not in bench.ranks.filled.text()


def test_a_corpus_has_its_own_gallery_and_sweep(driver, ada, tmp_path, monkeypatch):
    monkeypatch.setattr(sweep, "LEVELS", 3)
    bench = driver.go("Fusion lab").bench
    driver.click("Corpus")
    driver.pick(write_corpus(tmp_path / "trees"))
    driver.see("Match: ash")
    assert [person.name for person in bench.run.result.ranking.people] == ["ash", "birch", "cedar"]
    assert sorted(person.name for person in driver.gallery.people()) == ["Ada", "Edith", "Grace"]
    driver.click("Corpus probe")
    driver.type("Search", "nobody")
    driver.click("Open")
    driver.see("No probe has that")
    driver.type("Search", "alder")
    driver.click("Open")
    driver.see("a stranger, in the gallery of trees")
    assert bench.run.mate is None

    bench.tabs.setCurrentIndex(4)
    driver.click("Mask")
    driver.choose("Degradation to sweep", "Blur")
    driver.click("Sweep the corpus")
    driver.see("Rank-1 rate on trees against blur")
    driver.see("3 mated probes. A tie of n for first counts as 1 / n. Throughout: mask.")
    opened(driver, ada)
    driver.see("Match: Ada")
    assert bench.sweep.sweep.corpus == "trees"


def test_a_disguise_shows_in_the_voice_view(driver, ada):
    bench = opened(driver, ada)
    bench.tabs.setCurrentIndex(3)
    clean = int(driver.see("Median: ").split()[1])
    driver.find(QSlider, "Pitch").setValue(14)
    driver.see("+7.0 semitones")
    assert int(driver.see("; clean, ").split()[1]) == pytest.approx(1.5 * clean, rel=0.06)
    driver.click("Telephone line")
    driver.until(lambda: bench.run.degradation == Degradation(pitch=0.7, telephone=True))
    driver.settle()
    levels = bench.voice.spectrogram.figure.chart.values
    assert levels[20:100].max() > levels[140:].max() + 30
    opened(driver, ada[:1])
    driver.see("This probe has no speech")


def test_other_systems_scores_give_the_commands_tables_and_a_probe_to_inspect(start, tmp_path):
    people, rng = tuple(f"<i>{i}" for i in range(12)), np.random.default_rng(0)
    left, right = (5 + rng.random((12, 12)) + 2 * np.eye(12) for _ in range(2))
    left[7, [2, 3]] = 10, 9  # One system puts the probe's own person third.
    left[4] = right[4] = np.nan
    (folder := tmp_path / "scores").mkdir()
    paths = [folder / "left.csv", folder / "right-dev"]
    for path, scores in zip(paths, (left, 20 - right), strict=True):
        write_matrix(Matrix(path.stem, people, people, scores), path)
    driver = start()
    page = driver.go("Fusion lab")
    driver.drop([folder])
    report = benchmark_report(benchmark(read_scores(paths)))
    driver.see(report.summary)
    view = page.score_files
    view.tabs.setCurrentIndex(1)
    draw_every_view(driver, view)  # The first probe is the one whose comparisons all failed.
    view.tabs.setCurrentIndex(1)
    driver.choose("Probe", "Ranked 3, 1")
    click_row(view.ranks.rules, "Borda puts")
    driver.see("Borda, for <i>7")
    assert re.sub("<.*?>", "", view.ranks.filled.text()) == "R = 3 + 1 = 4"
    assert [column.values[0] for column in view.ranks.links.menu.chart().columns][-1] == 1
    view.tabs.setCurrentIndex(2)
    head, *rows = numbers(view.scores.charts["right-dev"].plot.chart)
    assert head == ["Series", "Rank", "Distance"]
    saved = [score for series, _, score in rows if series != "s₁ and μ"]
    assert saved == pytest.approx(sorted(20 - right[7]))

    paths[0].write_text("no table")
    driver.drop(paths)
    driver.see("left.csv")
    assert page.score_files is view


def test_files_that_hold_nothing(driver, ada, tmp_path):
    bench = opened(driver, ada)
    (tmp_path / "bad.png").write_bytes(b"not a picture")
    driver.drop([tmp_path / "bad.png"])
    driver.see("bad.png")
    assert bench.run.result.subject.name == "Ada"
    cv2.imwrite(str(tmp_path / "wall.png"), np.full((120, 160), 128, np.uint8))
    draw_every_view(driver, opened(driver, [tmp_path / "wall.png"]))
    driver.see("Retry. No face was found.")


def test_three_modalities_and_a_change_of_method(driver, ada, tmp_path):
    cv2.imwrite(str(eye := tmp_path / "5.iris.png"), draw_eye(1))
    bench = opened(driver, [*ada, eye])
    driver.go("Settings")
    driver.choose("Method", "Agrawal")
    driver.until(lambda: driver.session.recognizers.method.name == "agrawal2007")
    driver.go("Fusion lab")
    driver.until(lambda: bench.run.result.ranking.method.name == "agrawal2007")
    assert list(bench.run.result.ranking.readings) == list(Modality)
    draw_every_view(driver, bench)
    assert [lane.name for lane in bench.scores.lanes.trace.lanes][:2] == ["face-haar", "face-kdda"]


def test_a_candidate_far_down_a_large_gallery_stays_in_sight(driver, ada):
    bench, method = opened(driver, ada[:1]), driver.session.recognizers.method
    clean = bench.run.result.presentation
    own = method.templates(clean.samples[Modality.FACE])
    people = [stand_in(i, f"P{i}") for i in range(2000)]
    templates = {name: dict.fromkeys(range(2000), own[name]) for name in own}
    face = method.recognizers[0].name
    templates[face] = {i: np.roll(own[face], i % 1500, axis=-1) for i in range(2000)}
    experiment = Experiment(Watchlist(method, people, templates), clean, fpir=0.01)
    bench.begin(experiment)
    bench.ranks.links.picked.emit(last := int(experiment.first.orders[None].costs.argmax()))
    bench.ranks.links.grab()
    tips = [tip for _, tip, _ in bench.ranks.links.spots]
    assert len(tips) <= 24
    assert sum(tip.startswith(f"P{last}\n") for tip in tips) == 2
    draw_every_view(driver, bench)


def test_the_demo_opens_it_filled_and_sweeps(start, ada, monkeypatch):
    monkeypatch.setattr(script, "CAST", script.CAST[:2])
    driver = start(Mode.DEMO)
    bench = driver.go("Fusion lab").bench
    driver.see(f"Match: {script.CAST[0].name}")
    driver.click("Sweep")
    driver.until(lambda: bench.run.degradation.noise > 0)
    driver.click("Reset")
    driver.until(lambda: bench.run.degradation == CLEAN)
    bench.probe._rise.setDuration(1)
    driver.click("Sweep")
    driver.see("The candidate's place against face noise")
    driver.settle()
    assert bench.run.degradation == Degradation(noise=1)
    assert bench.sweep.card.figure.chart.texts[2][0] == "1"
    opened(driver, ada)
    assert bench.sweep.sweep is None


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
