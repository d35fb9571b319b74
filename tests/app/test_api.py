"""`import station`, as a program uses it."""

import json
import subprocess
import sys

import cv2
import numpy as np
import pytest
import soundfile
import soxr

import station
from station.core.biometrics import RATE
from station.errors import GalleryError, MediaError
from station.gallery.records import Source
from station.networks.catalogue import MODELS


def test_the_import_loads_nothing_and_a_desk_loads_no_qt(tmp_path):
    script = (
        "import sys, station; print('numpy' in sys.modules);"
        "station.open(sys.argv[1]).engine(); print('PySide6' in sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", script, tmp_path], text=True)
    assert printed.split() == ["False", "False"]


@pytest.mark.parametrize("name", station.__all__)
def test_each_public_name_is_documented(name):
    assert getattr(station, name).__doc__


def test_paths_strings_and_arrays_give_one_answer(desk, takes, tmp_path):
    desk.enroll("Ash", takes[0][:3])
    picture, sound = takes[0][3].frames[0], takes[0][3].audio
    cv2.imwrite(str(tmp_path / "1.png"), picture)
    soundfile.write(tmp_path / "1.wav", sound, RATE, "FLOAT")
    stereo = (np.c_[sound * 0, sound] * 2**15).astype(np.int16)
    results = [
        desk.identify(inputs)
        for inputs in (
            tmp_path.iterdir(),
            (str(tmp_path / "1.png"), str(tmp_path / "1.wav")),
            [picture, (sound, RATE)],
            [tmp_path / "1.png", (stereo, RATE)],
            [picture, (soxr.resample(sound, RATE, 44_100), 44_100)],
        )
    ]
    assert {result.subject.name for result in results} == {"Ash"}
    scores = [result.candidates[0].score for result in results]
    assert scores == pytest.approx([scores[0]] * 5, rel=0.05)
    assert json.loads(json.dumps(results[0].to_dict())) == results[0].to_dict()
    recorded = [(attempt.id, attempt.source) for attempt in reversed(desk.history.recent())]
    assert recorded == [(result.attempt_id, Source.COMMAND) for result in results]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (np.zeros(RATE), "with its sample rate"),
        (np.zeros((9, 9, 3)), "uint8"),
        (np.zeros((3, 9, 9), np.uint8), r"\(3, 9, 9\)"),
        (np.zeros((0, 9), np.uint8), r"\(0, 9\)"),
        ((np.zeros(RATE), 16), "not 16"),
        ((np.zeros((2, RATE)), RATE), "samples, channels"),
        ([None], "not NoneType"),
        (7, "not int"),
        ("", "empty"),
        ([], "at least one"),
    ],
)
def test_a_wrong_input_is_named(desk, given, cause):
    with pytest.raises(MediaError, match=cause):
        desk.identify(given)


def test_a_mistyped_gallery_is_an_error_unless_it_is_to_be_created(tmp_path):
    with pytest.raises(GalleryError, match="no gallery in"):
        station.open(tmp_path / "typo", create=False)
    assert not (tmp_path / "typo").exists()


def test_a_result_outlives_a_full_disk(desk, takes, warnings, monkeypatch):
    def full(*arguments):
        raise GalleryError("The disk is full.")

    desk.enroll("Ash", takes[0][:3])
    monkeypatch.setattr(desk.history, "record", full)
    result = desk.identify(takes[0][3])
    assert (result.subject.name, result.attempt_id) == ("Ash", None)
    assert warnings == ["The attempt was not added to the history. The disk is full."]


def test_a_desk_that_must_go_on_does_without_damaged_models(tmp_path, takes, warnings):
    for model in MODELS:
        (tmp_path / model.file).parent.mkdir(exist_ok=True)
        (tmp_path / model.file).write_bytes(b"not a network")
    with station.open(tmp_path / "gallery", models=tmp_path, warn=warnings.append) as desk:
        desk.models.warm_up()
        desk.enroll("Ash", takes[0][:3])
        assert desk.identify(takes[0][3]).subject.name == "Ash"
    assert ["is damaged" in warning for warning in warnings] == [True]


def test_a_name_stays_text_in_the_historys_csv(desk, takes, tmp_path):
    desk.enroll("Ada;=1+1", takes[0][:3])
    desk.identify(takes[0][3])
    desk.history.write_csv(tmp_path / "history.csv")
    header, row = (tmp_path / "history.csv").read_text("utf-8-sig").splitlines()
    assert header.startswith('"time (UTC)","decision","reason"')
    assert '"match","","standard",1,"Ada;\'=1+1"' in row
