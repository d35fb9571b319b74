"""The frames of a video that are worth keeping, however long it is."""

import math
from collections import deque
from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer

from station.core.biometrics import RATE, Image
from station.media.containers import DECODER_OPTIONS, MAX_FRAME_PIXELS, open_container
from station.media.reading import CUT_SHORT, refusal
from station.media.recordings import Footage, Recording

MAX_SIDE = 720
FRAME_RATE = 30
SPAN_SECONDS = 8.0
"""Lips are compared with speech frame by frame, so the loudest stretch is kept whole. It is as
long as a try at the walk-up, to hold digits that are said with pauses."""
OTHER_FRAMES = 20
"""At most this many are kept from the rest of the video."""

_NEAR_SECONDS = 5.0
"""Further than this from the span, only key frames are decoded."""


def read_frames(path: Path, recording: Recording, footage: Footage) -> dict[float, Image]:
    """Upright frames in order, by their time from the first sample of sound, if there is any."""
    origin = footage.start if recording.audio is None else recording.start
    start = _span_start(recording, footage)
    end = start + SPAN_SECONDS
    step = max(0.5, (footage.end - footage.start - SPAN_SECONDS) / (OTHER_FRAMES - 2))
    frames: dict[float, Image] = {}
    due = last = -math.inf
    with open_container(path) as container:
        stream = _checked_stream(container, path, footage)
        pixel_shape = float(stream.sample_aspect_ratio or 1)
        near = (start - _NEAR_SECONDS, end + _NEAR_SECONDS)
        for time, frame in _decode(container, stream, footage, near, step):
            if start <= time <= end:
                # Half a frame's grace lets a jittery 30 a second through whole.
                wanted = time > last and time >= due - 0.4 / FRAME_RATE
            else:
                wanted = time >= last + step
            if wanted:
                frames[time - origin] = _upright(frame, pixel_shape)
                due, last = max(due, time) + 1 / FRAME_RATE, time
    if not frames:
        raise refusal(path, CUT_SHORT)
    return frames


def stream_frames(
    path: Path, recording: Recording, footage: Footage
) -> Iterator[tuple[float, Image]]:
    """The whole video, up to `FRAME_RATE` frames a second, timed as by `read_frames`."""
    origin = footage.start if recording.audio is None else recording.start
    due = last = -math.inf
    with open_container(path) as container:
        stream = _checked_stream(container, path, footage)
        pixel_shape = float(stream.sample_aspect_ratio or 1)
        for time, frame in _decode(container, stream, footage, (-math.inf, math.inf), 0):
            if time > last and time >= due - 0.4 / FRAME_RATE:
                yield time - origin, _upright(frame, pixel_shape)
                due, last = max(due, time) + 1 / FRAME_RATE, time
    if last == -math.inf:
        raise refusal(path, CUT_SHORT)


def _checked_stream(container: InputContainer, path: Path, footage: Footage) -> av.VideoStream:
    stream = container.streams[footage.stream]
    if not isinstance(stream, av.VideoStream) or stream.codec_context is None:
        raise refusal(path, "is a video in a coding that the station cannot decode")
    if stream.codec_context.width * stream.codec_context.height > MAX_FRAME_PIXELS:
        raise refusal(path, "is a video with frames larger than the limit of 8K")
    stream.codec_context.options = DECODER_OPTIONS.copy()
    return stream


def _span_start(recording: Recording, footage: Footage) -> float:
    """Where the span with most sound in it starts, or the middle one if there is no sound."""
    latest = max(footage.start, footage.end - SPAN_SECONDS)
    block = RATE // 10
    width = round(SPAN_SECONDS * 10)
    audio = recording.audio
    if audio is None or not audio.any():
        return (footage.start + latest) / 2
    blocks = audio[: len(audio) // block * block].reshape(-1, block)
    if len(blocks) <= width:
        return min(max(recording.start, footage.start), latest)
    # Roots of amplitudes, so that a knock counts for less than a sentence.
    loudness = np.convolve(np.sqrt(blocks.std(axis=1)), np.hanning(width) ** 0.25, "valid")
    return min(max(recording.start + int(loudness.argmax()) / 10, footage.start), latest)


def _decode(
    container: InputContainer,
    stream: av.VideoStream,
    footage: Footage,
    near: tuple[float, float],
    step: float,
) -> Iterator[tuple[float, av.VideoFrame]]:
    """Every frame within `near`, and a key frame about every `step` seconds elsewhere."""
    first = max((time for time in footage.key_times if time <= near[0]), default=-math.inf)
    due = -math.inf
    time = footage.start
    period = 1 / float(stream.guessed_rate or FRAME_RATE)
    # An AVI says only when to decode each frame, so its frames are shown in turn.
    turns: deque[float] = deque()
    for packet in container.demux(stream):
        stamp = packet.pts if packet.pts is not None else packet.dts
        if stamp is not None and not first <= (at := stamp * float(packet.time_base)) <= near[1]:
            if not packet.is_keyframe or at < due:
                continue
            due = at + step
        if stamp is not None and container.format.name == "avi":
            turns.append((packet.dts or 0) * float(packet.time_base))
        try:
            decoded = packet.decode()
        except av.InvalidDataError:
            continue  # Players skip a bad frame too.
        for frame in decoded:
            shown = turns.popleft() if turns else frame.time
            time = time + period if shown is None else shown
            if not frame.is_corrupt:
                yield time, frame


def _upright(frame: av.VideoFrame, pixel_shape: float) -> Image:
    width, height = frame.width * pixel_shape, frame.height
    scale = min(1, MAX_SIDE / max(width, height))
    image = frame.to_ndarray(
        format="bgr24",
        width=max(1, round(width * scale)),
        height=max(1, round(height * scale)),
        interpolation="AREA",
    )
    return np.array(np.rot90(image, round(frame.rotation / 90)), order="C")
