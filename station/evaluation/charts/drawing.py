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
from matplotlib.font_manager import get_font_names
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullLocator

from station.evaluation.charts.chart import (
    BAR_WIDTH,
    AnyChart,
    Axis,
    Bars,
    Chart,
    Column,
    Heatmap,
    Mark,
    Raster,
    Scale,
    Series,
)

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
_FONTS = (
    *("DejaVu Sans", "Noto Sans CJK JP", "Noto Sans CJK SC", "Noto Sans Devanagari"),
    *("Microsoft YaHei", "Malgun Gothic", "Nirmala UI", "Arial Unicode MS"),
)
"""matplotlib's own font, then those of Linux, Windows and macOS for names in scripts it lacks."""
_LONGEST_NAME = 32
_UNDATED: dict[str, dict[str, None]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
_LOCK = threading.Lock()  # matplotlib's settings are global.


def render(
    chart: AnyChart,
    kind: str,
    *,
    size: tuple[int, int] | None = None,
    zoom: float = 3,
    palette: Palette = PAPER,
) -> bytes:
    """Draw a chart, without its title and note. The same chart always gives the same bytes.

    Args:
        chart: What to draw.
        kind: "svg", "pdf" or "png".
        size: The width and height, in device-independent pixels, if not those that suit it.
        zoom: How many pixels of a PNG make one of those.
        palette: The colour of each name in `PAPER`.
    """
    stands_alone, size, installed = size is None, size or _size(chart), get_font_names()
    settings = {
        "font.family": [name for name in _FONTS if name in installed],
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
        if isinstance(chart, Bars):
            _draw_bars(figure, chart, palette)
        else:
            _draw_plot(figure, chart, size[0], palette)
        if stands_alone and isinstance(chart, Raster) and chart.shades is None:
            figure.colorbar(figure.axes[0].images[0], label=chart.unit, pad=0.02)
        drawn = io.BytesIO()
        figure.savefig(drawn, format=kind, metadata={"Creator": None, **_UNDATED.get(kind, {})})
    return drawn.getvalue()


def _size(chart: AnyChart) -> tuple[int, int]:
    if isinstance(chart, Bars):
        return 140 + sum(_width(c) for c in chart.columns), 30 + 26 * len(chart.names)
    if isinstance(chart, Heatmap):
        return max(500, 170 + 46 * chart.shares.shape[1]), 360
    return (640, 280) if isinstance(chart, Raster) else (500, 360)


def _draw_plot(
    figure: Figure, chart: Chart | Heatmap | Raster, width: int, palette: Palette
) -> None:
    axes = figure.add_subplot(frame_on=False)
    axes.tick_params(length=0, pad=7, labelcolor=palette["muted"])
    if isinstance(chart, Heatmap):
        _draw_heatmap(axes, chart, palette)
    else:
        _draw_chart(axes, chart, palette)
        _draw_legend(figure, chart, width, palette)
    if isinstance(chart, Raster):
        _draw_raster(axes, chart, palette)
    _label(axes.xaxis, chart.x, palette)
    _label(axes.yaxis, chart.y, palette)


def _draw_chart(axes: Axes, chart: Chart | Raster, palette: Palette) -> None:
    x_scale, y_scale = ("log" if a.scale is Scale.LOG else "linear" for a in (chart.x, chart.y))
    axes.set(xscale=x_scale, yscale=y_scale, xlim=chart.x.limits, ylim=chart.y.limits)
    axes.set_axisbelow(True)
    axes.grid(color=palette["border"], linewidth=1, clip_on=False)
    for series in chart.series:
        _draw_series(axes, chart, series, palette[series.colour])


def _draw_series(axes: Axes, chart: Chart | Raster, series: Series, colour: str) -> None:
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


def _draw_legend(figure: Figure, chart: Chart | Raster, width: int, palette: Palette) -> None:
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
        if columns == 1 or legend.get_window_extent().width * 72 / figure.dpi < width - _TEXT:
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
        text = heatmap.texts[row][column] if heatmap.texts else f"{100 * share:.1f}"
        axes.text(column, row, text, ha="center", va="center", color=ink)


def _draw_raster(axes: Axes, raster: Raster, palette: Palette) -> None:
    low, high = raster.limits
    names = (
        ["muted", "surface", raster.colour] if low == -high else ["surface", raster.colour, "text"]
    )
    axes.grid(False)
    axes.imshow(
        raster.values if raster.shades is None else raster.shades,
        LinearSegmentedColormap.from_list("shades", [palette[name] for name in names]),
        vmin=low,
        vmax=high,
        aspect="auto",
        origin="lower",
        extent=(*raster.x.limits, *raster.y.limits),
    )


def _width(column: Column) -> int:
    return 150 if column.colour else 76


def _draw_bars(figure: Figure, bars: Bars, palette: Palette) -> None:
    """Each column is a plot of its own, in which bars start at zero."""
    widths, rows = [_width(column) for column in bars.columns], np.arange(len(bars.names))
    plots = figure.subplots(1, len(widths), sharey=True, squeeze=False, width_ratios=widths)[0]
    names = [n if len(n) <= _LONGEST_NAME else f"{n[: _LONGEST_NAME - 1]}…" for n in bars.names]
    plots[0].set_yticks(rows, names, color=palette["text"])
    plots[0].set_ylim(len(rows) - 0.5, -0.5)
    for axes, column in zip(plots, bars.columns, strict=True):
        axes.set(frame_on=False, xticks=[])
        axes.tick_params(length=0, pad=7)
        axes.set_title(column.label, loc="left", size=_TEXT, color=palette["muted"])
        lengths = np.nan_to_num(column.values) * bool(column.colour)
        low, high = lengths.min(initial=0), lengths.max(initial=float(column.is_share))
        span = (high - low) or 1
        axes.set_xlim(low, high + 0.45 * span)
        if column.colour:
            inks = [palette[name] for name in np.atleast_1d(column.colour)]
            axes.barh(rows, lengths, 0.5, color=inks)
        for row, value in enumerate(column.values):
            form = ".1%" if column.is_share else "," if isinstance(value, int) else ",.2f"
            text = format(value, form)
            text = "–" if np.isnan(value) else text.replace("-", "−")
            axes.text(high + 0.05 * span, row, text, va="center")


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
