"""How often speech is called telephone-grade or compressed. It needs `ffmpeg` and `sox`.

The channel's classifier was trained on background/, so it has heard none of these people.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import soundfile

from benchmarks.bench import Bench, Figure, timed
from station.core.biometrics import RATE, Audio
from station.errors import AcquisitionError
from station.media.files import read_audio
from station.voice.rooms import noisy
from station.voice.sample import acquire_voice

SOX, FFMPEG = "sox -R -V1 IN.wav", "ffmpeg -v error -y -i IN.wav"
CODECS = {
    "GSM": f"{SOX} -r 8000 -e gsm-full-rate OUT.wav sinc 300-3400",
    "AMR at 12.2 kbit/s": f"{SOX} -r 8000 -C 7 -t amr-nb OUT.amr",
    "AMR at 4.75 kbit/s": f"{SOX} -r 8000 -C 0 -t amr-nb OUT.amr",
    "G.711": f"{FFMPEG} -ar 8000 -c:a pcm_alaw OUT.wav",
    "narrow-band Speex": f"{FFMPEG} -ar 8000 -c:a libspeex -b:a 8k OUT.ogg",
    "wide-band Speex": f"{FFMPEG} -c:a libspeex -b:a 8k OUT.ogg",
    "Opus at 6 kbit/s": f"{FFMPEG} -c:a libopus -b:a 6k OUT.ogg",
    "Opus at 10 kbit/s": f"{FFMPEG} -c:a libopus -b:a 10k -cutoff 8000 OUT.ogg",
    "MP3 at 8 kbit/s": f"{FFMPEG} -b:a 8k OUT.mp3",
    "MP3 at 16 kbit/s": f"{FFMPEG} -b:a 16k OUT.mp3",
}
PEOPLE = 90
GAP = RATE // 5
"""Samples of silence after each recording, which take up a codec's delay."""


def telephone(bench: Bench) -> Iterator[Figure]:
    wild, desk = (
        list(map(read_audio, sorted(bench.corpora.glob(f"{corpus}/enroll/*/03.ogg"))[:PEOPLE]))
        for corpus in ("wild", "desk")
    )
    for codec, command in CODECS.items():
        heard = _through(command, wild, bench.scratch)
        yield _called(codec, heard)
        for snr in (30, 15) if codec == "GSM" else ():
            rng = np.random.default_rng(0)
            yield _called(f"GSM in white noise at {snr} dB", (noisy(x, snr, rng) for x in heard))
    yield _called("plain takes of desk, wrongly", desk)


def _through(command: str, recordings: Sequence[Audio], folder: Path) -> list[Audio]:
    """They are coded as one file, since starting the program takes longer than a recording."""
    padded = [np.pad(one * min(1, 0.7 / np.abs(one).max()), (0, GAP)) for one in recordings]
    words = [folder / word if word.startswith(("IN", "OUT")) else word for word in command.split()]
    plain, coded = (word for word in words if isinstance(word, Path))
    soundfile.write(plain, np.concatenate(padded), RATE)
    timed(*words)
    *parts, _ = np.split(read_audio(coded), np.cumsum(list(map(len, padded))))
    return [part[:-GAP] for part in parts]


def _called(what: str, recordings: Iterable[Audio]) -> Figure:
    called = []
    for audio in recordings:
        with suppress(AcquisitionError):
            called.append(acquire_voice(audio).quality.measures["channel"] > 0.5)
    return Figure(f"{what}: called so, of {len(called)} with speech", 100 * np.mean(called), "%")
