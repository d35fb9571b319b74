"""The sound of a recording or a video, and what there is to know of its pictures."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.container import InputContainer

from station.core.biometrics import RATE, Array, Audio
from station.media.containers import MAX_SECONDS, TOO_LONG, open_container, stated_seconds
from station.media.reading import CUT_SHORT, refusal

MAX_CHANNELS = 8
SAMPLE_RATES = (4_000, 384_000)
_GAP_SECONDS = (0.08, 5.0)
"""A jump of the clock within this range is lost sound. Less is jitter, and more is a splice."""
_AMR_PAUSES = {"amr_nb": (8, 15), "amr_wb": (9, 15)}
"""By codec, the frame types of a pause: a silence descriptor, and no data (RFC 4867)."""
_AMR_FRAMES_PER_SECOND = 50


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
                track.add(sound, packet)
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
        raise refusal(path, "holds no sound or video, or is cut short")
    return Recording(audio, track.start, footage)


def _sound_stream(container: InputContainer) -> av.AudioStream | None:
    """Phones add a spatial track that FFmpeg cannot decode, beside an ordinary one."""
    known = [stream for stream in container.streams.audio if stream.codec_context is not None]
    return min(known, key=lambda s: not s.disposition & s.disposition.default, default=None)


def _video_stream(container: InputContainer) -> av.VideoStream | None:
    """Cover art comes as a video stream too."""
    streams = container.streams.video
    return next((s for s in streams if not s.disposition & s.disposition.attached_pic), None)


def _decode(stream: av.AudioStream, packet: "av.Packet[Any]") -> list[av.AudioFrame]:
    """The packet's sound. Older versions of FFmpeg refuse the frames in which AMR codes a pause."""
    decoder = stream.codec_context
    pauses = _AMR_PAUSES.get(decoder.codec.canonical_name)
    if not (pauses and packet.size and bytes(packet)[0] >> 3 & 15 in pauses):
        return stream.decode(packet)
    zeros = np.zeros((1, decoder.sample_rate // _AMR_FRAMES_PER_SECOND), np.float32)
    silence = av.AudioFrame.from_ndarray(zeros, "fltp", "mono")
    silence.sample_rate = decoder.sample_rate
    return [silence]


class _Track:
    """Gathers decoded sound at `RATE`, keeping it in step with the file's clock."""

    def __init__(self, path: Path) -> None:
        self.start = 0.0
        self._path = path
        self._blocks: list[Array] = []
        self._shape: tuple[str, str, int] | None = None
        # Codecs give a few milliseconds at a time, and converting each costs more than decoding.
        self._waiting = av.AudioFifo()
        self._resampler = av.AudioResampler()
        self._seconds = 0.0
        self._due: float | None = None
        self._packets = self._bad_packets = 0

    def add(self, stream: av.AudioStream, packet: "av.Packet[Any]") -> None:
        self._packets += 1
        try:
            frames = _decode(stream, packet)
        except av.InvalidDataError:
            self._bad_packets += 1
            return
        for frame in frames:
            self._add_frame(frame)

    def finish(self) -> Audio | None:
        # Tags and padding at either end of a whole file also fail to decode.
        if self._bad_packets > 2 + self._packets // 20:
            raise refusal(self._path, CUT_SHORT)
        self._convert(last=True)
        return mono(self._blocks) if self._blocks else None

    def _add_frame(self, frame: av.AudioFrame) -> None:
        shape = (frame.format.name, frame.layout.name, frame.sample_rate)
        if shape != self._shape:
            self._restart(frame)
            self._shape = shape
        time = frame.time
        time = (self._due or 0.0) if time is None else time
        if self._due is None:
            self.start = time
        elif _GAP_SECONDS[0] < (gap := time - self._due) < _GAP_SECONDS[1]:
            self._restart(frame)
            self._blocks.append(np.zeros((frame.layout.nb_channels, round(gap * RATE)), np.float32))
            self._seconds += gap
        seconds = frame.samples / frame.sample_rate
        self._due = time + seconds
        self._seconds += seconds
        if self._seconds > MAX_SECONDS + 1:
            raise refusal(self._path, TOO_LONG)
        frame.pts = None
        self._waiting.write(frame)
        if self._waiting.samples > 2**16:
            self._convert()

    def _restart(self, frame: av.AudioFrame) -> None:
        if frame.layout.nb_channels > MAX_CHANNELS:
            raise refusal(self._path, f"has more than the limit of {MAX_CHANNELS} channels")
        if not SAMPLE_RATES[0] <= frame.sample_rate <= SAMPLE_RATES[1]:
            raise refusal(self._path, f"is sampled at {frame.sample_rate} Hz, not 4 to 384 kHz")
        self._convert(last=True)
        self._waiting, self._resampler = av.AudioFifo(), av.AudioResampler("fltp", rate=RATE)

    def _convert(self, *, last: bool = False) -> None:
        frames = self._resampler.resample(self._waiting.read()) if self._waiting.samples else []
        frames += self._resampler.resample(None) if last else []
        self._blocks += [frame.to_ndarray() for frame in frames]


def mono(blocks: Sequence[Array]) -> Audio:
    """The strongest channel, since a mean would halve or cancel a badly wired recording.

    Each block is (channels, n).
    """
    count = min(len(block) for block in blocks)
    channels = (_channel(blocks, index) for index in range(count))
    audio = max(channels, key=np.var) if count > 1 else next(channels)
    audio -= audio.mean()
    return np.clip(audio, -1, 1, out=audio)


def _channel(blocks: Sequence[Array], index: int) -> Audio:
    audio: Audio = np.concatenate([block[index] for block in blocks])
    audio[~np.isfinite(audio)] = 0
    # Float files may go far past full scale with no harm done. Less is a codec's overshoot.
    peak = max(audio.max(), -audio.min())
    return audio / peak if peak > 2 else audio
