from fractions import Fraction

import numpy as np
import pytest

from station.core.biometrics import RATE
from station.errors import MediaError
from station.media import videos
from station.media.files import read_audio, read_take
from tests.media.makers import burst, difference, grey, picture, write_video

RGB = picture()
SECOND = np.arange(25) / 25
FORMATS = {
    "mp4": ("libx264", "aac"),
    "mov": ("mpeg4", "pcm_s16le"),
    "webm": ("libvpx", "libopus"),
    "avi": ("libx264", "pcm_s16le"),
    "mts": ("libx264", "aac"),
}


def clap(path, times, *, audio_start=0.0, **options):
    """The picture turns white as the sound begins, at 1 s."""
    audio = burst(2 - audio_start, 1 - audio_start, 1.5 - audio_start)
    images = [grey(255 * (time >= 1)) for time in times]
    return write_video(path, images, times, audio=audio, audio_start=audio_start, **options)


def lag(take):
    flash = next(t for t, frame in zip(take.times, take.frames, strict=True) if frame.mean() > 128)
    return flash - np.argmax(np.abs(take.audio) > 0.2) / RATE


@pytest.mark.parametrize("suffix", FORMATS)
def test_picture_and_sound_are_in_step(tmp_path, suffix):
    take = read_take([clap(tmp_path / f"a.{suffix}", np.arange(50) / 25, codecs=FORMATS[suffix])])
    assert np.diff(take.times) == pytest.approx([0.04] * 49, abs=0.002)
    assert abs(lag(take)) < 0.01


@pytest.mark.parametrize("suffix", ["mp4", "webm"])
@pytest.mark.parametrize(("audio_start", "first_frame"), [(0.4, 0), (0, 10)])
def test_sound_that_starts_before_or_after_the_picture(tmp_path, suffix, audio_start, first_frame):
    times = np.arange(first_frame, 50) / 25
    path = clap(tmp_path / f"a.{suffix}", times, audio_start=audio_start, codecs=FORMATS[suffix])
    assert abs(lag(read_take([path]))) < 0.01


def test_variable_frame_rate(tmp_path):
    times = [0, 0.04, 0.2, 0.25, 0.7, 0.96, 1.0, 1.1, 1.9]
    take = read_take([clap(tmp_path / "a.mp4", times)])
    assert take.times == pytest.approx(times, abs=0.002)


@pytest.mark.parametrize(("rate", "kept"), [(24, 24), (30, 30), (50, 25), (60, 30), (240, 30)])
def test_fast_video_is_thinned_to_about_thirty_frames_a_second(tmp_path, rate, kept):
    take = read_take([clap(tmp_path / "a.mp4", np.arange(2 * rate) / rate)])
    assert 2 * kept - 1 <= len(take.frames) <= 62
    assert np.diff(take.times).max() < 0.045


def test_jitter_loses_no_frame(tmp_path):
    times = (np.arange(1, 60) + np.random.default_rng(0).uniform(-0.18, 0.18, 59)) / 30
    assert len(read_take([clap(tmp_path / "a.mp4", times)]).frames) == 59


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_phone_rotation(tmp_path, turns):
    stored = np.ascontiguousarray(np.rot90(RGB, -turns))
    path = write_video(
        tmp_path / "a.mov",
        [stored] * 25,
        SECOND,
        prepare=lambda stream: stream.set_display_rotation(90 * turns),
    )
    assert difference(read_take([path]).frames[0], RGB[..., ::-1]) < 4


def test_ten_bit_hdr_as_phones_record_it(tmp_path):
    def hybrid_log_gamma(stream):
        context = stream.codec_context
        context.pix_fmt = "yuv420p10le"
        context.color_primaries, context.color_trc, context.colorspace = 9, 18, 9

    path = write_video(tmp_path / "a.mov", [RGB] * 25, SECOND, prepare=hybrid_log_gamma)
    assert difference(read_take([path]).frames[0], RGB[..., ::-1]) < 12


def test_large_frames_are_shrunk_and_their_pixels_made_square(tmp_path):
    def wide(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(4, 3)

    path = write_video(tmp_path / "a.mp4", [picture(720, 960)] * 2, [0, 0.04], prepare=wide)
    assert read_take([path]).frames[0].shape == (405, 720, 3)


def test_no_sound(tmp_path):
    path = write_video(tmp_path / "a.mp4", [RGB] * 25, SECOND)
    take = read_take([path])
    assert take.audio is None
    assert take.times == pytest.approx(SECOND)
    with pytest.raises(MediaError, match=r"a\.mp4 has no sound"):
        read_audio(path)


@pytest.mark.parametrize("suffix", ["mp4", "webm"])
@pytest.mark.parametrize("speech", [0, 31, 57])
def test_a_long_video_keeps_every_frame_of_its_speech_and_few_others(tmp_path, suffix, speech):
    times = np.arange(600) / 10
    path = write_video(
        tmp_path / f"a.{suffix}",
        [grey(round(4 * time)) for time in times],
        times,
        audio=burst(60, speech, speech + 3),
        codecs=FORMATS[suffix],
        prepare=lambda stream: setattr(stream.codec_context, "gop_size", 20),
    )
    take = read_take([path])
    kept = np.array(take.times)
    assert len(take.audio) >= 60 * RATE
    assert ((kept > speech - 0.05) & (kept < speech + 2.95)).sum() == 30
    assert len(kept) <= 10 * videos.SPAN_SECONDS + 1 + videos.OTHER_FRAMES
    assert 0 < np.diff([-1, *kept, 60]).min() <= np.diff([0, *kept, 60]).max() < 8
    assert [frame.mean() for frame in take.frames] == pytest.approx(4 * kept, abs=5)


def test_the_limit_on_length(tmp_path):
    path = write_video(tmp_path / "a.mkv", [RGB] * 3, [0, 400, 800], options={"live": "1"})
    with pytest.raises(MediaError, match="longer than the limit of 10 minutes"):
        read_take([path])


def test_the_limit_on_frame_size(tmp_path, monkeypatch):
    monkeypatch.setattr(videos, "MAX_FRAME_PIXELS", 10_000)
    with pytest.raises(MediaError, match="frames larger than the limit"):
        read_take([write_video(tmp_path / "a.mp4", [RGB] * 25, SECOND)])


@pytest.mark.parametrize(
    ("suffix", "options"),
    [("mp4", {}), ("mp4", {"movflags": "faststart"}), ("webm", {}), ("avi", {})],
)
def test_a_video_cut_short(tmp_path, suffix, options):
    path = tmp_path / f"a.{suffix}"
    clap(path, np.arange(50) / 25, codecs=FORMATS[suffix], options=options)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    with pytest.raises(MediaError, match=rf"a\.{suffix} .*cut short"):
        read_take([path])


def test_real_clips_are_kept_whole(corpora):
    take = read_take([corpora / "clips/bbaf2n.mpg"])
    assert take.times == pytest.approx(np.arange(75) / 25)
    assert len(take.audio) / RATE == pytest.approx(3, abs=0.05)
