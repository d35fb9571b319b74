"""Speech as it would sound over a telephone line, or after a low-rate codec."""

from dataclasses import dataclass

import av
import numpy as np
import soxr

from station.core.biometrics import RATE, Audio

TELEPHONE_RATE = 8000


@dataclass(frozen=True)
class Codec:
    """One of FFmpeg's codecs, with its settings."""

    name: str
    bit_rate: int
    """Bits a second."""
    sample_rate: int = TELEPHONE_RATE


CODECS = (
    Codec("pcm_mulaw", 64_000),
    Codec("g726", 16_000),
    Codec("g723_1", 6_300),
    Codec("libopus", 6_000),
    Codec("libopus", 12_000),
    Codec("libmp3lame", 8_000),
)
"""A codec of each kind that PyAV can write. G.723.1 stands in for GSM and AMR, which it cannot."""
WIDE_CODECS = (
    Codec("libopus", 9_000, RATE),
    Codec("libmp3lame", 8_000, RATE),
    Codec("libmp3lame", 16_000, RATE),
)
"""Low-rate codecs that keep some of the treble, as voice messages and old recorders use."""


def compressed(audio: Audio, rng: np.random.Generator) -> Audio:
    """Through one of `WIDE_CODECS`."""
    return coded(audio, WIDE_CODECS[rng.integers(len(WIDE_CODECS))])


def over_some_line(audio: Audio, rng: np.random.Generator) -> Audio:
    """Over a made-up telephone line: a band up to 3.2 to 4 kHz, through one of `CODECS`."""
    low = rng.choice([50, rng.uniform(150, 350)])
    band = band_passed(audio, low, rng.uniform(3200, 4000))
    return coded(band, CODECS[rng.integers(len(CODECS))])


def over_landline(audio: Audio) -> Audio:
    """Over an ordinary telephone line: 300 to 3,400 Hz, in G.711 µ-law."""
    return coded(band_passed(audio), CODECS[0])


def band_passed(audio: Audio, low: float = 300, high: float = 3400) -> Audio:
    """With only what lies from `low` to `high` Hz. The defaults are a landline's."""
    size = 1 << (len(audio) + RATE // 10).bit_length()
    hz = np.fft.rfftfreq(size, 1 / RATE)
    gain = np.interp(hz, [low / 2, low, high, high + 200], [0, 1, 1, 0]) ** 2
    return np.fft.irfft(np.fft.rfft(audio, size) * gain)[: len(audio)].astype(np.float32)


def coded(audio: Audio, codec: Codec) -> Audio:
    """Encoded and decoded again. It keeps its length, and lags by the codec's own delay."""
    encoder = av.CodecContext.create(codec.name, "w")
    assert isinstance(encoder, av.AudioCodecContext)
    encoder.sample_rate, encoder.bit_rate = codec.sample_rate, codec.bit_rate
    encoder.layout, encoder.format = "mono", (encoder.codec.audio_formats or [])[0]
    samples = soxr.resample(audio, RATE, codec.sample_rate)
    frame = av.AudioFrame.from_ndarray(samples.astype(np.float32)[None], "flt", "mono")
    frame.sample_rate = codec.sample_rate
    packets = [*encoder.encode(frame), *encoder.encode(None)]

    decoder = av.CodecContext.create(encoder.codec.canonical_name, "r")
    assert isinstance(decoder, av.AudioCodecContext)
    decoder.sample_rate, decoder.layout = codec.sample_rate, "mono"
    decoder.options = {"bits_per_coded_sample": str(codec.bit_rate // codec.sample_rate)}
    resampler = av.AudioResampler("flt", "mono", RATE)
    frames = [frame for packet in packets for frame in decoder.decode(packet)]
    blocks = [out.to_ndarray()[0] for frame in [*frames, None] for out in resampler.resample(frame)]
    return np.concatenate([*blocks, np.zeros_like(audio, np.float32)])[: len(audio)]
