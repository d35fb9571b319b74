"""Files as people have them give the same decision as the clean file."""

import shutil
import unicodedata

import pytest

from station.demo.people import CAST
from tests.cli.forms import PHOTOS, SOUNDS, VIDEOS, write_forms


@pytest.fixture(scope="module")
def forms(tmp_path_factory):
    """A take of ash's that is not enrolled, in every form."""
    folder = tmp_path_factory.mktemp("forms")
    write_forms(folder, CAST[0].take(7))
    film = CAST[0].take(7, video=True)
    for name, write in VIDEOS.items():
        write(film, folder / name)
    return folder


@pytest.fixture(params=["built-in", "pretrained"])
def recognizers(request):
    return ["--models", request.getfixturevalue("models")] if request.param == "pretrained" else []


def test_every_form_is_identified(run, folders, forms, recognizers):
    run("import", folders / "enroll", *recognizers)
    results = run("identify", "--each", forms, "--json", *recognizers).json
    assert len(results) == len(PHOTOS | SOUNDS | VIDEOS)
    assert {r["probe"]: r["reason"] for r in results if r["subject"] != "ash"} == {}
    assert {r["probe"] for r in results if r["live"]} == {"phone", "phone 2", "browser"}


def test_every_form_is_enrolled(run, folders, forms, recognizers):
    ran = run("enroll", "ash", *forms.iterdir(), *recognizers)
    assert ran.status == 0, ran.err
    results = run("identify", "--each", folders / "probe", "--json", *recognizers).json
    assert [result["subject"] for result in results] == ["ash", None, None, None]


def test_names_in_any_script_among_clutter(run, folders, tmp_path):
    names = {"ash": "Zoë Ñúñez Jr. 2", "birch": "山田 太郎", "cedar": "ليلى"}
    for person, name in names.items():
        folder = tmp_path / "people" / unicodedata.normalize("NFD", name)
        folder.mkdir(parents=True)
        for path in (folders / "enroll" / person).iterdir():
            shutil.copy(path, folder / f"{name} v1.{path.name.upper()}")
        for clutter in (".DS_Store", "._01.jpg", "Thumbs.db"):
            (folder / clutter).write_bytes(b"\0\5\26\7")
    ran = run("import", tmp_path / "people", "--json")
    assert {row["subject"]: row["added"] for row in ran.json} == dict.fromkeys(names.values(), 6)
    assert "Skipped" not in ran.err
    typed = unicodedata.normalize("NFD", names["ash"])
    assert run("verify", typed, *(folders / "probe/ash").iterdir()).status == 0
