import cv2
import numpy as np
import pytest

from station.face.restore import blur, grain, restore, sharpen


def scene(side=112):
    """Texture whose power falls as a face's does."""
    rng = np.random.default_rng(0)
    frequency = np.hypot(np.fft.fftfreq(side)[:, None], np.fft.rfftfreq(side)).clip(0.01)
    texture = np.fft.irfft2(np.fft.rfft2(rng.standard_normal((side, side))) * frequency**-1.5)
    return cv2.normalize(texture, None, 0, 255, cv2.NORM_MINMAX).astype(np.uint8)


@pytest.mark.parametrize("sigma", [1.5, 2.0, 3.0])
def test_a_known_blur_is_measured(sigma):
    assert blur(cv2.GaussianBlur(scene(), (0, 0), sigma)) == pytest.approx(sigma, rel=0.2)


def test_known_noise_is_measured():
    noise = np.random.default_rng(1).normal(100, 12, (112, 112)).astype(np.float32)
    assert grain(noise) == pytest.approx(12, rel=0.1)


def test_sharpening_brings_a_blurred_picture_nearer_and_leaves_a_sharp_one():
    sharp = cv2.cvtColor(scene(), cv2.COLOR_GRAY2BGR)
    soft = cv2.GaussianBlur(sharp, (0, 0), 2.5)
    assert cv2.norm(sharpen(soft), sharp) < 0.85 * cv2.norm(soft, sharp)
    assert sharpen(sharp) is sharp


def test_a_dim_picture_is_brightened():
    dim = cv2.cvtColor(scene() // 6, cv2.COLOR_GRAY2BGR)
    assert np.quantile(restore(dim), 0.99) == pytest.approx(200, abs=10)
