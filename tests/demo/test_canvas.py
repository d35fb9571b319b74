import numpy as np
import pytest

from station.demo.canvas import WHITE, Canvas, colour, curve, oval, ring, stroke


def blank(scale=1.0):
    return Canvas(np.zeros((100, 100, 4), np.uint8), (50, 50), scale)


def painted(canvas):
    return canvas.pixels[..., 3].sum() / 255


def test_a_colour_code_becomes_blue_green_red():
    assert colour("#ff8001").tolist() == [1, 128, 255]


def test_a_curve_passes_through_its_points():
    points = [(0, 0), (10, 5), (20, -3), (25, 9)]
    assert curve(*points)[::8] == pytest.approx(np.array(points))


@pytest.mark.parametrize("soft", [0, 1, 4])
def test_a_disc_keeps_its_place_and_area_however_soft(soft):
    canvas = blank(scale=2)
    canvas.paint(oval(3, -2, 12), WHITE, soft=soft)
    alpha = canvas.pixels[..., 3]
    centre = [np.average(axis + 0.5, weights=alpha) for axis in np.indices(alpha.shape)]
    assert centre == pytest.approx([46, 56], abs=0.5)
    assert np.sqrt(painted(canvas) / np.pi) == pytest.approx(24, abs=0.3 + 0.7 * soft)


def test_paint_is_premultiplied_and_its_edges_are_smooth():
    canvas = blank()
    canvas.paint(oval(0, 0, 30), colour("#c86400"), 0.5)
    assert canvas.pixels[50, 50] == pytest.approx([0, 50, 100, 128], abs=1)
    assert len(np.unique(canvas.pixels[..., 3])) > 10


def test_paint_stays_within_a_mask():
    canvas = blank()
    left = canvas.mask(stroke(curve((-50, 0), (0, 0)), 100))
    canvas.paint(oval(0, 0, 30), WHITE, within=left)
    assert painted(canvas) == pytest.approx(np.pi * 30**2 / 2, rel=0.03)
    assert not canvas.pixels[:, 51:].any()


def test_paint_beyond_the_edge_is_cut_off():
    canvas = blank()
    canvas.paint(oval(200, -200, 20), WHITE)
    canvas.paint(oval(-50, 50, 20), WHITE)
    assert painted(canvas) == pytest.approx(np.pi * 20**2 / 4, rel=0.03)


def test_a_ring_is_hollow_and_unbroken():
    canvas = blank()
    canvas.paint(ring(oval(0, 0, 30), 4), WHITE)
    angles = np.linspace(0, 2 * np.pi, 300)
    x, y = (50 + 30 * np.array([np.cos(angles), np.sin(angles)])).astype(int)
    assert canvas.pixels[y, x, 3].min() == 255
    assert not canvas.pixels[35:65, 35:65].any()
