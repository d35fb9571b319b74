"""Draws a chart with matplotlib: for the report, for the Evaluate page, and for saved files.

It needs no display, and any thread may call it. Importing it is slow, so do that only to draw.
"""

import io
import threading
from collections.abc import Mapping

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.axis import Axis as PlotAxis
from matplotlib.colors import LinearSegmentedColormap, to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullLocator

from station.evaluation.charts.chart import BAR_WIDTH, Axis, Chart, Heatmap, Mark, Scale, Series

Palette = Mapping[str, str]
PAPER: Palette = {
    "surface": "#ffffff",
    "sunken": "#f4f2fd",
    "border": "#e6e8ef",
    "text": "#1b2030",
    "muted": "#646b7d",
    "accent": "#5b43c9",
    "good": "#00916e",
    "warning": "#b79a00",
    "bad": "#d5500b",
    "face": "#0b7fc4",
    "voice": "#dd8500",
    "iris": "#c0589a",
}
_TEXT = 11
_UNDATED: dict[str, dict[str, None]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
_LOCK = threading.Lock()  # matplotlib's settings are global.


def render(
    chart: Chart | Heatmap,
    kind: str,
    *,
    size: tuple[int, int] = (500, 360),
    zoom: float = 3,
    palette: Palette = PAPER,
) -> bytes:
    """Draw a chart, without its title and note. The same chart always gives the same bytes.

    Args:
        chart: What to draw.
        kind: "svg", "pdf" or "png".
        size: The width and height, in device-independent pixels.
        zoom: How many pixels of a PNG make one of those.
        palette: The colour of each name in `PAPER`.
    """
    settings = {
        "font.size": _TEXT,
        "text.color": palette["text"],
        "text.parse_math": False,
        "hatch.linewidth": 0.6,
        "pdf.fonttype": 42,  # TrueType, which journals ask for.
        "svg.hashsalt": "station",
    }
    with _LOCK, rc_context(settings):  # type: ignore[arg-type]
        # At 72 dots an inch, matplotlib's points are pixels.
        inches = size[0] / 72, size[1] / 72
        figure = Figure(inches, 72 * zoom, facecolor=palette["surface"], layout="constrained")
        axes = figure.add_subplot(frame_on=False)
        axes.tick_params(length=0, pad=7, labelcolor=palette["muted"])
        if isinstance(chart, Heatmap):
            _draw_heatmap(axes, chart, palette)
        else:
            _draw_chart(axes, chart, palette)
            _draw_legend(figure, chart, size[0], palette)
        _label(axes.xaxis, chart.x, palette)
        _label(axes.yaxis, chart.y, palette)
        drawn = io.BytesIO()
        figure.savefig(drawn, format=kind, metadata={"Creator": None, **_UNDATED.get(kind, {})})
    return drawn.getvalue()


def _draw_chart(axes: Axes, chart: Chart, palette: Palette) -> None:
    x_scale, y_scale = ("log" if a.scale is Scale.LOG else "linear" for a in (chart.x, chart.y))
    axes.set(xscale=x_scale, yscale=y_scale, xlim=chart.x.limits, ylim=chart.y.limits)
    axes.set_axisbelow(True)
    axes.grid(color=palette["border"], linewidth=1, clip_on=False)
    for series in chart.series:
        _draw_series(axes, chart, series, palette[series.colour])


def _draw_series(axes: Axes, chart: Chart, series: Series, colour: str) -> None:
    style, label = series.mark.value, series.label if series.in_legend else ""
    edge, face = to_rgba(colour, series.opacity), to_rgba(colour, style.fill * series.opacity)
    x, y = (
        np.clip(values, *axis.limits) if axis.scale is Scale.LOG else values
        for values, axis in ((series.x, chart.x), (series.y, chart.y))
    )
    if style.shape == "bars":
        floor = chart.y.limits[0]
        axes.bar(x, y - floor, BAR_WIDTH, floor, color=face, label=label)
    elif style.shape == "area":
        outline, hatch = Path(np.c_[x, y]), "///" * style.is_patterned
        axes.add_patch(PathPatch(outline, fc=face, ec=edge, hatch=hatch, label=label))
    else:
        (line,) = axes.plot(x, y, color=edge, lw=style.stroke, label=label, in_layout=False)
        # A curve along the edge shows whole. Only guides run past the limits.
        line.set_clip_on(series.mark is Mark.GUIDE)
        if style.shape != "line":
            line.set(ls="", marker=style.shape, ms=style.size, mew=style.stroke, mec=edge, mfc=face)
        elif style.is_patterned:
            line.set_dashes((3.5, 2.2))


def _draw_legend(figure: Figure, chart: Chart, width: int, palette: Palette) -> None:
    """Above the plot, in as many columns as fit."""
    if not (labels := [series.label for series in chart.series if series.in_legend]):
        return
    for columns in range(len(labels), 0, -1):
        legend = figure.legend(
            loc="outside upper left",
            ncols=columns,
            frameon=False,
            labelcolor=palette["muted"],
            borderpad=0,
            borderaxespad=0.2,
            columnspacing=1.1,
            handlelength=1.6,
            handletextpad=0.5,
            labelspacing=0.3,
        )
        if columns == 1 or legend.get_window_extent().width * 72 / figure.dpi < width:
            return
        legend.remove()


def _draw_heatmap(axes: Axes, heatmap: Heatmap, palette: Palette) -> None:
    y, x = (np.arange(size) for size in heatmap.shares.shape)
    shades = LinearSegmentedColormap.from_list("shares", [palette["sunken"], palette["accent"]])
    gaps = palette["surface"]
    axes.pcolormesh(x, y, heatmap.shares**2, cmap=shades, vmin=0, vmax=1, edgecolors=gaps, lw=2)
    axes.invert_yaxis()
    for (row, column), share in np.ndenumerate(heatmap.shares):
        ink = palette["surface" if share > 0.78 else "text"]
        axes.text(column, row, f"{100 * share:.1f}", ha="center", va="center", color=ink)


def _label(plotted: PlotAxis, axis: Axis, palette: Palette) -> None:
    plotted.set_label_text(axis.label, color=palette["text"])
    plotted.set_minor_locator(NullLocator())
    if axis.ticks:
        plotted.set_ticks(list(axis.ticks), list(axis.ticks.values()))
        return
    if axis.scale is not Scale.LINEAR:
        plotted.set_major_formatter(FuncFormatter(lambda share, _: f"{100 * share:g}%"))
    if axis.scale is not Scale.LOG:
        plotted.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
