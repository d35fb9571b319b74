"""The parts of the standalone app's recipe. Building it takes minutes, so no test does."""

import runpy
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import PIL.Image
import pillow_heif
import pytest
import scipy
import soxr

PACKAGING = Path(__file__).parents[2] / "packaging"
WITH_LIBRARY = """
import ctypes, pathlib, sys
ctypes.CDLL(sys.argv[1])
from station.media.pictures import read_image
print(read_image(pathlib.Path(sys.argv[2])).mean())
"""


def test_licences_are_gathered_for_what_is_held_and_nothing_else(tmp_path):
    runpy.run_path(str(PACKAGING / "notices.py"))["gather"]([soxr.__file__], tmp_path)
    folders = {path.name for path in tmp_path.iterdir() if path.is_dir()}
    assert folders == {"python", f"soxr-{version('soxr')}"}
    texts = [path.read_text(encoding="utf-8") for path in tmp_path.glob("soxr-*/*")]
    assert any("GNU LESSER GENERAL PUBLIC LICENSE" in text for text in texts)
    assert (tmp_path / "LGPL-3.0.txt").is_file()


def test_a_wheel_with_no_licence_stops_the_build_unless_the_notice_covers_it(tmp_path, monkeypatch):
    def wheel(name):
        (about := tmp_path / f"{name.replace('-', '_')}-1.dist-info").mkdir()
        (about / "METADATA").write_text(f"Name: {name}\nVersion: 1\n")
        (about / "RECORD").write_text(f"{about.name}/METADATA,,\n")
        return [about / "METADATA"]

    of_the_mac, unknown = wheel("pyobjc-core"), wheel("nameless")
    monkeypatch.syspath_prepend(tmp_path)
    gather = runpy.run_path(str(PACKAGING / "notices.py"))["gather"]
    gather(of_the_mac, tmp_path / "licences")
    assert "PyObjC" in (tmp_path / "licences/README.txt").read_text()
    with pytest.raises(SystemExit, match="nameless-1"):
        gather(unknown, tmp_path / "licences")


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("ld"), reason="needs binutils")
def test_an_iphones_photo_is_read_without_the_gpl_encoder(tmp_path):
    site = Path(scipy.__file__).parents[1]
    [x265] = site.glob("pillow_heif.libs/libx265*")
    [heif] = site.glob("pillow_heif.libs/libheif*")
    [orphan] = site.glob("scipy.libs/libscipy_openblas*")
    entries = [(str(path.relative_to(site)), str(path), "BINARY") for path in (x265, orphan)]
    entries.append(("user.so", str(heif), "EXTENSION"))
    slim = runpy.run_path(str(PACKAGING / "slimming.py"))["slim_for_linux"](entries, tmp_path)
    assert [Path(place).name for place, _, _ in slim] == [x265.name, "user.so"]
    assert Path(slim[0][1]).stat().st_size < x265.stat().st_size / 100

    pillow_heif.from_pillow(PIL.Image.new("RGB", (200, 180), "grey")).save(tmp_path / "a.heic")
    command = [sys.executable, "-c", WITH_LIBRARY, slim[0][1], tmp_path / "a.heic"]
    assert float(subprocess.check_output(command)) == pytest.approx(128, abs=2)
