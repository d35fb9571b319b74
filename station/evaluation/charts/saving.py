"""A chart as a file: a picture, or its numbers."""

import math
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from station.core.csv_writer import Value, write_csv
from station.errors import StationError
from station.evaluation.charts.chart import AnyChart, Axis, Bars, Heatmap, Raster

SUFFIXES = (".svg", ".pdf", ".png", ".csv")


def save_chart(chart: AnyChart, path: Path) -> None:
    """Write `chart` to `path`, in the format that its suffix names. CSV holds the numbers.

    Raises:
        StationError: If the suffix is not one of `SUFFIXES`.
    """
    if (suffix := path.suffix.lower()) not in SUFFIXES:
        raise StationError(f"A chart is saved as {', '.join(SUFFIXES)}, not as {path.name}.")
    if suffix == ".csv":
        write_csv(path, numbers(chart))
    else:
        from station.evaluation.charts.drawing import render

        path.write_bytes(render(chart, suffix[1:]))


def numbers(chart: AnyChart) -> Iterator[list[Value]]:
    """A header, then a row for each point, cell or name. Empty values separate two pieces."""
    if isinstance(chart, Heatmap):
        yield [chart.x.label, chart.y.label or "Series", "Outcome" if chart.texts else "Share"]
        for (row, column), share in np.ndenumerate(chart.shares):
            # Beside a text, the share is only its cell's shade.
            value = _number(chart.texts[row][column]) if chart.texts else float(share)
            yield [_tick(chart.x, column), chart.y.ticks[row], value]
        return
    if isinstance(chart, Bars):
        yield [chart.heading, *(column.label for column in chart.columns)]
        for row, name in enumerate(chart.names):
            yield [name, *_cells(column.values[row] for column in chart.columns)]
        return
    axes = chart.x.label, chart.y.label
    if isinstance(chart, Raster):
        yield ["Series", *axes, chart.unit]
        up, across = map(_centres, (chart.y, chart.x), chart.values.shape)
        for x, values in zip(across, chart.values.T.tolist(), strict=True):
            yield from ([chart.title, *_cells([x, *cell])] for cell in zip(up, values, strict=True))
    else:
        yield ["Series", *axes]
    for series in (own for own in chart.series if own.in_numbers):
        for point in np.c_[series.x, series.y].tolist():
            step = [_tick(chart.x, point.pop(0))] if chart.x.is_stepped else []
            yield [series.label, *step, *_cells(point)]


def _cells(values: Iterable[float]) -> list[Value]:
    return [None if math.isnan(v) else v if isinstance(v, int) else float(v) for v in values]


def _tick(axis: Axis, at: float) -> Value:
    """The text of the nearest tick. On a stepped axis, a number is saved as a number."""
    text = " ".join(axis.ticks[round(at)].split())
    return _number(text) if axis.is_stepped else text


def _number(text: str) -> Value:
    return float(text) if re.fullmatch(r"-?\d+(\.\d+)?", text) else text


def _centres(axis: Axis, count: int) -> list[float]:
    """The middles of `count` equal cells along `axis`."""
    return list(np.linspace(*axis.limits, 2 * count + 1)[1::2].round(9))
