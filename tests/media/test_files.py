import os
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import cv2
import numpy as np
import pytest
import soundfile

from station.core.biometrics import RATE
from station.errors import MediaError
from station.media import files
from station.media.files import read_take
from tests.media.makers import chirp, picture, write_sound, write_video


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for name in ("a.png", "b.png", "a.IRIS.png"):
        cv2.imwrite(str(tmp_path / name), picture())
    for name in ("a.wav", "b.wav"):
        soundfile.write(tmp_path / name, chirp(), RATE)
    write_video(tmp_path / "a.mp4", [picture()] * 3, [0, 0.04, 0.08], audio=chirp())
    monkeypatch.chdir(tmp_path)
    return tmp_path


def read(*names, **options):
    return read_take([Path(name) for name in names], **options)


def test_each_file_goes_to_its_part_of_the_take(folder):
    take = read("a.png", "a.wav", "a.IRIS.png", "b.wav", irises=[Path("b.png")], name="a")
    assert take.name == "a"
    assert [frame.shape for frame in take.frames] == [(96, 128, 3)]
    assert [iris.shape for iris in take.irises] == [(96, 128)] * 2
    assert take.audio == pytest.approx(np.r_[chirp(), np.zeros(4800), chirp()], abs=1e-3)


def test_a_file_that_is_named_twice_counts_once(folder):
    take = read("a.png", "b.png", "a.png", irises=[Path("b.png")])
    assert (len(take.frames), len(take.irises)) == (1, 1)


@pytest.mark.parametrize(
    ("other", "count"), [("a.mp4", 3), ("a.IRIS.png", 3), ("a.png", 0), ("a.wav", 0)]
)
def test_times_belong_to_one_video_alone(folder, other, count):
    assert len(read("a.mp4", other).times) == count


def test_the_limit_on_a_take(folder, monkeypatch):
    monkeypatch.setattr(files, "MAX_TAKE_BYTES", 50_000)
    with pytest.raises(MediaError, match=r"b\.png brings one take past the limit"):
        read("a.png", "b.png")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("x.jpg", b"", "is empty"),
        ("x.wav", b"", "is empty"),
        ("x.jpg", b"<html>Not found</html>", "is not a picture"),
        ("x.mp3", b"<html>Not found</html>", "is not a recording"),
        ("x.txt", b"Notes\n" * 500, "is not a photo, a recording or a video"),
        ("x.jpg", "a.wav", "is not a picture"),
        ("x.wav", "a.png", "is not a recording"),
        ("x.ogg", None, "does not exist"),
        (".", None, "is a folder"),
    ],
)
def test_a_refusal_names_the_file_and_the_cause(folder, name, content, cause):
    if content is not None:
        Path(name).write_bytes(Path(content).read_bytes() if isinstance(content, str) else content)
    with pytest.raises(MediaError) as refusal:
        read(name)
    assert str(refusal.value).startswith(f"{name} {cause}")


def test_a_refusal_is_one_line_whatever_the_name():
    with pytest.raises(MediaError, match=r"^a\\nb\\x1b\.jpg "):
        read("a\nb\x1b.jpg")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse these names")
@pytest.mark.parametrize("stem", ["concat:b.wav|b", "data:,", "-", "%03d", "李 é.1", "caf\udce9"])
def test_a_name_is_only_a_name(folder, stem):
    Path("a.wav").rename(f"{stem}.wav")
    assert len(read(f"{stem}.wav").audio) == RATE


@pytest.mark.skipif(os.name == "nt", reason="needs a named pipe")
def test_a_pipe_is_refused_and_not_waited_for(folder):
    os.mkfifo("x.wav")
    with pytest.raises(MediaError, match="not an ordinary file"):
        read("x.wav")


@pytest.mark.parametrize("name", ["x.mp4", "x.m3u8", "x.ffconcat"])
@pytest.mark.parametrize(
    "text",
    [
        "ffconcat version 1.0\nfile a.wav\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\na.mp4\n#EXT-X-ENDLIST\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nhttp://{address}/a.ts\n#EXT-X-ENDLIST\n",
    ],
)
def test_a_playlist_is_not_followed(folder, name, text):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        Path(name).write_text(text.format(address="{}:{}".format(*server.getsockname())))
        with pytest.raises(MediaError, match="is not a"):
            read(name)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize("name", ["a.png", "a.wav", "a.mp4", "a.mp3", "a.jpg"])
def test_random_damage_gives_a_take_or_a_refusal(folder, name):
    write_sound(folder / "a.mp3", "libmp3lame", chirp())
    cv2.imwrite("a.jpg", picture())
    whole = np.fromfile(name, np.uint8)
    random = np.random.default_rng(0)
    refused = 0
    for _ in range(60):
        data = whole.copy()
        places = random.integers(-60, 60, 4) * random.choice([1, 10])
        data[places % len(data)] = random.integers(256, size=4)
        data[: random.choice([len(data), len(data), random.integers(1, len(data))])].tofile(name)
        try:
            take = read(name)
        except MediaError:
            refused += 1
        else:
            assert take.frames or np.isfinite(take.audio).all()
    assert refused


def test_a_wild_offset_in_a_file_prints_no_traceback(folder, capfd):
    data = bytearray(write_sound(folder / "a.caf", "pcm_s16le", chirp()).read_bytes())
    data[data.index(b"chan") + 4] = 0x7F  # The top byte of a chunk's length.
    Path("a.caf").write_bytes(data)
    with suppress(MediaError):  # Whether such a seek fails depends on the file system.
        assert len(read("a.caf").audio) == RATE
    assert capfd.readouterr().err == ""


def test_photos_are_read_without_loading_the_slow_libraries(folder):
    script = (
        "import sys, pathlib, station.media.takes as takes;"
        "takes.group_takes([pathlib.Path('a.png')])[0].read();"
        "print({'av', 'cv2', 'pillow_heif', 'scipy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
