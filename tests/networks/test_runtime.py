import numpy as np
import pytest

from station.core.folders import cache_folder
from station.core.parallel import in_parallel
from station.core.subspace import unit
from station.networks.cache import recall, remember
from station.networks.catalogue import CAMPPLUS, SFACE, YUNET
from station.networks.runtime import SETTINGS, Network


def test_the_cache_gives_back_only_an_undamaged_file_of_the_same_recipe():
    remember("network", 1, b"first")
    remember("network", 2, b"second")
    assert (recall("network", 1), recall("network", 2)) == (None, b"second")
    [path] = cache_folder().glob("networks/network.*")
    path.write_bytes(b"secone")
    assert recall("network", 2) is None


def test_threads_get_what_opencv_gets_compiled_or_recalled(models):
    import cv2

    batch = np.random.default_rng(0).uniform(0, 255, (1, 3, 96, 128)).astype(np.float32)
    reference = cv2.dnn.readNet(str(models / YUNET.file))
    reference.setInput(batch)
    expected = reference.forward("cls_8")
    for _ in range(2):
        network = Network(models / YUNET.file, shape=[1, 3, -1, -1])
        for outputs in in_parallel(network, [batch] * 8):
            assert outputs["cls_8"] == pytest.approx(expected, abs=0.03)


@pytest.mark.parametrize(
    ("model", "shape", "sizes", "output"),
    [
        (SFACE, [1, 3, 112, 112], [(1, 3, 112, 112)], "fc1"),
        (CAMPPLUS, [1, -1, 80], [(1, 50, 80), (1, 150, 80), (1, 250, 80)], "embedding"),
    ],
    ids=["SFace", "CAM++"],
)
def test_a_processor_without_bfloat16_gets_the_same(
    models, monkeypatch, model, shape, sizes, output
):
    rng = np.random.default_rng(0)
    low, high = (0, 255) if model is SFACE else (-3, 3)
    batches = [rng.uniform(low, high, size).astype(np.float32) for size in sizes]

    def embeddings():
        network = Network(models / model.file, shape=shape)
        return unit(np.array([network(batch)[output][0] for batch in batches]))

    usual = embeddings()
    monkeypatch.setitem(SETTINGS, "INFERENCE_PRECISION_HINT", "f32")
    assert (usual * embeddings()).sum(axis=1).min() > 0.995
