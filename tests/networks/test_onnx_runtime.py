"""Where there is no OpenVINO, ONNX Runtime must give the same answers."""

import json
import subprocess
import sys

import numpy as np
import pytest

from station.core.subspace import unit
from station.demo.cast import VOICES
from station.demo.speech import utter
from station.errors import ModelError
from station.face.alignment import SIDE
from station.face.sface import SFace
from station.face.yunet import YuNet
from station.media.files import read_audio, read_image
from station.networks import moonshine_onnx, onnx_runtime
from station.networks.catalogue import CAMPPLUS, SFACE
from station.voice.campplus import VoiceNetwork
from station.voice.digits import DigitRecognizer


@pytest.fixture
def on_both(monkeypatch):
    """Call a function with OpenVINO and then with ONNX Runtime, and give both results."""
    pytest.importorskip("station.networks.runtime", reason="needs OpenVINO to compare with")
    # What OpenVINO's shorter numbers lose is another test's matter.
    monkeypatch.setenv("STATION_PRECISION", "float32")

    def call(function):
        usual = function()
        for module in ("face.yunet", "face.sface", "voice.campplus", "networks.moonshine"):
            monkeypatch.setattr(f"station.{module}.Network", onnx_runtime.Network)
        monkeypatch.setattr("station.networks.moonshine.MOONSHINE_PARTS", moonshine_onnx.PARTS)
        return usual, function()

    return call


def some(corpora, pattern):
    return sorted((corpora / "wild" / "enroll").glob(pattern))[::40][:4]


def test_faces_are_found_in_the_same_places(models, corpora, on_both):
    photos = [read_image(path) for path in some(corpora, "*/*.jpg")]
    usual, other = on_both(lambda: [*map(YuNet(models).glance, photos)])
    assert len(usual) == 4
    for faces, same in zip(usual, other, strict=True):
        face, twin = (max(found, key=lambda face: face.width) for found in (faces, same))
        assert twin.centre == pytest.approx(face.centre, abs=0.02 * face.width)
        assert twin.width == pytest.approx(face.width, rel=0.02)
        assert twin.confidence == pytest.approx(face.confidence, abs=0.01)


def test_faces_get_the_same_embeddings(models, corpora, on_both):
    faces = [read_image(path)[69:, 69:][:SIDE, :SIDE] for path in some(corpora, "*/*.jpg")]
    usual, other = on_both(lambda: unit(np.array([*map(SFace(models).embed, faces)])))
    assert (usual * other).sum(axis=1).min() > 0.9999


def test_voices_get_the_same_embeddings_at_any_length(models, corpora, on_both):
    speech = np.concatenate([read_audio(path) for path in some(corpora, "*/*.ogg")])
    clips = [speech[8000:][:length] for length in (6000, 24_000, 41_000)]
    usual, other = on_both(lambda: np.array([*map(VoiceNetwork(models).embed, clips)]))
    assert (usual * other).sum(axis=1).min() > 0.9999


def test_digits_are_checked_the_same(digit_model, on_both):
    audio = utter(VOICES["Flint"], "4821", np.random.default_rng(0)).audio
    prompts = ["4821", "4861", "7305"]
    usual, other = on_both(lambda: DigitRecognizer(digit_model).check_each(audio, prompts))
    assert [(check.said, check.heard) for check in other] == [(True, 4), (False, 2), (False, 0)]
    for check, twin in zip(usual, other, strict=True):
        assert twin.log_probability == pytest.approx(check.log_probability, rel=0.05, abs=0.2)
        assert len(twin.audio) == pytest.approx(len(check.audio), rel=0.05)


def test_a_damaged_or_misshapen_network_is_named(models, tmp_path):
    (tmp_path / SFACE.file).write_bytes((models / SFACE.file).read_bytes()[:100_000])
    (tmp_path / CAMPPLUS.own_file).write_bytes((models / SFACE.file).read_bytes())
    for path in tmp_path.iterdir():
        with pytest.raises(ModelError, match=f"{path.name} is damaged"):
            onnx_runtime.Network(path, shape=[1, -1, 80])(np.zeros((1, 100, 80), np.float32))


def without(modules, *arguments):
    """Run the command as on a machine that lacks these modules."""
    script = f"import sys; sys.modules.update(dict.fromkeys({modules})); import station.__main__"
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_without_openvino_the_command_still_checks_digits(all_models, corpora, tmp_path):
    person = min((corpora / "desk" / "enroll").iterdir())
    places = ["--gallery", tmp_path, "--models", all_models]
    enrolled = without(["openvino"], "enroll", "Ada", *person.glob("01.*"), *places)
    assert enrolled.returncode == 0, enrolled.stderr
    probe = ["identify", *person.glob("02.*"), "--json", "--prompt", "4821", *places]
    assert json.loads(without(["openvino"], *probe).stdout)["digits"] is False
    refused = without(["openvino", "onnxruntime"], *probe)
    assert (refused.returncode, refused.stdout) == (2, "")
    assert "pip install onnxruntime" in refused.stderr
