"""Trials that need processes of their own. `python -m tests.gallery.forking TRIAL FOLDER`.

They fork from this process, which has its imports done and, unlike pytest, has no threads.
"""

import os
import random
import resource
import shutil
import signal
import sys
import tempfile
import time
import traceback
from collections import Counter
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from station.errors import GalleryError
from station.gallery import archive
from station.gallery.keys import load_key, recover
from station.gallery.sqlcipher import SqlCipher
from station.gallery.store import Gallery
from tests.gallery.drawn import CONSENT, RAW_PASSPHRASE, assert_same_samples, attempt, take
from tests.gallery.released import RECOVERY_KEYS, assert_busy, install

NOBODY = 65534


def fork(work, *arguments):
    if child := os.fork():
        return child
    try:
        work(*arguments)
        os._exit(0)
    except BaseException:
        traceback.print_exc()
        os._exit(1)


def ending(child):
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def templates(number, version=1):
    return {f"{name}/{version}": np.full(512, number, np.float16) for name in "ab"}


def enroll(gallery, numbers):
    for number in numbers:
        person = gallery.add_person(str(number), take(number), consent=CONSENT)
        gallery.store_templates(person.id, templates(number))
        attempt(gallery, person.id)


def assert_whole(gallery):
    assert gallery.database.value("PRAGMA integrity_check") == "ok"
    assert not gallery.database.rows("PRAGMA foreign_key_check")
    for person in gallery.people():
        assert_same_samples(gallery.samples(person.id), take(int(person.name)))
        assert gallery.consent(person.id) == CONSENT
    for name in ("a/1", "b/1", "a/2", "b/2"):
        for owner, template in gallery.templates(name).items():
            assert (template == int(gallery.person(owner).name)).all()
    assert gallery.lacking(["a/2"]) == gallery.lacking(["b/2"])
    used = """SELECT slot FROM people UNION SELECT consent_slot FROM people WHERE consent_slot
        UNION SELECT slot FROM samples UNION SELECT slot FROM templates"""
    unused = gallery.database.column(f"SELECT content FROM slots WHERE slot NOT IN ({used})")
    assert not b"".join(unused).strip(b"\0")


def kills(root):
    with Gallery.temporary() as source:
        enroll(source, range(10, 18))
        archive.export(source, root / "export", RAW_PASSPHRASE)
    with Gallery.open(root / "start") as gallery:
        enroll(gallery, range(4))

    def enrollment(gallery):
        enroll(gallery, range(4, 8))

    def removal(gallery):
        for person in gallery.people():
            gallery.remove(person.id)

    def rebuild(gallery):
        for person in gallery.people():
            gallery.store_templates(person.id, templates(int(person.name), 2))
        gallery.database.run("UPDATE recognizers SET used_at = 0")
        gallery.prune_templates(["a/2", "b/2"])

    def restore(gallery):
        archive.restore(gallery, root / "export", RAW_PASSPHRASE)

    def run(work, delay):
        """Returns how long the work ran, and how it ended."""
        folder = root / "trial"
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(root / "start", folder)
        reader, writer = os.pipe()

        def victim():
            gallery = Gallery.open(folder)
            os.write(writer, b"!")
            work(gallery)

        child = fork(victim)
        os.close(writer)
        os.read(reader, 1)
        os.close(reader)
        began = time.monotonic()
        if delay is not None:
            time.sleep(delay)
            os.kill(child, signal.SIGKILL)
        code, duration = ending(child), time.monotonic() - began
        assert code in (0, -signal.SIGKILL)
        mid_write[work.__name__] += (folder / "gallery.db-journal").exists()
        with Gallery.open(folder) as gallery:
            assert_whole(gallery)
        return duration, code

    chance, mid_write = random.Random(0), Counter()
    for work in (enrollment, removal, rebuild, restore):
        duration, killed = run(work, None)[0], 0
        while killed < 25:
            delay = chance.uniform(0, duration)
            if run(work, delay)[1]:
                killed += 1
            else:
                duration *= 0.95
        assert mid_write[work.__name__]
    print(mid_write)


def race(root):
    def work(folder, start, first):
        time.sleep(max(0, start - time.time()))
        with Gallery.open(folder) as gallery:
            enroll(gallery, range(first, first + 5))

    for trial in range(5):
        folder, start = root / str(trial), time.time() + 0.05
        children = [fork(work, folder, start, first) for first in (0, 5, 10)]
        assert list(map(ending, children)) == [0, 0, 0]
        with Gallery.open(folder) as gallery:
            assert len(gallery.people()) == 15
            assert_whole(gallery)
    assert len(list((root / "home" / "keys").iterdir())) == 5


def locks(root):
    """Opening a gallery a second time must not release the first one's lock."""

    def intrude():
        with Gallery.open(root / "gallery") as second:
            second.database.run("PRAGMA busy_timeout = 0")
            with pytest.raises(GalleryError, match="busy in another program"):
                second.add_person("Bo", [])

    reader, writer = os.pipe()
    child = fork(lambda: (os.close(writer), os.read(reader, 1), intrude()))
    with Gallery.open(root / "gallery") as gallery, gallery.transaction():
        Gallery.open(root / "gallery").close()
        os.write(writer, b"!")
        assert ending(child) == 0


def read_only(root):
    def work():
        if os.geteuid() == 0:  # Permissions do not bind root.
            os.setuid(NOBODY)
        with tempfile.TemporaryDirectory() as name:
            os.environ["STATION_HOME"], folder = name, Path(name, "gallery")
            with Gallery.open(folder) as gallery:
                enroll(gallery, [1])
            for path, mode in ((folder, 0o500), (folder / "gallery.db", 0o400)):
                path.chmod(mode)
                with Gallery.open(folder) as gallery:
                    with pytest.raises(GalleryError, match=r"read-only|permissions"):
                        gallery.remove(1)
                    with pytest.raises(GalleryError, match="Permission denied"):
                        archive.export(gallery, folder / "export", RAW_PASSPHRASE)
                    gallery.prune_templates(["a/1"])
                    with gallery.transaction():
                        assert len(gallery.people()) == 1
            with pytest.raises(GalleryError, match="cannot be created: Permission denied"):
                Gallery.open(folder / "new")

    with Gallery.open(root / "warm") as gallery:  # Late imports, while their files are readable.
        enroll(gallery, [1])
    assert ending(fork(work)) == 0


def full_disk(root):
    with Gallery.open(root / "gallery") as gallery:
        enroll(gallery, [1])
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        _, hard = original = resource.getrlimit(resource.RLIMIT_FSIZE)
        size = (root / "gallery" / "gallery.db").stat().st_size
        resource.setrlimit(resource.RLIMIT_FSIZE, (size + 10_000, hard))
        with pytest.raises(GalleryError, match="disk is full"):
            enroll(gallery, range(2, 200))
        resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, hard))
        with pytest.raises(GalleryError, match="disk is full"):
            archive.export(gallery, root / "export", RAW_PASSPHRASE)
        with pytest.raises(GalleryError, match="disk is full"):
            Gallery.open(root / "new")
        resource.setrlimit(resource.RLIMIT_FSIZE, original)
        assert {path.name for path in root.iterdir()} == {"gallery", "home", "new"}
        enroll(gallery, [200])
        assert_whole(gallery)
    Gallery.open(root / "new").close()


def upgrade_kills(root):
    def run(number, delay):
        folder = install("format1/busy", root / str(number))
        began = time.monotonic()
        child = fork(Gallery.open, folder)
        if delay is not None:
            time.sleep(delay)
            os.kill(child, signal.SIGKILL)
        assert ending(child) in (0, -signal.SIGKILL)
        duration, was_writing = time.monotonic() - began, (folder / "gallery.db-journal").exists()
        with Gallery.open(folder) as gallery:
            assert_busy(gallery)
            assert gallery.database.value("PRAGMA integrity_check") == "ok"
        return duration, was_writing

    run("warm", None)
    chance, duration, mid_write = random.Random(0), run("timed", None)[0], 0
    for number in range(200):
        mid_write += run(number, chance.uniform(0, duration))[1]
        if mid_write == 12:
            return
    pytest.fail("Too few kills came during the upgrade.")


def upgrade_race(root):
    def work(folder, start):
        time.sleep(max(0, start - time.time()))
        with Gallery.open(folder) as gallery:
            assert_busy(gallery)

    for trial in range(3):
        folder, start = install("format1/busy", root / str(trial)), time.time() + 0.05
        assert list(map(ending, [fork(work, folder, start) for _ in range(3)])) == [0, 0, 0]


def upgrade_read_only(root):
    def work():
        if os.geteuid() == 0:
            os.setuid(NOBODY)
        with tempfile.TemporaryDirectory() as name:
            os.environ["STATION_HOME"], folder = name, Path(name, "gallery")
            folder.mkdir()
            (folder / "gallery.db").write_bytes(content)
            recover(folder, RECOVERY_KEYS["format1/busy"])
            for path, mode in ((folder, 0o500), (folder / "gallery.db", 0o400)):
                path.chmod(mode)
                with Gallery.open(folder) as gallery, gallery.transaction():
                    assert_busy(gallery)
                    assert list(gallery.templates("drawn/1")) == [1, 3]
                    with pytest.raises(GalleryError, match="read-only"):
                        gallery.remove(1)
            assert (folder / "gallery.db").read_bytes() == content

    content = (install("format1/busy", root / "warm") / "gallery.db").read_bytes()
    with Gallery.open(root / "warm") as gallery:  # Late imports, while their files are readable.
        assert_busy(gallery)
    assert ending(fork(work)) == 0


def upgrade_full_disk(root):
    path = install("format1/busy", root / "gallery") / "gallery.db"
    size = path.stat().st_size
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    _, hard = original = resource.getrlimit(resource.RLIMIT_FSIZE)
    for limit in (10_000, size // 2, size + 50_000):
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, hard))
        with pytest.raises(GalleryError, match="disk is full"):
            Gallery.open(path.parent)
        resource.setrlimit(resource.RLIMIT_FSIZE, original)
        with closing(SqlCipher(path, load_key(path.parent).raw, title="")) as file:
            assert (file.format(2), file.value("PRAGMA integrity_check")) == (1, "ok")
    with Gallery.open(path.parent) as gallery:
        assert_busy(gallery)


if __name__ == "__main__":
    globals()[sys.argv[1]](Path(sys.argv[2]))
