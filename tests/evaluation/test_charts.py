import csv
from xml.etree import ElementTree

import cv2
import numpy as np
import pytest

from station.core.biometrics import Modality
from station.engine.methods import load_method
from station.errors import StationError
from station.evaluation.charts.chart import Axis, Bars, Chart, Column, Heatmap, Mark, Raster, Series
from station.evaluation.charts.drawing import render
from station.evaluation.charts.saving import save_chart
from station.evaluation.charts.svm_map import MapPlane, outlines

UNIT = Axis("$x^$", (0, 1))
EVERY_MARK = Chart(
    "",
    UNIT,
    UNIT,
    [
        Series(mark.name, np.array([0.1, 0.5]), np.array([0.2, 1 / 3]), "face", mark)
        for mark in Mark
    ],
)


def rows(chart, path):
    save_chart(chart, path)
    return list(csv.reader(path.read_text("utf-8-sig").splitlines()))


def test_each_picture_format_is_what_its_suffix_says_and_always_the_same(tmp_path):
    for suffix in ("svg", "pdf", "PNG"):
        save_chart(EVERY_MARK, tmp_path / f"c.{suffix}")
        assert (tmp_path / f"c.{suffix}").read_bytes() == render(EVERY_MARK, suffix.lower())
    assert ElementTree.parse(tmp_path / "c.svg").getroot().tag.endswith("svg")
    assert (tmp_path / "c.pdf").read_bytes().startswith(b"%PDF")
    assert cv2.imread(str(tmp_path / "c.PNG")).shape == (1080, 1500, 3)
    with pytest.raises(StationError, match=r"not as c\.gif"):
        save_chart(EVERY_MARK, tmp_path / "c.gif")


def test_the_numbers_are_exact(tmp_path):
    assert rows(EVERY_MARK, tmp_path / "c.csv")[2] == ["LINE", "0.5", str(1 / 3)]
    x, y = Axis("x", (0, 1), ticks={0: "a", 1: "b"}), Axis("y", (0, 0), ticks={0: "c"})
    found = rows(Heatmap("", x, y, np.array([[0.25, 1]])), tmp_path / "h.csv")
    assert found == [["x", "y", "Share"], ["a", "c", "0.25"], ["b", "c", "1.0"]]


def test_a_raster_is_saved_as_the_value_at_the_middle_of_each_cell(tmp_path):
    values = np.array([[1, 2], [3, np.nan]])
    raster = Raster("Power", Axis("s", (0, 1)), Axis("Hz", (0, 400)), values, "dB", (0, 3))
    assert rows(raster, tmp_path / "r.csv") == [
        ["Series", "s", "Hz", "dB"],
        ["Power", "0.25", "100.0", "1.0"],
        ["Power", "0.25", "300.0", "3.0"],
        ["Power", "0.75", "100.0", "2.0"],
        ["Power", "0.75", "300.0", ""],
    ]


def test_names_on_bars_stay_text(tmp_path):
    columns = [Column("Rank", [1, np.nan]), Column("Score", [-0.5, 2.0], "face")]
    bars = Bars("", "Person", ["=cmd()", "$x^$ <b>" * 40], columns)
    found = rows(bars, tmp_path / "b.csv")
    assert found[:2] == [["Person", "Rank", "Score"], ["'=cmd()", "1", "-0.5"]]
    assert found[2] == [bars.names[1], "", "2.0"]
    assert ElementTree.fromstring(render(bars, "svg")).tag.endswith("svg")


def test_outlines_are_closed_and_separated():
    mask = np.zeros((200, 200), bool)
    mask[10:20, 30:50] = mask[100:150, 100:150] = True
    x, y = outlines(mask, np.arange(200) / 2)
    (gap,) = np.flatnonzero(np.isnan(x))
    ring = list(zip(x[gap + 1 :], y[gap + 1 :], strict=True))
    assert ring[0] == ring[-1]
    assert set(ring) == {(15, 5), (15, 9.5), (24.5, 9.5), (24.5, 5)}


def test_a_saved_map_shows_its_regions_and_names_nobody(tmp_path):
    boundary = load_method("standard", None).fusion.boundary({}, fmr=1e-3)
    plane = MapPlane(boundary, (Modality.FACE, Modality.VOICE), boundary.limits)
    marks = plane.candidates(np.array([[9.0, 9, np.nan]]), ["Ada"], [0])
    chart = plane.chart(plane.regions(np.full(3, np.nan)) + marks)
    assert "Ada" not in str(rows(chart, tmp_path / "m.csv")) + render(chart, "svg").decode()
    save_chart(chart, tmp_path / "m.png")
    picture = cv2.imread(str(tmp_path / "m.png")).astype(int)
    lean = picture[..., 1] - picture[..., 2]
    match, conflict = np.median(lean[200:300, 1100:1300]), np.median(lean[850:900, 1100:1300])
    assert conflict < -8 < 8 < match


@pytest.mark.parametrize("mark", list(Mark), ids=lambda mark: mark.name)
def test_every_mark_shows_in_its_colour(mark):
    series = Series("", np.array([0.2, 0.8, 0.5]), np.array([0.2, 0.3, 0.8]), "bad", mark, 1, False)
    drawn = render(Chart("", UNIT, UNIT, [series]), "png", size=(160, 120), zoom=1)
    picture = cv2.imdecode(np.frombuffer(drawn, np.uint8), cv2.IMREAD_COLOR).astype(int)
    assert np.count_nonzero(picture[..., 2] - picture[..., 0] > 40) > 20
