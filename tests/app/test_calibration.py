"""`station calibrate`, and networks other than the published ones."""

import shutil

import numpy as np
import pytest

import station
from station.engine.calibration import own_path, shipped
from station.engine.decision import decide
from station.engine.methods import load_method
from station.errors import ModelError, StationError
from station.evaluation.corpus import entries_in
from station.evaluation.protocol.trials import enroll, search
from station.networks.catalogue import CAMPPLUS, FACE_AND_VOICE, SFACE


def with_other_hash(source, target):
    """The same network with a `doc_string`, which is field 6 of an ONNX model."""
    target.write_bytes(source.read_bytes() + b"\x32\x04mine")


def photos(corpora, folder, people, takes):
    for person in sorted((corpora / "wild" / "enroll").iterdir())[people]:
        (folder / person.name).mkdir(parents=True)
        for take in takes:
            shutil.copyfile(person / f"{take:02}.jpg", folder / person.name / f"{take}.jpg")


@pytest.fixture
def folder(models, tmp_path):
    (tmp_path / "models").mkdir()
    for model in FACE_AND_VOICE:
        shutil.copyfile(models / model.file, tmp_path / "models" / model.file)
    return tmp_path / "models"


@pytest.mark.parametrize(
    ("model", "name"),
    [*((m, m.file) for m in FACE_AND_VOICE), (SFACE, "face.onnx"), (CAMPPLUS, "voice.onnx")],
)
def test_other_weights_never_run_on_the_shipped_thresholds(folder, model, name):
    with_other_hash(folder / model.file, folder / name)
    with pytest.raises(ModelError, match="station calibrate CORPUS"):
        load_method("standard", folder)


def test_the_hubs_voice_file_and_the_test_copy_are_both_the_published_model():
    assert all(CAMPPLUS.is_published(sha[:12]) for sha in (CAMPPLUS.sha256, *CAMPPLUS.copies))
    assert not CAMPPLUS.is_published(SFACE.sha256[:12])


@pytest.mark.parametrize("text", ["", "[]", '{"svm": {}}', shipped("alam2014").to_json()], ids=len)
def test_an_unfit_calibration_file_is_named_with_the_way_out(tmp_path, text):
    own_path(tmp_path, "built-in").write_text(text)
    with pytest.raises(ModelError, match=r"built-in\.calibration\.json .* or delete it"):
        load_method("standard", tmp_path)


def test_a_small_corpus_is_refused(corpora, folder, tmp_path):
    photos(corpora, tmp_path / "enroll", slice(10), (1, 2))
    with pytest.raises(StationError, match=r"need 40 enrolled people.* has 10"):
        station.calibrate(tmp_path, models=folder)
    assert len(list(folder.iterdir())) == len(FACE_AND_VOICE)


def test_an_own_face_model_is_calibrated_and_then_serves_other_people(corpora, folder, tmp_path):
    with_other_hash(folder / SFACE.file, folder / "face.onnx")
    photos(corpora, tmp_path / "site" / "enroll", slice(44), (1, 2))
    stages = set()
    done = station.calibrate(
        tmp_path / "site", models=folder, progress=lambda stage, *_: stages.add(stage)
    )
    assert list(done.people) == ["face"]
    assert {"Enrolling", "Fitting"} <= stages

    method = load_method("standard", folder)
    own, usual = (m.fusion for m in (method, load_method("standard", corpora.parent / "models")))
    assert own.calibration.curves["face"] != usual.calibration.curves["face"]
    for fmr in np.logspace(-3, -8, 6):
        assert own.boundary({}, fmr=fmr).threshold >= usual.boundary({}, fmr=fmr).threshold
    photos(corpora, tmp_path / "enrolled", slice(50, 65), (1, 2))
    photos(corpora, tmp_path / "visitors", slice(50, 80), (3,))
    visitors = [take for [take] in entries_in(tmp_path / "visitors").values()]
    trials = search([enroll(method, entries_in(tmp_path / "enrolled"))], visitors)
    named = {t.subject: who.name for t in trials if (who := decide(method, t.comparison).subject)}
    assert all(truth == name for truth, name in named.items())
    assert len(named) >= 13

    (folder / "face.onnx").unlink()
    with pytest.raises(ModelError, match="fitted for other models"):
        load_method("standard", folder)
    done.path.unlink()
    assert load_method("standard", folder).fusion.calibration is shipped("pretrained")
