import os
import sys
from pathlib import Path

import cv2
import pytest

from station.errors import MediaError
from station.media.takes import find_subjects, find_takes, group_takes
from tests.media.makers import picture


def touch(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()


def listing(takes):
    return [(take.name, [path.name for path in take.paths]) for take in takes]


def test_files_of_one_folder_that_share_a_stem_are_one_take():
    names = ["a/05.JPG", "b/05.jpg", "a/05.Iris.left.png", "a/05.wav", "a/05.iris.jpg", "a/05.JPG"]
    names += ["J. Doe 1.2.jpg", "J. Doe 1.3.jpg", "iris.jpg", "x.irish.jpg"]
    assert listing(group_takes([Path(name) for name in names])) == [
        ("05", ["05.JPG", "05.Iris.left.png", "05.wav", "05.iris.jpg"]),
        ("05", ["05.jpg"]),
        ("J. Doe 1.2", ["J. Doe 1.2.jpg"]),
        ("J. Doe 1.3", ["J. Doe 1.3.jpg"]),
        ("iris", ["iris.jpg"]),
        ("x.irish", ["x.irish.jpg"]),
    ]


def test_takes_are_named_below_the_root_and_sorted(tmp_path):
    touch(tmp_path, "b/2.jpg", "b/1.wav", "b/1.jpg", "a.b/c/1.MOV", "top.png", "b/e\u0301.jpg")
    touch(tmp_path, "b/\u00e9.wav")
    names = [take.name for take in find_takes(tmp_path)]
    assert names == ["a.b/c/1", "b/1", "b/2", "b/\u00e9", "top"]


def test_clutter_is_passed_over_silently_and_the_rest_is_reported(tmp_path):
    root = tmp_path / ".hidden root"
    touch(root, "Zoe\u0308/1.jpg", "Zoe\u0308/old/1.jpg", "Zoe\u0308/notes.txt", "loose.jpg")
    touch(root, "Zoe\u0308/._1.jpg", "Zoe\u0308/Thumbs.db", ".git/1.jpg", "__MACOSX/a/1.jpg")
    touch(root, "Nobody/.DS_Store")
    skipped = {}
    subjects = find_subjects(root, skipped=lambda path, why: skipped.update({path.name: why}))
    assert {name: [take.name for take in takes] for name, takes in subjects.items()} == {
        "Zo\u00eb": ["Zo\u00eb/1", "Zo\u00eb/old/1"]
    }
    assert skipped == {
        "notes.txt": "is not a photo, a recording or a video",
        "loose.jpg": "is not in a person's folder",
        "Nobody": "is an empty folder",
    }


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
def test_links_are_followed_but_not_round_in_circles(tmp_path):
    touch(tmp_path, "root/ada/1.jpg", "elsewhere/2.jpg", "private.jpg")
    targets = {"ada/up": "..", "above": "..", "aaa": "ada", "bob": "../elsewhere", "me": "me"}
    for link, target in targets.items():
        (tmp_path / "root" / link).symlink_to(target)
    assert [take.name for take in find_takes(tmp_path / "root")] == ["ada/1", "bob/2"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse these names")
def test_a_name_in_an_old_encoding_is_still_text(tmp_path):
    touch(tmp_path, "Jos\udce9/1.jpg")
    (name,) = find_subjects(tmp_path)
    assert name.encode().startswith(b"Jos")


def test_a_root_that_is_no_folder(tmp_path):
    touch(tmp_path, "a.jpg")
    with pytest.raises(MediaError, match=r"a\.jpg is not a folder"):
        find_takes(tmp_path / "a.jpg")
    with pytest.raises(MediaError, match="gone does not exist"):
        find_subjects(tmp_path / "gone")


def test_reading(tmp_path):
    for name in ("05.png", "05.iris.png"):
        cv2.imwrite(str(tmp_path / name), picture())
    take = find_takes(tmp_path)[0].read()
    assert (take.name, len(take.frames), len(take.irises)) == ("05", 1, 1)
