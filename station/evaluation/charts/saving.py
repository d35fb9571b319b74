"""A chart as a file: a picture, or its numbers."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from station.core.csv_writer import Value, write_csv
from station.errors import StationError
from station.evaluation.charts.chart import Chart, Heatmap

SUFFIXES = (".svg", ".pdf", ".png", ".csv")


def save_chart(chart: Chart | Heatmap, path: Path) -> None:
    """Write `chart` to `path`, in the format that its suffix names. CSV holds the numbers.

    Raises:
        StationError: If the suffix is not one of `SUFFIXES`.
    """
    if (suffix := path.suffix.lower()) not in SUFFIXES:
        raise StationError(f"A chart is saved as {', '.join(SUFFIXES)}, not as {path.name}.")
    if suffix == ".csv":
        write_csv(path, _numbers(chart))
    else:
        from station.evaluation.charts.drawing import render

        path.write_bytes(render(chart, suffix[1:]))


def _numbers(chart: Chart | Heatmap) -> Iterator[list[Value]]:
    """A header, then a row for each point or cell. Empty values separate two pieces."""
    if isinstance(chart, Heatmap):
        yield [chart.x.label, chart.y.label, "Share"]
        for (row, column), share in np.ndenumerate(chart.shares):
            yield [chart.x.ticks[column], chart.y.ticks[row], float(share)]
        return
    yield ["Series", chart.x.label, chart.y.label]
    for series in chart.series:
        for point in np.c_[series.x, series.y].tolist():
            yield [series.label, *(None if np.isnan(value) else value for value in point)]
