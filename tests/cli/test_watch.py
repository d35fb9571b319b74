import shutil

import pytest

from station.app import watching
from station.app.preferences import Preferences
from station.cli import watch
from station.demo.people import CAST
from station.gallery.store import Gallery
from station.live.source import CaptureSource
from station.media.replay import Replay


@pytest.fixture
def gallery(run, folders, tmp_path):
    run("import", folders / "enroll", "--gallery", tmp_path / "gallery")
    return tmp_path / "gallery"


def attempts(folder):
    with Gallery.open(folder) as gallery:
        return gallery.history.recent(9)


def test_a_replay_gives_each_take_its_line_and_stores_nothing(run, folders, gallery, tmp_path):
    takes = shutil.copytree(folders / "probe", tmp_path / "takes")
    (takes / "birch/08.mp4").write_text("not a video")
    (takes / "cedar/07.wav").rename(takes / "cedar/08.wav")
    ran = run("watch", "--replay", takes, "--gallery", gallery, "--json")
    assert ran.status == 0
    assert [(r["probe"], r["subject"] or r["reason_code"]) for r in ran.json] == [
        ("ash/07", "ash"),
        ("birch/07", "birch"),
        ("birch/08", "unreadable"),
        ("cedar/07", "no_speech"),
        ("cedar/08", "no_face"),
        ("stranger/07", "nobody_alike"),
    ]
    assert {(r["live"], r["digits"]) for r in ran.json} == {(None, None)}
    assert attempts(gallery) == []
    [as_file] = run("identify", "--each", takes / "ash", "--gallery", gallery, "--json").json
    assert ran.json[0].keys() == as_file.keys()
    line = run("watch", "--replay", takes / "ash", "--gallery", gallery).out
    assert line.startswith("07: match: ash")
    assert line.endswith("The lips and digits were not checked.\n")


def test_an_empty_folder_is_an_error(run, gallery, tmp_path):
    (tmp_path / "empty").mkdir()
    ran = run("watch", "--replay", tmp_path / "empty", "--gallery", gallery)
    assert (ran.status, ran.out) == (2, "")
    assert "no photos, recordings or videos" in ran.err


@pytest.mark.parametrize(("ending", "status"), [(KeyboardInterrupt, 0), (SystemExit(1), 2)])
def test_watching_prompts_records_and_frees_the_devices(run, gallery, monkeypatch, ending, status):
    """Click turns a closed pipe into `SystemExit(1)`."""
    replay, show = Replay(), watch.show
    replay.play(CAST[0].take(7, video=True), lead=2, tail=60)
    monkeypatch.setattr(
        watching, "chosen_devices", lambda: CaptureSource(replay.camera, replay.microphone)
    )

    def show_and_end(*line, **how):
        show(*line, **how)
        raise ending

    monkeypatch.setattr(watch, "show", show_and_end)
    ran = run("watch", "--gallery", gallery, "--json")
    assert (ran.status, len(ran.json)) == (status, 1)
    assert "Digits not checked: no model" in ran.err
    assert "Say these digits: " in ran.err
    assert [(a.decision, a.source) for a in attempts(gallery)] == [
        (ran.json[0]["decision"], "walk_up")
    ]
    assert (replay.camera.is_on, replay.microphone.is_on) == (False, False)


def test_the_devices_are_those_chosen_in_the_window(run):
    Preferences(camera="Door camera", microphone="Desk microphone").save()
    source = watching.chosen_devices()
    assert (source.camera.name, source.microphone.name) == ("Door camera", "Desk microphone")


def test_real_people_are_named_at_the_first_try(run, corpora, models, tmp_path):
    """A few of them. `.ci/main_job.py` holds the whole corpus to the requirement."""
    for part, people in (("enroll", ["s000", "s002"]), ("dev", ["s000", "s002", "x005"])):
        for name in people:
            (tmp_path / part / name).mkdir(parents=True)
            for video in sorted((corpora / "walk-up" / part / name).iterdir())[:2]:
                shutil.copy(video, tmp_path / part / name)
    run("import", tmp_path / "enroll", "--models", models)
    results = run("watch", "--replay", tmp_path / "dev", "--models", models, "--json").json
    assert [result["subject"] for result in results] == ["s000", "s000", "s002", "s002", None, None]
