import cv2
import pytest

from station.demo.eyes import draw_eye


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["identify"], "--each"),
        (["frobnicate"], "frobnicate"),
        (["people", "--method", "best"], "'best'"),
        (["enroll", "ash", "a.jpg", "--add", "--new"], "not both"),
        (["enroll", "ash", "a.jpg", "--gallery", ""], "empty"),
        (["import", ""], "empty"),
        (["identify", "--each", ""], "empty"),
    ],
)
def test_a_wrong_argument_gets_one_line(run, words, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ran = run(*words)
    [line] = ran.err.splitlines()
    assert (ran.status, ran.out, cause in line, "--help" in line) == (2, "", True, True)


def test_an_id_is_taken_as_a_name_is(run, folders):
    photo = folders / "enroll/ash/01.jpg"
    run("enroll", "ash", photo)
    for spelling in ("1", "#1"):
        ran = run("enroll", spelling, photo)
        assert (ran.status, "ash (ID 1) is enrolled already" in ran.err) == (2, True)
    assert run("enroll", "1", "--new", photo).status == 0
    assert "1 (ID 2) and ash (ID 1) are enrolled" in run("enroll", "1", photo).err


def test_a_file_that_is_also_marked_as_an_iris_is_one_iris(run, tmp_path):
    cv2.imwrite(eye := str(tmp_path / "eye.png"), draw_eye(1))
    assert run("enroll", "ash", eye, "--iris", eye).status == 0
    assert run("people", "--json").json[0]["samples"] == {"iris": 1}


def test_a_person_without_the_modality_is_listed_as_such(run, folders):
    run("enroll", "ash", folders / "enroll/ash/01.jpg")
    ran = run("identify", folders / "probe/ash/07.wav")
    assert ran.out.endswith("ash (ID 1)  nothing to compare\n")


def test_a_named_folder_without_models_is_quoted(run, folders, tmp_path, monkeypatch):
    photo = folders / "probe/ash/07.jpg"
    assert run("identify", photo).err == ""
    assert "typo" in run("identify", photo, "--models", tmp_path / "typo").err
    monkeypatch.setenv("STATION_MODELS", str(tmp_path / "slip"))
    assert "slip" in run("identify", photo).err


def test_a_missing_corpus_leaves_no_report_folder(run, tmp_path):
    assert run("evaluate", tmp_path / "absent", "--out", tmp_path / "report").status == 2
    assert not (tmp_path / "report").exists()
