"""The voice view's charts. They need librosa, so do not make them on the GUI thread."""

import numpy as np

from station.core.biometrics import RATE, Audio
from station.evaluation.charts.chart import Axis, Chart, Mark, Raster, Series
from station.lab.voice import DEPTH, pitch, spectrogram
from station.voice.spectrum import FFT, FRAMES_PER_SECOND


def voice_charts(clean: Audio, speech: Audio) -> tuple[Raster, Chart]:
    """The spectrogram of `speech`, and its pitch beside that of the `clean` speech."""
    levels = spectrogram(speech)
    time = Axis("Time (s)", _edges(levels.shape[1], 1 / FRAMES_PER_SECOND))
    hertz = Axis("Frequency (Hz)", _edges(len(levels), RATE / FFT))
    picture = Raster("Spectrogram", time, hertz, levels, "Level (dB)", (-DEPTH, 0))
    now = _contour("As compared", speech, "voice", Mark.BOLD)
    lines, note = [now], _median(now)
    if speech is not clean:
        # On the degraded speech's clock, so that a change of tempo leaves the two in step.
        before = _contour("Clean", clean, "muted", Mark.LINE, len(speech) / len(clean))
        lines, note = [now, before], f"{note}; clean, {_median(before)}"
    highest = np.nanmax(np.concatenate([line.y for line in lines]), initial=250)
    up = Axis("Pitch (Hz)", (0, 100 * np.ceil(highest / 100)))
    return picture, Chart("Pitch", time, up, lines, f"Median: {note}")


def _edges(cells: int, step: float) -> tuple[float, float]:
    """Where `cells` begin and end, if their middles are at 0, `step`, and so on."""
    return -step / 2, (cells - 0.5) * step


def _contour(label: str, audio: Audio, colour: str, mark: Mark, stretch: float = 1) -> Series:
    found = pitch(audio)
    times = stretch * np.arange(len(found)) / FRAMES_PER_SECOND
    return Series(label, times, found, colour, mark)


def _median(contour: Series) -> str:
    voiced = contour.y[~np.isnan(contour.y)]
    return f"{np.median(voiced):.0f} Hz" if len(voiced) else "nothing voiced"
