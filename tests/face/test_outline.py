import cv2
import numpy as np
import pytest

from station.core.biometrics import Quality
from station.face.geometry import Face
from station.face.outline import gradient_vector_flow, outline, outlines
from station.face.sample import FaceSample


def oval(half_width=50, half_height=66, *, quality=1.0):
    """An oval in a box 120 wide. Upright, it is half that size."""
    image = np.full((220, 200, 3), (60, 140, 60), np.uint8)
    cv2.ellipse(image, (100, 110), (half_width, half_height), 0, 0, 360, (130, 150, 210), -1)
    face = Face(np.array([40.0, 50, 120, 120]), np.array([[76.6, 96], [123.4, 96]]))
    return FaceSample(image, Quality(quality, {}), face)


def test_the_flow_points_at_an_edge_from_where_there_is_no_gradient():
    edges = np.zeros((21, 21))
    edges[:, 10] = 1
    flow = gradient_vector_flow(edges)
    assert (flow[:, :10, 0] > 0).all()
    assert (flow[:, 11:, 0] < 0).all()
    assert not flow[..., 1].any()


@pytest.mark.parametrize("size", [(40, 56), (58, 72), (42, 72)])
def test_the_snake_leaves_its_start_for_the_edge_of_the_face(size):
    found = outline(oval(*size))
    assert np.ptp(found.contour, axis=0) == pytest.approx(size, abs=2.5)
    face = found.grey > found.grey[0, 0] + 30
    assert (face & found.mask).sum() / (face | found.mask).sum() > 0.9


def test_with_no_edge_the_snake_stays_near_its_start():
    assert np.ptp(outline(oval(500, 500)).contour, axis=0) == pytest.approx((50, 67), abs=6)


def test_a_sample_is_outlined_once():
    sample = oval()
    assert outline(sample) is outline(sample)


def test_the_best_of_the_early_and_of_the_late_samples_are_chosen():
    samples = [oval(quality=value) for value in (0.8, 0.9, 0.3, 0.2)]
    assert outlines(samples, most=2) == [outline(samples[1]), outline(samples[2])]
