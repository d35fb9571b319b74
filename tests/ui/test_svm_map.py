from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QRect, Qt
from PySide6.QtWidgets import QGraphicsView

from station.core.biometrics import Modality
from station.engine.methods import load_method
from station.engine.result import Candidate, Standing
from station.engine.watchlist import stand_in
from station.ui.plots.svm_map import SvmMap
from station.ui.theme.current import colours, theme
from tests.ui.driver import spin
from tests.ui.plots import point_at

COMPARED = {Modality.FACE: Standing(1, 0.0)}


def region(colour):
    """By the hue: green for a match, red for a conflict, and grey for neither."""
    lean = colour.green() - colour.red()
    return "match" if lean > 8 else "conflict" if lean < -8 else "unknown"


def verdicts(boundary, points):
    refusal = np.where(boundary.conflicts(points), "conflict", "unknown")
    return np.where(boundary.accepts(points), "match", refusal)


@pytest.mark.parametrize("method", ["standard", "agrawal2007"])
@pytest.mark.parametrize("pair", list(combinations(Modality, 2)))
@pytest.mark.parametrize("third", [np.nan, 0.1, 0.45])
def test_the_picture_agrees_with_the_decision(qtbot, method, pair, third):
    theme().choose("light")
    boundary = load_method(method, None).fusion.boundary({}, fmr=1e-3)
    boundary = replace(boundary, genuine=np.empty((0, 3)), impostor=np.empty((0, 3)))
    low, high = boundary.limits
    axes = [modality.axis for modality in pair]
    held = np.full(3, low + third * (high - low))
    held[axes] = high
    chart = SvmMap()
    qtbot.addWidget(chart)
    chart.resize(700, 600)
    chart.show_boundary(
        boundary, pair, [Candidate(stand_in(1, "A"), 0, 0, None, False, held, COMPARED)]
    )
    chart.show()
    spin()
    spin()
    picture = chart.plot.grab().toImage()

    points = np.tile(held, (300, 1))
    points[:, axes] = np.random.default_rng(0).uniform(low, high - (high - low) / 6, (300, 2))
    nudges = np.zeros((4, 1, 3))
    nudges[..., axes] = np.array([[[-1, -1]], [[-1, 1]], [[1, -1]], [[1, 1]]]) * (high - low) / 80
    wanted = verdicts(boundary, points)
    is_clear = (verdicts(boundary, points + nudges) == wanted).all(axis=0)
    drawn = [
        region(picture.pixelColor(chart.plot.position(*p[axes]).toPoint()))
        for p in points[is_clear]
    ]
    assert is_clear.sum() > 200
    assert drawn == wanted[is_clear].tolist()


def test_pointing_at_a_candidate_names_them_as_plain_text(qtbot):
    chart, boundary = SvmMap(), load_method("standard", None).fusion.boundary({}, fmr=1e-3)
    qtbot.addWidget(chart)
    candidates = [
        Candidate(stand_in(1, name), row, 0, None, False, np.array(point), COMPARED)
        for row, name, point in [(4, "First", [20, 20, np.nan]), (7, "<b>A", [-5, -5, np.nan])]
    ]
    candidates.append(
        Candidate(stand_in(2, "Not compared"), 9, 0, None, False, np.full(3, np.nan), {})
    )
    chart.show_boundary(boundary, (Modality.FACE, Modality.VOICE), candidates)
    chart.resize(600, 400)
    chart.show()
    assert point_at(chart.plot, 5, 15) == "First"
    assert point_at(chart.plot, 0, 0) == "First"
    assert point_at(chart.plot, -5, -5) == "<b>A"
    assert chart.plot.tag.textFormat() is Qt.TextFormat.PlainText
    with qtbot.waitSignal(chart.plot.picked) as picked:
        point_at(chart.plot, -5, -5, QEvent.Type.MouseButtonPress)
    assert picked.args == [7]


def test_a_dot_that_moves_leaves_no_trace_on_the_screen(qtbot):
    """Even if part of the plot is painted before its scene has heard of the move."""
    chart, boundary = SvmMap(), load_method("standard", None).fusion.boundary({}, fmr=1e-3)
    qtbot.addWidget(chart)
    chart.resize(600, 400)
    chart.show()
    spin()
    for x, y in ((0, 0), (5, 5), (18, -10), (-10, 18)):
        one = Candidate(stand_in(1, "A"), 0, 0, None, False, np.array([x, y, np.nan]), COMPARED)
        chart.show_boundary(boundary, (Modality.FACE, Modality.VOICE), [one], named=False)
        chart.plot.findChild(QGraphicsView).viewport().repaint(QRect(0, 0, 250, 250))
        spin()
        spin()
    screen = chart.screen().grabWindow(chart.winId()).toImage()
    old, new = (
        screen.pixelColor(chart.plot.mapTo(chart, chart.plot.position(*at).toPoint())).name()
        for at in ((18, -10), (-10, 18))
    )
    assert new == colours().accent != old
