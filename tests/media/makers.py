"""Pictures, sound and video whose every property is known, and files made of them."""

import time
from fractions import Fraction

import av
import numpy as np

from station.core.biometrics import RATE


def picture(height=96, width=128):
    """RGB, smooth enough to survive any codec, and unlike itself however it is turned."""
    y, x = np.mgrid[0 : 1 : height * 1j, 0 : 1 : width * 1j]
    return (255 * np.dstack([x, y, (1 - x) * y])).astype(np.uint8)


def difference(a, b):
    assert a.shape == b.shape
    return np.abs(a.astype(float) - b).mean()


def chirp(rate=RATE, seconds=1.0):
    """A rising tone that fades in and out, so that any shift in time shows."""
    t = np.arange(round(rate * seconds)) / rate
    return (0.5 * np.sin(np.pi * t / seconds) * np.sin(2 * np.pi * (200 + 400 * t) * t)).astype("f")


def burst(seconds, start, end):
    """Exact silence, with a pure tone from `start` to `end`."""
    audio = np.zeros(round(seconds * RATE), np.float32)
    first, last = round(start * RATE), round(end * RATE)
    audio[first:last] = 0.5 * np.sin(np.arange(last - first) * 0.2)
    return audio


def add_sound(container, codec, rate=RATE):
    # FFmpeg 9.1's default AAC coder never returns from a pure tone amid exact zeros.
    options = {"aac_coder": "fast"} if codec == "aac" else {}
    return container.add_stream(codec, rate=rate, layout="mono", options=options)


def encode_sound(stream, audio, start=0.0):
    frame = av.AudioFrame.from_ndarray(audio[None], format="flt", layout="mono")
    rate = stream.codec_context.sample_rate
    frame.sample_rate, frame.time_base, frame.pts = rate, Fraction(1, rate), round(start * rate)
    return [*stream.encode(frame), *stream.encode(None)]


def write_sound(path, codec, audio, rate=RATE):
    with av.open(str(path), "w") as container:
        container.mux(encode_sound(add_sound(container, codec, rate), audio))
    return path


def write_video(
    path,
    images,
    times,
    *,
    audio=None,
    audio_start=0.0,
    codecs=("libx264", "aac"),
    prepare=lambda stream: None,
    options=None,
):
    """Write RGB `images`, shown at `times` in seconds. `prepare` may adjust the video stream."""
    with av.open(str(path), "w", options=options) as container:
        height, width = images[0].shape[:2]
        video = container.add_stream(codecs[0], rate=25, width=width, height=height)
        video.codec_context.time_base = Fraction(1, 25 if path.suffix == ".avi" else 1200)
        video.codec_context.thread_count = 1
        prepare(video)
        sound = None if audio is None else add_sound(container, codecs[1])
        packets = [] if sound is None else encode_sound(sound, audio, audio_start)
        for image, shown in zip(images, times, strict=True):
            frame = av.VideoFrame.from_ndarray(image, format="rgb24")
            frame.time_base = video.codec_context.time_base
            frame.pts = round(shown / frame.time_base)
            packets += video.encode(frame)
        packets += video.encode(None)
        container.mux(sorted(packets, key=lambda packet: packet.dts * packet.time_base))
    return path


def grey(level):
    return np.full((48, 64, 3), level, np.uint8)


def until(condition, seconds=20):
    """The condition's value, once it is true. The limit is only there to end a failing test."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)
    return value
