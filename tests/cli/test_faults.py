"""Faults as a user meets them: in a process of its own, with real limits, pipes and signals."""

import json
import os
import shutil
import signal
import struct
import subprocess
import sys
import zlib

import numpy as np
import pytest
import soundfile

from station.core.biometrics import RATE
from station.gallery.store import Gallery

linux = pytest.mark.skipif(not shutil.which("prlimit"), reason="needs util-linux")
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and pipes")


def start(*arguments, under=(), stdout=subprocess.PIPE):
    command = [*under, sys.executable, "-B", "-m", "station", *map(str, arguments)]
    return subprocess.Popen(command, stdout=stdout, stderr=subprocess.PIPE, encoding="utf-8")


def finish(process):
    try:
        out, err = process.communicate(timeout=120)
    finally:
        process.kill()
    return process.returncode, out, err


def station(*arguments, **options):
    return finish(start(*arguments, **options))


def without_privilege():
    """Permissions bind root only once it has given up the right to override them."""
    return ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []


def assert_refused(ran, cause):
    status, out, err = ran
    assert (status, out, len(err.splitlines())) == (2, "", 1), ran
    assert cause in err


def names(run):
    return sorted(person["subject"] for person in run("people", "--json").json)


@pytest.fixture
def take(folders):
    return lambda name, stem="01": sorted(folders.glob(f"enroll/{name}/{stem}.*"))


@pytest.fixture
def home(run, take, tmp_path):
    """With ash enrolled."""
    assert run("enroll", "ash", *take("ash")).status == 0
    return tmp_path / "home"


@linux
def test_a_full_disk_loses_nothing(run, home, take, tmp_path):
    full = ["prlimit", "--fsize=4096"]
    assert_refused(station("enroll", "birch", *take("birch"), under=full), "disk is full")
    status, out, err = station("identify", *take("ash"), under=full)
    assert (status, out.startswith("match: ash"), "disk is full" in err) == (0, True, True)
    assert names(run) == ["ash"]


@linux
def test_a_read_only_home_identifies_and_refuses_changes(run, home, take):
    shutil.rmtree(home / "log", ignore_errors=True)
    for path in (home, *home.rglob("*")):
        path.chmod(0o500)
    status, out, err = station("identify", *take("ash"), under=without_privilege())
    assert (status, out.startswith("match: ash"), "not added" in err) == (0, True, True)
    assert_refused(station("remove", "ash", "--yes", under=without_privilege()), "read-only")
    assert names(run) == ["ash"]


@linux
def test_templates_that_cannot_be_stored_do_not_stop_a_search(run, home, take):
    identify = ["identify", *take("ash", "02"), "--method", "alam2014"]
    status, out, _ = station(*identify, under=["prlimit", "--fsize=4096"])
    assert (status, out.startswith("match: ash")) == (0, True)


def test_a_first_enrollment_that_fails_leaves_no_gallery_and_no_key(run, take, tmp_path):
    for command in (
        ["enroll", "ash", tmp_path / "absent.jpg"],
        ["enroll", " ", *take("ash")],
        ["import", tmp_path / "absent.csv"],
    ):
        assert run(*command).status == 2
    assert not [name for name in ("gallery", "keys") if (tmp_path / "home" / name).exists()]


def test_a_damaged_gallery_is_named_and_left_alone(run, home, take):
    path = home / "gallery/gallery.db"
    path.write_bytes(damaged := path.read_bytes()[:5000])
    for command in (["people"], ["identify", *take("ash")], ["enroll", "birch", *take("birch")]):
        ran = run(*command)
        assert_refused((ran.status, ran.out, ran.err), "is damaged")
    assert path.read_bytes() == damaged


def test_a_newer_gallery_is_named_and_left_alone(run, home, take):
    with Gallery.open(home / "gallery") as gallery:
        gallery.database.run("PRAGMA user_version = 3")
    before = (home / "gallery/gallery.db").read_bytes()
    for command in (["remove", "ash", "--yes"], ["enroll", "birch", *take("birch")]):
        ran = run(*command)
        assert_refused((ran.status, ran.out, ran.err), "newer Station")
    assert (home / "gallery/gallery.db").read_bytes() == before


def test_a_damaged_cache_changes_no_result(run, take, models, tmp_path):
    assert station("enroll", "ash", *take("ash"), "--models", models)[0] == 0
    identify = ["identify", *take("ash", "02"), "--models", models, "--json"]
    clean = station(*identify)
    cached = filter(os.path.isfile, (tmp_path / "home/cache").rglob("*"))
    smallest, *others = sorted(cached, key=os.path.getsize)
    assert others
    for path in (smallest, *others):
        data = path.read_bytes()
        path.chmod(0o600)
        path.write_bytes(data[:50_000] + (path in others) * (bytes(50_000) + data[100_000:]))
    assert station(*identify) == clean


@linux
def test_a_cache_that_may_not_be_read_or_written_is_done_without(run, take, models, tmp_path):
    (tmp_path / "home").mkdir()
    (tmp_path / "home/cache").mkdir(0)
    identify = ["identify", take("ash")[0], "--models", models]
    status, out, err = station(*identify, under=without_privilege())
    assert (status, out.startswith("unknown"), err) == (1, True, "")


def test_two_imports_at_once_enroll_each_person_once(run, folders):
    processes = [start("import", folders / "enroll", "--json") for _ in range(2)]
    ran = [finish(process) for process in processes]
    assert [status for status, _, _ in ran] == [0, 0], ran
    assert names(run) == ["ash", "birch", "cedar"]
    assert sum(json.loads(line)["added"] for _, out, _ in ran for line in out.splitlines()) == 18


@posix
def test_a_closed_pipe_ends_quietly_and_is_not_taken_for_no_match(home, take):
    reader, writer = os.pipe()
    os.close(reader)
    status, _, err = station("identify", *take("ash"), stdout=writer)
    os.close(writer)
    assert (status, err) == (2, "")


@linux
def test_an_interrupted_import_keeps_whole_people(run, folders, tmp_path):
    for number in range(12):
        shutil.copytree(folders / "enroll/ash", tmp_path / f"many/{number}")
    process = start("import", tmp_path / "many", under=["env", "--default-signal=INT"])
    assert "samples added" in process.stdout.readline()
    process.send_signal(signal.SIGINT)
    status, _, err = finish(process)
    assert (status, err.splitlines()[-1], "Traceback" in err) == (2, "Stopped.", False)
    with Gallery.open(tmp_path / "home/gallery") as gallery:
        assert {sum(counts.values()) for counts in gallery.sample_counts().values()} == {6}
    assert 0 < len(names(run)) < 12


@linux
def test_files_past_the_limits_are_refused_in_little_memory(run, tmp_path):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    side, packer = 12_000, zlib.compressobj(1)
    rows = b"".join(packer.compress(bytes(1 + side // 8)) for _ in range(side)) + packer.flush()
    header = b"IHDR" + struct.pack(">IIBBBBB", side, side, 1, 0, 0, 0, 0)
    chunks = map(chunk, [header, b"IDAT" + rows, b"IEND"])
    (tmp_path / "big").mkdir()
    (tmp_path / "big/poster.png").write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(chunks))
    with soundfile.SoundFile(tmp_path / "big/day.flac", "w", RATE, 1) as sound:
        for _ in range(120):
            sound.write(np.zeros(60 * RATE, np.int16))
    cap = ["prlimit", f"--data={400 * 2**20}"]
    for path in (tmp_path / "big").iterdir():
        assert_refused(ran := station("identify", path, under=cap), "limit")
        assert path.name in ran[2]


def test_no_name_image_or_sound_is_left_in_the_clear(run, folders, tmp_path, monkeypatch):
    name, corpus, kept = "Zebulon Quixote", tmp_path / "corpus", tmp_path / "kept"
    shutil.copytree(folders, corpus)
    for part in ("enroll", "probe"):
        (corpus / part / "ash").rename(corpus / part / name)
    (kept / "temporary").mkdir(parents=True)
    monkeypatch.setenv("STATION_PASSPHRASE", "several plain words")
    for variable in ("STATION_HOME", "HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(kept))
    monkeypatch.setenv("TMPDIR", str(kept / "temporary"))
    telltales = [name.encode(), name.encode("utf-16-le"), b"JFIF\0", b"\x89PNG\r\n", b"fLaC\0"]
    for command in (
        ["import", corpus / "enroll"],
        ["identify", *(corpus / "probe" / name).iterdir()],
        ["evaluate", corpus],
        ["export", kept / "export"],
        ["remove", name, "--yes"],
    ):
        assert station(*command)[0] == 0, command
        assert not list((kept / "temporary").iterdir())
        for path in filter(os.path.isfile, kept.rglob("*")):
            content = path.read_bytes()
            assert not any(sign in content or sign in bytes(path) for sign in telltales), path
            # Raw pixels and samples have no signature, but unlike ciphertext they compress.
            # The key and the lock are not ciphertext, and fit in a page.
            assert len(content) <= 4096 or len(zlib.compress(content, 1)) > len(content), path
