"""However the published networks are rewritten and rounded, their embeddings stay in place."""

import platform

import cv2
import numpy as np
import pytest

from station.core.subspace import unit
from station.errors import ModelError
from station.face.restore import restore
from station.face.sample import acquire_faces
from station.face.sface import align
from station.face.yunet import YuNet
from station.media.takes import find_takes
from station.networks.catalogue import CAMPPLUS, SFACE
from station.networks.graphs import constant, ops, ov
from station.networks.quantization import quantize
from station.networks.runtime import Network, precision, prepared
from station.voice.spectrum import filter_banks

SHAPES = {SFACE: [1, 3, 112, 112], CAMPPLUS: [1, -1, 80]}
BOTH = pytest.mark.parametrize("model", SHAPES, ids=["SFace", "CAM++"])


def run(graph, inputs):
    compiled = ov.compile_model(graph, "CPU", {"INFERENCE_PRECISION_HINT": "f32"})
    return np.array([compiled([one])[0].ravel() for one in inputs])


@pytest.fixture(scope="module")
def published(corpora, models):
    """For each network, real inputs and what the file's own graph makes of them."""
    takes = [files.read() for files in find_takes(corpora / "wild" / "dev")[::45]]
    finder = YuNet(models)
    faces = [restore(align(*acquire_faces(take.frames, finder))) for take in takes]
    banks = np.concatenate([filter_banks(take.audio) for take in takes])
    # Less than one segment, exactly one, and one or two with a part of another.
    speech = [banks[3 * frames :][:frames] for frames in (150, 200, 250)] + [banks[:450]]
    inputs = {
        SFACE: [cv2.dnn.blobFromImage(face) for face in faces],
        CAMPPLUS: [(one - one.mean(axis=0))[None] for one in speech],
    }
    graphs = {m: prepared(ov.Core().read_model(models / m.file), SHAPES[m]) for m in SHAPES}
    return {model: (inputs[model], run(graphs[model], inputs[model])) for model in SHAPES}


@BOTH
def test_in_float32_the_rewritten_network_is_the_published_one(
    model, models, published, monkeypatch
):
    monkeypatch.setenv("STATION_PRECISION", "float32")
    inputs, expected = published[model]
    network = Network(models / model.file, shape=SHAPES[model], streams=1)
    found = np.array([next(iter(network(one).values())).ravel() for one in inputs])
    assert found == pytest.approx(expected, abs=1e-3)


@BOTH
@pytest.mark.parametrize("asked", ["", "int8"], ids=["by default", "int8"])
def test_in_quicker_numbers_embeddings_stay_in_place(model, asked, models, published, monkeypatch):
    monkeypatch.setenv("STATION_PRECISION", asked)
    inputs, expected = published[model]
    network = Network(models / model.file, shape=SHAPES[model])
    found = np.array([next(iter(network(one).values())).ravel() for one in inputs])
    assert (unit(found) * unit(expected)).sum(axis=1).min() > 0.995


def test_integers_are_used_only_on_request(monkeypatch):
    monkeypatch.delenv("STATION_PRECISION", raising=False)
    assert "float" in precision()
    monkeypatch.setenv("STATION_PRECISION", "INT8")
    assert precision() == "int8"
    monkeypatch.setenv("STATION_PRECISION", "int4")
    with pytest.raises(ModelError, match="float32 or int8, not 'int4'"):
        precision()


def test_the_largest_inputs_and_weights_do_not_overflow_in_8_bits():
    given = ops.parameter([1, 64, 4, 4], np.float32)
    layer = ops.convolution(given, constant(np.ones((8, 64, 1, 1))), [1, 1], [0, 0], [0, 0], [1, 1])
    graph = ov.Model([ops.relu(layer)], [given])
    quantize(graph, {layer.friendly_name: np.repeat([[-1], [1], [0]], 64, axis=1)})
    inputs = [np.full((1, 64, 4, 4), level, np.float32) for level in (0.5, 1.25)]
    assert run(graph, inputs)[:, 0] == pytest.approx([32, 80], rel=0.02)


@pytest.mark.skipif(platform.machine() not in ("x86_64", "AMD64"), reason="needs x86 kernels")
def test_sfaces_last_layer_is_compiled_in_8_bits(models):
    graph = prepared(ov.Core().read_model(models / SFACE.file), SHAPES[SFACE], SFACE)
    compiled = ov.compile_model(
        graph, "CPU", {"INFERENCE_PRECISION_HINT": "f32"}
    ).get_runtime_model()
    [last] = (
        n for n in compiled.get_ops() if n.rt_info["layerType"].astype(str) == "FullyConnected"
    )
    assert last.input_value(1).element_type == ov.Type.u8
