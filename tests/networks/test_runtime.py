import weakref
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress

import numpy as np

from station.core.folders import cache_folder
from station.core.parallel import in_parallel
from station.errors import ModelError
from station.networks.cache import recall, remember
from station.networks.catalogue import YUNET
from station.networks.runtime import CLASHES, Network


def test_the_cache_gives_back_only_an_undamaged_file_of_the_same_recipe():
    remember("network", 1, b"first")
    remember("network", 2, b"second")
    assert (recall("network", 1), recall("network", 2)[:]) == (None, b"second")
    [path] = cache_folder().glob("networks/network.*")
    for damaged in (b"secone", b""):
        path.write_bytes(damaged)
        assert recall("network", 2) is None


def test_every_caller_of_a_damaged_network_is_told(tmp_path):
    (tmp_path / YUNET.file).write_bytes(b"not a network")
    network = Network(tmp_path / YUNET.file, shape=[1, 3, -1, -1])
    with ThreadPoolExecutor(4) as pool:
        loads = [pool.submit(network.load) for _ in range(8)]
    assert all(isinstance(load.exception(), ModelError) for load in loads)


def test_threads_get_what_opencv_gets_compiled_or_recalled(models):
    import cv2

    batch = np.random.default_rng(0).uniform(0, 255, (1, 3, 96, 128)).astype(np.float32)
    reference = cv2.dnn.readNet(str(models / YUNET.file))
    reference.setInput(batch)
    names = reference.getUnconnectedOutLayersNames()
    expected = dict(zip(names, reference.forward(names), strict=True))
    for _ in range(2):
        network = Network(models / YUNET.file, shape=[1, 3, -1, -1])
        for outputs in in_parallel(network, [batch] * 8):
            assert outputs.keys() == expected.keys()
            for name, values in expected.items():
                tolerance = 0.03 if name.startswith(("cls", "obj")) else 0.2
                assert np.abs(outputs[name] - values).max() < tolerance, name


def test_a_network_at_rest_is_tidied_by_another_and_then_gives_the_same(models, monkeypatch):
    resting, busy = (Network(models / YUNET.file, shape=[1, 3, -1, -1]) for _ in range(2))
    batch = np.random.default_rng(0).uniform(0, 255, (1, 3, 96, 128)).astype(np.float32)
    before, trims = resting(batch), []
    monkeypatch.setattr("station.networks.runtime.release_freed", lambda: trims.append(1))
    monkeypatch.setattr("station.networks.runtime.REST_SECONDS", 0)
    busy(batch)
    assert trims
    assert all((values == before[name]).all() for name, values in resting(batch).items())


def test_an_unloaded_network_comes_back_without_its_files(models, tmp_path):
    (path := tmp_path / YUNET.file).write_bytes((models / YUNET.file).read_bytes())
    network = Network(path, shape=[1, 3, 32, 32])
    batch = np.random.default_rng(0).uniform(0, 255, (1, 3, 32, 32)).astype(np.float32)
    before, copy = network(batch), weakref.ref(network._idle[0])
    network.unload()
    assert copy() is None
    for file in (path, *cache_folder().glob("networks/*_32_32_*")):
        with suppress(PermissionError):  # Windows keeps a file that is mapped.
            file.unlink()
    assert all((values == before[name]).all() for name, values in network(batch).items())


def test_a_network_that_could_not_be_cached_is_not_unloaded(models, monkeypatch):
    monkeypatch.setattr("station.networks.runtime.recall", lambda name, recipe: None)
    network = Network(models / YUNET.file, shape=[1, 3, 64, 64])
    network.load()
    copy = weakref.ref(network._idle[0])
    network.unload()
    assert copy() is not None


def test_two_threads_get_a_copy_each_only_if_they_often_meet(models):
    network = Network(models / YUNET.file, shape=[1, 3, 32, 32], streams=2)
    network.load()

    def meet(timeout):
        """Whether a second caller is served while the first holds the network."""
        with ThreadPoolExecutor(1) as pool, network._borrowed():
            second = pool.submit(network.load)
            return bool(wait([second], timeout).done)

    assert not meet(0.1)
    for _ in range(CLASHES):
        meet(0.1)
    assert meet(30)
