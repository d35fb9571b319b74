import numpy as np
import pytest

from station.core import binary_codes


def random_codes(count, bits, *, kept=1.0, seed=0):
    rng = np.random.default_rng(seed)
    plain = [(rng.random(bits) < 0.5, rng.random(bits) < kept) for _ in range(count)]
    return plain, np.stack([binary_codes.pack(*code) for code in plain])


def test_distances_agree_with_counting_bit_by_bit(monkeypatch):
    monkeypatch.setattr(binary_codes, "_BLOCK_WORDS", 512)
    plain, packed = random_codes(300, 203, kept=0.7)
    expected = [[np.mean((a != b)[m & n]) for b, n in plain] for a, m in plain[:3]]
    np.testing.assert_allclose(binary_codes.distances(packed[:3], packed), expected)


def test_codes_with_no_bit_in_common_are_at_chance():
    bits, left = np.ones(64, bool), np.arange(64) < 32
    one, other = binary_codes.pack(bits, left)[None], binary_codes.pack(bits, ~left)[None]
    assert (
        binary_codes.distances(one, other) == binary_codes.distances(one, other, typical=0.3) == 0.5
    )


@pytest.mark.parametrize("kept", [0.15, 0.5, 1.0])
def test_impostors_spread_alike_however_many_bits_are_compared(kept):
    _, packed = random_codes(120, 4096, kept=kept)
    scores = binary_codes.distances(packed[:60], packed[60:], typical=0.25)
    assert scores.std() == pytest.approx(0.5 / np.sqrt(1024), rel=0.06)


def test_a_subject_is_as_near_as_their_nearest_image():
    templates = [np.array([5.0, 2.0]), np.array([9.0]), np.array([0.0, 7.0, 3.5])]
    match = binary_codes.nearest(templates, lambda probe, rows: np.abs(rows - probe))
    assert match(np.array(3.0)).tolist() == [1, 6, 0.5]


def test_haar_details_are_those_of_the_decimated_transform():
    image = np.random.default_rng(0).random((8, 8), np.float32)
    a, b, c, d = image[::2, ::2], image[::2, 1::2], image[1::2, ::2], image[1::2, 1::2]
    bands = {
        (True, False): b + d - a - c,
        (False, True): c + d - a - b,
        (True, True): a + d - b - c,
    }
    for (across, down), expected in bands.items():
        detail = binary_codes.haar_detail(image, size=(2, 2), across=across, down=down)
        np.testing.assert_allclose(detail[1::2, 1::2], expected / 4, atol=1e-6)


def test_weak_and_masked_responses_are_not_trusted():
    responses, mask = np.array([[[0.1, -3, 2, -1, 9]]]), np.array([[1, 1, 1, 1, 0]], bool)
    assert binary_codes.fragile_bit_mask(responses, mask, fragile=0.5).ravel().tolist() == [
        0,
        1,
        1,
        0,
        0,
    ]
    assert not binary_codes.fragile_bit_mask(responses, mask & False, fragile=0.5).any()
