import io
import shutil
import subprocess
import sys

import cv2
import numpy as np
import pytest
import soundfile

from station.cli.common import METHODS
from station.core.biometrics import RATE
from station.engine.methods import NAMES
from station.networks.catalogue import MODELS


def files(folder):
    return sorted(folder.iterdir())


@pytest.fixture
def enrolled(run, folders):
    assert run("enroll", "ash", *files(folders / "enroll/ash")).status == 0


@pytest.fixture
def bad_files(tmp_path):
    cv2.imwrite(str(tmp_path / "wall.png"), np.full((200, 200), 120, np.uint8))
    soundfile.write(tmp_path / "silence.wav", np.zeros(RATE), RATE)
    (tmp_path / "broken.jpg").write_bytes(b"not a picture")
    return tmp_path


def test_import_then_identify_each(run, folders):
    assert [line["added"] for line in run("import", folders / "enroll", "--json").json] == [6] * 3
    assert [line["added"] for line in run("import", folders / "enroll", "--json").json] == [0] * 3
    ran = run("identify", "--each", folders / "probe", "--json")
    assert ran.status == 0
    assert [(r["probe"], r["decision"], r["subject"], r["subject_id"]) for r in ran.json] == [
        ("ash/07", "match", "ash", 1),
        ("birch/07", "match", "birch", 2),
        ("cedar/07", "match", "cedar", 3),
        ("stranger/07", "unknown", None, None),
    ]
    first = ran.json[0]
    assert (first["reason"], first["live"]) == ("", None)
    assert set(first["confidence"]) == {"face", "voice"}
    assert first["candidates"][0]["modalities"]["face"]["rank"] == 1
    scores = [candidate["score"] for candidate in first["candidates"]]
    assert scores == sorted(scores, reverse=True)


def test_importing_again_with_other_recognizers_adds_nothing(run, folders, models):
    run("import", folders / "enroll")
    again = run("import", folders / "enroll", "--models", models, "--json")
    assert [line["added"] for line in again.json] == [0] * 3


@pytest.mark.usefixtures("enrolled")
def test_the_exit_status_tells_a_match_from_none(run, folders):
    own, other = files(folders / "probe/ash"), files(folders / "probe/stranger")
    assert run("identify", *own).out.startswith("match: ash (ID 1)")
    statuses = [run(*words).status for words in (["identify", *other], ["verify", "ash", *other])]
    assert statuses == [1, 1]
    assert [run("verify", who, *own).status for who in ("ash", "1", "nobody")] == [0, 0, 2]


@pytest.mark.usefixtures("enrolled")
@pytest.mark.parametrize(
    ("name", "cause", "status"),
    [("wall.png", "no face", 1), ("silence.wav", "no speech", 1), ("broken.jpg", "broken.jpg", 2)],
)
def test_a_useless_file_gets_one_line_and_changes_nothing(
    run, folders, bad_files, name, cause, status
):
    before = run("people", "--json").out
    refused = run("enroll", "birch", *files(folders / "enroll/birch"), bad_files / name)
    [line] = refused.err.splitlines()
    assert (refused.status, name in line, cause in line) == (2, True, True)
    assert run("people", "--json").out == before
    probed = run("identify", bad_files / name)
    [line] = (probed.out + probed.err).splitlines()
    assert (probed.status, cause in line.lower()) == (status, True)


def test_a_batch_goes_on_past_bad_files(run, folders, bad_files):
    root = shutil.copytree(folders / "enroll", bad_files / "people")
    shutil.copy(bad_files / "broken.jpg", root / "ash/01.jpg")
    shutil.copy(bad_files / "wall.png", root / "birch")
    (root / "cedar/notes.txt").write_text("hello")
    ran = run("import", root, "--json")
    assert [line["added"] for line in ran.json] == [5, 6, 6]
    skipped = [line for line in ran.err.splitlines() if line.startswith("Skipped")]
    assert all(n in line for n, line in zip(["notes.txt", "01.jpg", "wall"], skipped, strict=True))
    decisions = [
        line["decision"] for line in run("identify", "--each", root / "ash", "--json").json
    ]
    assert decisions == ["retry", "match", "match"]


def test_import_reports_one_person_under_two_names(run, folders, tmp_path):
    root = shutil.copytree(folders / "enroll", tmp_path / "people")
    shutil.copytree(folders / "probe/ash", root / "dogwood")
    assert "dogwood (ID 4) matches ash (ID 1)" in run("import", root).err


@pytest.mark.usefixtures("enrolled")
def test_an_existing_name_needs_add_or_new(run, folders):
    own, other = files(folders / "probe/ash"), files(folders / "enroll/birch")
    assert "--add" in run("enroll", "ash", *own).err
    assert run("enroll", "ash", "--add", *other).status == 2
    assert run("enroll", "ash", "--add", *own, "--json").json[0]["added"] == 2
    assert run("enroll", "ash", "--new", *other, "--json").json[0]["subject_id"] == 2
    shared_name = run("remove", "ash", "--yes")
    assert (shared_name.status, "1" in shared_name.err, "2" in shared_name.err) == (2, True, True)
    assert run("remove", "2").status == 2
    assert run("remove", "2", "--yes").status == 0
    assert [person["samples"] for person in run("people", "--json").json] == [
        {"face": 4, "voice": 4}
    ]


@pytest.mark.parametrize("name", ["<b>x</b>", "=1+1", "../x", "[red]Åsa 李"])
def test_a_name_stays_text(run, folders, name):
    run("enroll", name, *files(folders / "enroll/ash"))
    assert name in run("people").out
    assert run("identify", *files(folders / "probe/ash"), "--json").json[0]["subject"] == name


@pytest.mark.usefixtures("enrolled")
def test_a_gallery_moves_by_export_and_restore(run, folders, tmp_path, monkeypatch):
    file, there = tmp_path / "desk.station", ["--gallery", tmp_path / "there"]
    monkeypatch.setattr("sys.stdin", io.StringIO("open sesame\nwrong\nopen sesame\n"))
    assert run("export", file).status == 0
    assert "passphrase" in run("restore", file, *there).err
    assert not (tmp_path / "there").exists()
    assert run("restore", file, *there, "--json").json[0]["added"] == 1
    assert run("identify", *files(folders / "probe/ash"), *there).status == 0


@pytest.mark.usefixtures("enrolled")
def test_the_recovery_key_replaces_a_lost_key(run, tmp_path, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO(run("key").out))
    shutil.rmtree(tmp_path / "home/keys")
    assert run("people").status == 2
    assert run("key", "--recover").status == 0
    assert "ash" in run("people").out


def test_reading_makes_no_gallery(run, folders, tmp_path):
    absent = ["--gallery", tmp_path / "absent"]
    assert run("identify", *files(folders / "probe/ash")).status == 1
    assert run("people").status == 0
    for command in (["identify", *files(folders / "probe/ash")], ["people"], ["remove", "ash"]):
        mistyped = run(*command, *absent)
        assert (mistyped.status, "There is no gallery in" in mistyped.err) == (2, True)
    assert not (tmp_path / "absent").exists()
    assert not (tmp_path / "home/gallery").exists()


def test_a_damaged_model_is_named_with_its_cure(run, folders, tmp_path):
    for model in MODELS:
        (tmp_path / model.file).write_bytes(b"not a network")
    ran = run("identify", *files(folders / "probe/ash"), "--models", tmp_path)
    assert ran.status == 2
    assert "is damaged" in ran.err
    assert "delete it and run `station models`" in ran.err
    findings = run("doctor", "--models", tmp_path, "--json").json
    assert {f["what"] for f in findings if f["health"] == "broken"} == {"models"}


def test_a_fault_is_a_sentence_and_a_logged_traceback_without_the_name(run, monkeypatch, caplog):
    def fail(**where):
        raise KeyError("".join(["Ada ", "Private"]))

    monkeypatch.setattr("station.cli.people.open_desk", fail)
    ran = run("people")
    assert (ran.status, ran.err.count("\n"), "KeyError" in ran.err) == (2, 1, True)
    assert "in fail" in caplog.text
    assert "Ada Private" not in caplog.text


def test_the_methods_on_offer_are_the_engines():
    assert METHODS == NAMES


WATCHED = """
import sys
from station.cli import main
sys.addaudithook(lambda event, _: event.startswith("socket.") and print("SOCKET", event))
try:
    main()
finally:
    print("LOADED", *(name for name, module in sys.modules.items() if module))
"""


def watched(*arguments):
    command = [sys.executable, "-c", WATCHED, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout.split()


def test_help_loads_no_heavy_library():
    assert {"numpy", "LOADED"} & set(watched("--help")) == {"LOADED"}


@pytest.mark.usefixtures("enrolled")
def test_identifying_opens_no_socket_and_loads_no_telemetry(folders, models):
    words = set(watched("identify", *files(folders / "probe/ash"), "--models", models))
    assert {"match:", "openvino"} <= words
    assert not words & {"SOCKET", "openvino_telemetry", "huggingface_hub", "sklearn", "PySide6"}
