"""The sound of a recording or a video, and what there is to know of its pictures."""

from dataclasses import dataclass
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer

from station.biometrics import RATE, Array, Audio
from station.media.containers import (
    CUT_SHORT,
    MAX_SECONDS,
    TOO_LONG,
    open_container,
    stated_seconds,
)
from station.media.reading import refusal

_MAX_CHANNELS = 8
_GAP_SECONDS = (0.08, 5.0)
"""A jump of the clock within this range is lost sound. Less is jitter, and more is a splice."""


@dataclass(frozen=True, eq=False)
class Footage:
    """Where a file's moving pictures are. Times are seconds on the file's own clock."""

    stream: int
    start: float
    end: float
    key_times: tuple[float, ...]
    """The frames that decoding can start from."""


@dataclass(frozen=True, eq=False)
class Recording:
    audio: Audio | None
    start: float
    """When the first sample sounds, on the file's own clock."""
    footage: Footage | None


def read_recording(path: Path) -> Recording:
    """One pass over the file, which decodes its sound but none of its pictures."""
    with open_container(path) as container:
        stated = stated_seconds(container)
        if stated > MAX_SECONDS + 1:
            raise refusal(path, TOO_LONG)
        sound, video = _sound_stream(container), _video_stream(container)
        track = _Track(path)
        spans: dict[int, tuple[float, float]] = {}
        key_times = []
        for packet in container.demux():
            if sound is not None and packet.stream is sound:
                track.add(packet)
            if packet.pts is None and packet.dts is None:
                continue
            tick = float(packet.time_base or 0)
            time = tick * (packet.pts if packet.pts is not None else packet.dts or 0)
            start, end = spans.get(packet.stream_index, (time, time))
            start, end = min(start, time), max(end, time + tick * (packet.duration or 0))
            spans[packet.stream_index] = start, end
            if packet.stream is video:
                if end - start > MAX_SECONDS + 1:
                    raise refusal(path, TOO_LONG)
                if packet.is_keyframe:
                    key_times.append(time)
        footage = None
        if video is not None and video.index in spans:
            footage = Footage(video.index, *spans[video.index], tuple(key_times))
        audio = track.finish()
    if max((end for _, end in spans.values()), default=0) < 0.95 * stated - 0.2:
        raise refusal(path, CUT_SHORT)
    if audio is None and footage is None:
        raise refusal(path, "holds no sound or video")
    return Recording(audio, track.start, footage)


def _sound_stream(container: InputContainer) -> av.AudioStream | None:
    """Phones add a spatial track that FFmpeg cannot decode, beside an ordinary one."""
    known = [stream for stream in container.streams.audio if stream.codec_context is not None]
    return min(known, key=lambda s: not s.disposition & s.disposition.default, default=None)


def _video_stream(container: InputContainer) -> av.VideoStream | None:
    """Cover art comes as a video stream too."""
    streams = container.streams.video
    return next((s for s in streams if not s.disposition & s.disposition.attached_pic), None)


class _Track:
    """Gathers decoded sound at `RATE`, keeping it in step with the file's clock."""

    def __init__(self, path: Path) -> None:
        self.start = 0.0
        self._path = path
        self._blocks: list[Array] = []
        self._resampler: av.AudioResampler | None = None
        self._shape: tuple[str, str, int] | None = None
        self._seconds = 0.0
        self._due: float | None = None
        self._packets = self._bad_packets = 0

    def add(self, packet: "av.Packet[av.AudioStream]") -> None:
        self._packets += 1
        try:
            frames = packet.decode()
        except av.InvalidDataError:
            self._bad_packets += 1
            return
        for frame in frames:
            self._add_frame(frame)

    def finish(self) -> Audio | None:
        # Tags and padding at either end of a whole file also fail to decode.
        if self._bad_packets > 2 + self._packets // 20:
            raise refusal(self._path, CUT_SHORT)
        self._drain()
        if not self._blocks:
            return None
        channels = min(len(block) for block in self._blocks)
        return _mono(np.concatenate([block[:channels] for block in self._blocks], axis=1))

    def _add_frame(self, frame: av.AudioFrame) -> None:
        shape = (frame.format.name, frame.layout.name, frame.sample_rate)
        if self._resampler is None or shape != self._shape:
            if frame.layout.nb_channels > _MAX_CHANNELS:
                raise refusal(self._path, f"has more than the limit of {_MAX_CHANNELS} channels")
            self._drain()
            self._resampler, self._shape = av.AudioResampler("fltp", rate=RATE), shape
        seconds = frame.samples / frame.sample_rate
        time = frame.time if frame.pts is not None else self._due or 0.0
        if self._due is None:
            self.start = time
        elif _GAP_SECONDS[0] < (gap := time - self._due) < _GAP_SECONDS[1]:
            self._blocks.append(np.zeros((frame.layout.nb_channels, round(gap * RATE)), np.float32))
            self._seconds += gap
        self._due = time + seconds
        self._seconds += seconds
        if self._seconds > MAX_SECONDS + 1:
            raise refusal(self._path, TOO_LONG)
        self._blocks += [block.to_ndarray() for block in self._resampler.resample(frame)]

    def _drain(self) -> None:
        if self._resampler is not None:
            self._blocks += [block.to_ndarray() for block in self._resampler.resample(None)]


def _mono(channels: Array) -> Audio:
    """The strongest of (channels, n): a mean would halve or cancel a badly wired recording."""
    if not np.isfinite(channels).all():
        channels = np.nan_to_num(channels, posinf=0, neginf=0)
    # Float files may go far past full scale with no harm done. Less is a codec's overshoot.
    peak = max(channels.max(), -channels.min())
    if peak > 2:
        channels /= peak
    strongest = max(channels, key=np.var) if len(channels) > 1 else channels[0]
    audio: Audio = np.clip(strongest - strongest.mean(), -1, 1)
    return audio
