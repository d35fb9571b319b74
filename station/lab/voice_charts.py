"""The voice view's charts. They need librosa, so do not make them on the GUI thread."""

import numpy as np

from station.core.biometrics import RATE, Audio
from station.evaluation.charts.chart import Axis, Chart, Mark, Raster, Series
from station.lab.voice import DEPTH, pitch, spectrogram
from station.voice.spectrum import FRAMES_PER_SECOND


def voice_charts(clean: Audio, speech: Audio) -> tuple[Raster, Chart]:
    """The spectrogram of `speech`, and its pitch beside that of the `clean` speech."""
    time = Axis("Time (s)", (0, len(speech) / RATE))
    hertz = Axis("Frequency (Hz)", (0, RATE / 2))
    picture = Raster("Spectrogram", time, hertz, spectrogram(speech), "Level (dB)", (-DEPTH, 0))
    now = _contour("As compared", speech, "voice", Mark.BOLD)
    lines, note = [now], _median(now)
    if speech is not clean:
        # On the degraded speech's clock, so that a change of tempo leaves the two in step.
        before = _contour("Clean", clean, "muted", Mark.LINE, len(speech) / len(clean))
        lines, note = [now, before], f"{note}; clean, {_median(before)}"
    highest = np.nanmax(np.concatenate([line.y for line in lines]), initial=250)
    up = Axis("Pitch (Hz)", (0, 100 * np.ceil(highest / 100)))
    return picture, Chart("Pitch", time, up, lines, f"Median: {note}")


def _contour(label: str, audio: Audio, colour: str, mark: Mark, stretch: float = 1) -> Series:
    found = pitch(audio)
    times = stretch * np.arange(len(found)) / FRAMES_PER_SECOND
    return Series(label, times, found, colour, mark)


def _median(contour: Series) -> str:
    voiced = contour.y[~np.isnan(contour.y)]
    return f"{np.median(voiced):.0f} Hz" if len(voiced) else "nothing voiced"
