import av
import numpy as np
import pytest
import soundfile

from station.core.biometrics import RATE
from station.errors import MediaError
from station.media.files import read_audio, read_take
from tests.media.makers import add_sound, burst, chirp, encode_sound, picture, write_sound

CLEAN = chirp()
CODECS = {
    "wav": "pcm_s16le",
    "aiff": "pcm_s16be",
    "flac": "flac",
    "mp3": "libmp3lame",
    "m4a": "aac",
    "opus": "libopus",
    "weba": "libopus",
}


def snr(audio, clean=CLEAN):
    assert audio.dtype == np.float32
    assert -64 < len(audio) - len(clean) < 1024  # Codecs end on a whole block.
    error = audio[: len(clean)] - clean[: len(audio)]
    return 10 * np.log10(np.var(clean) / (np.var(error) + 1e-20))


def wav(tmp_path, samples, rate=RATE, subtype="PCM_16"):
    soundfile.write(tmp_path / "a.wav", samples, rate, subtype)
    return tmp_path / "a.wav"


def coded(tmp_path, suffix, seconds=1.0):
    path = tmp_path / f"a.{suffix}"
    if suffix == "ogg":
        soundfile.write(path, chirp(44100, seconds), 44100)
        return path
    written = path.with_suffix(".webm") if suffix == "weba" else path
    return write_sound(written, CODECS[suffix], chirp(48000, seconds), 48000).replace(path)


@pytest.mark.parametrize("rate", [8000, 11025, 16000, 44100, 96000])
@pytest.mark.parametrize("subtype", ["PCM_U8", "PCM_16", "PCM_24", "FLOAT", "DOUBLE", "ULAW"])
def test_wav_of_any_rate_and_depth(tmp_path, rate, subtype):
    assert snr(read_audio(wav(tmp_path, chirp(rate), rate, subtype))) > 30


@pytest.mark.parametrize(
    ("kind", "subtype"),
    [
        *[("WAV", subtype) for subtype in ("IMA_ADPCM", "MS_ADPCM", "GSM610")],
        *[(kind, "PCM_24") for kind in ("WAVEX", "RF64", "W64", "CAF", "FLAC")],
        ("NIST", "PCM_16"),
    ],
)
def test_other_things_that_are_called_wav(tmp_path, kind, subtype):
    soundfile.write(tmp_path / "a.wav", CLEAN, RATE, subtype, format=kind)
    assert snr(read_audio(tmp_path / "a.wav")) > 15


@pytest.mark.parametrize("suffix", [*CODECS, "ogg"])
def test_codecs_keep_level_and_timing(tmp_path, suffix):
    take = read_take([coded(tmp_path, suffix)])
    assert snr(take.audio) > 20
    assert take.frames == take.times == ()


def test_what_is_above_the_new_band_does_not_fold_into_it(tmp_path):
    whistle = 0.4 * np.sin(2 * np.pi * 12000 * np.arange(48000) / 48000)
    assert snr(read_audio(wav(tmp_path, chirp(48000) + whistle, 48000))) > 40


@pytest.mark.parametrize("gains", [(1, 1), (1, 0), (0, 1), (1, -1), (0, 0, 1, 0, 0, 0)])
def test_dead_and_reversed_channels_cost_nothing(tmp_path, gains):
    assert snr(read_audio(wav(tmp_path, np.outer(CLEAN, gains)))) > 60


def test_offset_is_removed_with_no_click(tmp_path):
    audio = read_audio(wav(tmp_path, chirp(44100) + 0.3, 44100))
    assert np.abs(audio - CLEAN).max() < 0.005


def test_loudness_silence_and_clipping_are_left_alone(tmp_path):
    quiet = np.pad(CLEAN / 1000, 3 * RATE)
    assert snr(read_audio(wav(tmp_path, quiet, subtype="PCM_24")), quiet) > 50
    assert (np.abs(read_audio(wav(tmp_path, np.clip(CLEAN * 8, -1, 1)))) > 0.99).mean() > 0.5


def test_floats_out_of_range(tmp_path):
    samples = CLEAN * 32768
    samples[:2] = np.nan, np.inf
    assert snr(read_audio(wav(tmp_path, samples, subtype="FLOAT")), CLEAN * 2) > 40


@pytest.mark.parametrize("size", [b"\xff\xff\xff\xff", b"\xff\xff\xff\x7f", bytes(4)])
def test_wav_written_through_a_pipe(tmp_path, size):
    path = wav(tmp_path, CLEAN)
    data = bytearray(path.read_bytes())
    data[4:8] = data[40:44] = size
    path.write_bytes(data)
    assert snr(read_audio(path)) > 60


def test_cover_art_is_not_a_video(tmp_path):
    with av.open(str(tmp_path / "a.mp3"), "w") as container:
        # Below 32 kHz, PyAV 19 writes a wrong encoder delay, which shifts the sound in any player.
        sound = add_sound(container, "libmp3lame", 48000)
        cover = container.add_stream("png", width=128, height=96, pix_fmt="rgb24")
        frame = av.VideoFrame.from_ndarray(picture(), format="rgb24")
        container.mux([*cover.encode(frame), *cover.encode(None)])
        container.mux(encode_sound(sound, chirp(48000)))
    with av.open(str(tmp_path / "a.mp3")) as container:
        assert container.streams.video
    take = read_take([tmp_path / "a.mp3"])
    assert take.frames == ()
    assert snr(take.audio) > 20


def test_lost_packets_become_silence_so_that_the_rest_stays_in_time(tmp_path):
    with av.open(str(tmp_path / "a.webm"), "w") as container:
        packets = encode_sound(add_sound(container, "libopus"), burst(3, 2, 2.5))
        container.mux([p for p in packets if not 0.5 < p.pts * p.time_base < 1.5])
    onset = np.argmax(np.abs(read_audio(tmp_path / "a.webm")) > 0.2) / RATE
    assert onset == pytest.approx(2, abs=0.01)


def test_a_rate_that_changes_midway(tmp_path):
    parts = [write_sound(tmp_path / f"{r}.aac", "aac", chirp(r), r) for r in (22050, 48000)]
    (tmp_path / "a.aac").write_bytes(b"".join(part.read_bytes() for part in parts))
    assert len(read_audio(tmp_path / "a.aac")) / RATE == pytest.approx(2.1, abs=0.1)


@pytest.mark.parametrize("share", [0.002, 0.3, 0.7])
@pytest.mark.parametrize("suffix", [*CODECS, "ogg"])
def test_a_recording_cut_short(tmp_path, suffix, share):
    path = coded(tmp_path, suffix, seconds=3)
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share)])
    with pytest.raises(MediaError, match=rf"a\.{suffix} .*cut short"):
        read_audio(path)


@pytest.mark.parametrize("name", ["a.flac", "a.wav", "a.au"])
def test_the_limit_on_length(tmp_path, name):
    soundfile.write(tmp_path / name, np.zeros(4000 * 605, np.int16), 4000)
    with pytest.raises(MediaError, match="longer than the limit of 10 minutes"):
        read_audio(tmp_path / name)


@pytest.mark.parametrize(
    ("shape", "rate", "cause"),
    [((0, 1), RATE, "holds no sound"), ((99, 9), RATE, "8 channels"), ((99, 1), 10**9, "Hz")],
)
def test_other_refusals(tmp_path, shape, rate, cause):
    with pytest.raises(MediaError, match=cause):
        read_audio(wav(tmp_path, np.zeros(shape), rate))


def test_real_recordings_agree_with_libsndfile(corpora):
    for path in sorted((corpora / "wild/dev").glob("*/*.ogg"))[:10]:
        assert snr(read_audio(path), soundfile.read(path)[0].clip(-1, 1)) > 40


def test_a_tag_that_is_not_utf8_does_not_cost_the_recording(tmp_path):
    path = tmp_path / "tagged.wav"
    with soundfile.SoundFile(path, "w", RATE, 1) as file:
        file.title = "cafe"
        file.write(CLEAN)
    path.write_bytes(path.read_bytes().replace(b"cafe", "café".encode("latin-1")))
    assert snr(read_audio(path)) > 60


@pytest.mark.parametrize(
    ("magic", "sound", "descriptor"),
    [(b"#!AMR\n", (7, 31), (8, 5)), (b"#!AMR-WB\n", (2, 32), (9, 5))],
    ids=["narrow", "wide"],
)
def test_amr_pauses_stay_in_their_place(tmp_path, magic, sound, descriptor):
    rng = np.random.default_rng(0)

    def frame(kind, size):
        return bytes([kind << 3 | 4]) + rng.bytes(size)

    def pause(frames):
        return b"".join(frame(15, 0) if n % 8 else frame(*descriptor) for n in range(frames))

    word = b"".join(frame(*sound) for _ in range(25))
    (tmp_path / "a.amr").write_bytes(magic + pause(20) + word + pause(3) + word + pause(50))
    frames = read_audio(tmp_path / "a.amr").reshape(-1, RATE // 50)
    sounding = frames[:, 80:-80].std(axis=1) > 1e-6
    assert (
        sounding.tolist() == [False] * 20 + [True] * 25 + [False] * 3 + [True] * 25 + [False] * 50
    )
