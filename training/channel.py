"""Rebuild the classifier that tells telephone and compressed speech, station/voice/channel.npz.

    python -m training.channel BACKGROUND

BACKGROUND holds speech/ (a folder a speaker), rooms/ and noise/. It needs an `ffmpeg` command with
libspeex, since PyAV writes no wide-band codec of that family.
"""

import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path

import numpy as np
from sklearn.neural_network import MLPClassifier

from station.core.biometrics import RATE, Array, Audio
from station.demo.people import CAST
from station.errors import AcquisitionError
from station.media.files import read_audio
from station.voice.channel import WEIGHTS, Channel, cues
from station.voice.rooms import noisy, reverberant
from station.voice.sample import trim
from station.voice.spectrum import power_spectra
from station.voice.telephone import band_passed, compressed, over_some_line

SPEEX_RATES = (6_000, 8_000, 10_000)


class Recorder:
    """Records speech with a random microphone, room and noise, through a given kind of channel."""

    def __init__(self, background: Path) -> None:
        self._rng = np.random.default_rng(0)
        self._rooms, self._noises = (
            [read_audio(path) for path in sorted((background / kind).iterdir())]
            for kind in ("rooms", "noise")
        )

    def versions(self, recordings: Sequence[Audio]) -> Iterator[tuple[Channel, Audio]]:
        """Pieces of the recordings, each with the channel that it went through."""
        rng = self._rng
        for speech in recordings:
            yield Channel.WIDE, self._piece(speech)
            for _ in range(4):
                yield Channel.WIDE, self._hiss(self._surround(self._piece(speech)), snr=0)
            for _ in range(2):
                call = over_some_line(self._surround(self._piece(speech)), rng)
                yield Channel.NARROW, self._hiss(call, snr=12)
            message = compressed(self._surround(self._piece(speech)), rng)
            yield Channel.COMPRESSED, self._hiss(message, snr=25)
        for start, bit_rate in enumerate(SPEEX_RATES):
            some = recordings[start :: len(SPEEX_RATES)]
            for message in through_speex(
                [self._surround(self._piece(one)) for one in some], bit_rate
            ):
                yield Channel.COMPRESSED, self._hiss(message, snr=25)

    def generated(self) -> Iterator[tuple[Channel, Audio]]:
        """Synthetic voices are as smooth as a codec's, but have lost nothing."""
        for person in CAST:
            for take in range(6):
                speech = person.speak("".join(map(str, self._rng.integers(10, size=4))), take)
                yield Channel.WIDE, speech
                yield Channel.WIDE, self._hiss(self._surround(speech), snr=10)
            yield Channel.NARROW, over_some_line(speech, self._rng)

    def _piece(self, speech: Audio) -> Audio:
        start = self._rng.integers(max(len(speech) - 4 * RATE, 1))
        return speech[start : start + int(self._rng.uniform(1.5, 4) * RATE)]

    def _surround(self, audio: Audio) -> Audio:
        """A small microphone lacks bass, and a dull one treble. Neither is a telephone."""
        rng = self._rng
        if rng.random() < 0.5:
            audio = band_passed(audio, rng.uniform(20, 300), rng.uniform(6500, 9000))
        if rng.random() < 0.4:
            audio = reverberant(audio, self._rooms[rng.integers(len(self._rooms))])
        if rng.random() < 0.4:
            noise = self._noises[rng.integers(len(self._noises))]
            audio = noisy(audio, rng.uniform(0, 30), rng, noise)
        return audio

    def _hiss(self, audio: Audio, *, snr: float) -> Audio:
        """Half the time, with white or real noise that is at least `snr` dB down."""
        rng = self._rng
        noise = [None, None, *self._noises][rng.integers(len(self._noises) + 2)]
        return noisy(audio, rng.uniform(snr, 45), rng, noise) if rng.random() < 0.5 else audio


def through_speex(pieces: Sequence[Audio], bit_rate: int) -> list[Audio]:
    """Each piece after wide-band Speex, at `bit_rate` bits a second."""
    raw = ["-f", "f32le", "-ar", str(RATE), "-ac", "1"]
    speex = ["-c:a", "libspeex", "-b:a", str(bit_rate), "-f", "ogg"]
    data = np.concatenate(pieces, dtype=np.float32).tobytes()
    for arguments in ([*raw, "-i", "-", *speex], ["-i", "-", *raw]):
        command = ["ffmpeg", "-v", "error", *arguments, "-"]
        data = subprocess.run(command, input=data, stdout=subprocess.PIPE, check=True).stdout
    return np.split(np.frombuffer(data, np.float32), np.cumsum(list(map(len, pieces[:-1]))))


def examples(versions: Iterable[tuple[Channel, Audio]]) -> tuple[Array, Array]:
    """(examples, cues), and the channel of each."""
    rows, channels = [], []
    for channel, version in versions:
        with suppress(AcquisitionError):
            audio, speech = trim(version)
            rows.append(cues(power_spectra(audio, emphasis=0), speech))
            channels.append(channel)
    return np.array(rows), np.array(channels)


def fit(rows: Array, channels: Array) -> None:
    """Train the network, and save it with the scaling of its input folded in."""
    mean, deviation = rows.mean(axis=0), rows.std(axis=0)
    network = MLPClassifier((32,), alpha=0.7, max_iter=600, random_state=0)
    network.fit((rows - mean) / deviation, channels)
    slopes = network.coefs_[0] / deviation[:, None]
    hidden = np.vstack([slopes, network.intercepts_[0] - mean @ slopes])
    np.savez(WEIGHTS, hidden=hidden, output=np.vstack([network.coefs_[1], network.intercepts_[1]]))


def main(background: Path) -> None:
    recordings = [read_audio(path) for path in sorted(background.glob("speech/*/*"))]
    real, generated = Recorder(background).versions(recordings), Recorder(background).generated()
    fit(*examples(chain(real, generated)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
