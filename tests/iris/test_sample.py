import cv2
import numpy as np
import pytest

from station.core import wording
from station.demo.eyes import draw_eye
from station.errors import AcquisitionError
from station.iris.geometry import Circle, Segmentation, unwrap
from station.iris.picture import annotate
from station.iris.sample import LONGEST, acquire_iris


def scaled(image, scale, how=None):
    how = how or (cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
    return cv2.resize(image, None, fx=scale, fy=scale, interpolation=how)


def discs(*, iris=130, grain=9):
    """A pupil of radius 36 at (333, 222), in a limbus of radius 110 at (330, 220)."""
    image = np.full((480, 640), 210, np.uint8)
    cv2.circle(image, (330, 220), 110, iris, -1, cv2.LINE_AA)
    cv2.circle(image, (333, 222), 36, 15, -1, cv2.LINE_AA)
    noise = np.random.default_rng(0).normal(0, grain, image.shape)
    return cv2.GaussianBlur(np.clip(image + noise, 0, 255), (0, 0), 0.8).astype(np.uint8)


def with_lids(image, top, bottom):
    image = image.copy()
    image[:top] = image[bottom:] = 200
    return image


@pytest.mark.parametrize("iris", [50, 130, 185])
def test_both_circles_are_found_in_dark_and_light_irises(iris):
    found = acquire_iris(discs(iris=iris)).segmentation
    assert list(vars(found.pupil).values()) == pytest.approx([333, 222, 36], abs=1.5)
    assert list(vars(found.limbus).values()) == pytest.approx([330, 220, 110], abs=2.5)


def test_a_ring_of_lamps_in_the_pupil_is_not_taken_for_its_edge():
    image = discs()
    for lamp in Circle(333, 222, 16).points(np.arange(8) * np.pi / 4):
        cv2.circle(image, (round(lamp.real), round(lamp.imag)), 5, 255, -1)
    assert acquire_iris(image).segmentation.pupil.radius == pytest.approx(36, abs=1.5)


def test_lids_lashes_and_reflections_are_masked():
    image = with_lids(discs(), 165, 300)
    cv2.circle(image, (400, 230), 5, 255, -1)
    cv2.line(image, (270, 165), (265, 205), 20, 3)
    mask = acquire_iris(image).segmentation.mask
    assert not mask[:165].any()
    assert not mask[300:].any()
    assert not mask[[230, 190, 222], [400, 267, 333]].any()
    assert mask[225:270, 245:285].mean() > 0.95


def test_the_strip_runs_outwards_and_clockwise_and_masks_what_is_off_the_image():
    y, x = np.mgrid[:180, :201]
    where = Segmentation(Circle(100, 100, 26), Circle(100, 100, 90), np.ones(x.shape, bool))
    strip, mask = unwrap(y.astype(np.uint8), where)
    np.testing.assert_allclose(strip[:50, 128], 126.5 + np.arange(50), atol=0.5)
    assert (strip[:, 0] == 100).all()
    assert mask[:50].all()
    assert not mask[-5:, 128].any()


@pytest.mark.parametrize("scale", [0.6, 1, 2, 7])
def test_any_resolution_is_read_and_its_data_gives_the_same_sample(scale):
    sample = acquire_iris(scaled(draw_eye(1), scale))
    assert max(sample.data.shape) == min(320 * scale, LONGEST)
    relative = sample.quality.measures["radius"] * 320 / sample.data.shape[1]
    assert relative == pytest.approx(acquire_iris(draw_eye(1)).segmentation.limbus.radius, rel=0.03)
    again = acquire_iris(sample.data)
    assert again.quality == sample.quality
    assert np.array_equal(again.strip, sample.strip)
    assert np.array_equal(again.strip_mask, sample.strip_mask)


def test_a_colour_frame_gives_the_same_strip():
    eye = draw_eye(1)
    assert np.array_equal(acquire_iris(np.dstack([eye] * 3)).strip, acquire_iris(eye).strip)


@pytest.mark.parametrize(
    ("image", "flaw"),
    [(scaled(draw_eye(1), 0.55), "small"), (with_lids(discs(), 184, 262), "half hidden")],
)
def test_a_poor_iris_gets_its_flaw_and_advice(image, flaw):
    quality = acquire_iris(image).quality
    assert wording.adjective(quality.flaw) == flaw
    assert quality.value < 0.7


TOO_LITTLE = {
    "black": (np.zeros((480, 640), np.uint8), "no open eye"),
    "white": (np.full((480, 640), 255, np.uint8), "no open eye"),
    "empty": (np.zeros((0, 0), np.uint8), "no open eye"),
    "sliver": (np.zeros((64, 1280), np.uint8), "no open eye"),
    "ribbon": (np.zeros((70, 9000), np.uint8), "no open eye"),
    "noise": (np.random.default_rng(0).integers(0, 256, (280, 320), np.uint8), "no open eye"),
    "closed": (with_lids(discs(), 245, 255), "no open eye"),
    "far": (scaled(draw_eye(1), 0.3), "pixels across"),
    "enlarged": (scaled(scaled(draw_eye(1), 0.1), 10), "enlarged"),
    "blurred": (cv2.GaussianBlur(draw_eye(1), (0, 0), 5), "blurred"),
    "plain discs": (discs(grain=0), "texture"),
}


@pytest.mark.parametrize("case", TOO_LITTLE)
def test_too_little_iris_is_refused_with_the_reason(case):
    image, reason = TOO_LITTLE[case]
    with pytest.raises(AcquisitionError, match=f"too little iris.*{reason}"):
        acquire_iris(image)


def test_webcam_frames_and_enlarged_crops_of_their_eyes_are_refused(corpora):
    from station.face.cascade import CascadeFinder

    finder, tried = CascadeFinder(), 0
    for path in sorted((corpora / "webcam/enroll").glob("*/*.jpg"))[::6]:
        frame = cv2.imread(str(path))
        for face in finder(frame):
            eye = cv2.getRectSubPix(frame, (48, 42), face.eyes[0].tolist())
            for image in (frame, scaled(eye, 2), scaled(eye, 7), scaled(eye, 13)):
                tried += 1
                with pytest.raises(AcquisitionError, match="too little iris"):
                    acquire_iris(image)
    assert tried >= 20


def test_the_picture_tints_what_is_hidden_and_leaves_the_iris_alone():
    sample = acquire_iris(with_lids(discs(), 165, 480))
    coloured = np.ptp(annotate(sample), axis=2) > 0
    assert coloured[[140, 220, 222], [330, 440, 369]].all()
    assert not coloured[[250, 222, 20], [270, 333, 20]].any()
