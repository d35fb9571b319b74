"""Charts as SVG, with matplotlib. It touches no window system, so any thread may draw."""

import io
from math import ceil

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.axis import Axis as PlotAxis
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullLocator

from station.evaluation.charts.chart import Axis, Chart, Heatmap, Mark, Scale

INK, MUTED, LINES = "#1b2030", "#8a91a3", "#e6e8ef"
COLOURS = {
    "fused": INK,
    "face": "#0b7fc4",
    "voice": "#dd8500",
    "iris": "#c0589a",
    "genuine": "#00916e",
    "impostor": "#d5500b",
    "muted": MUTED,
    "1": "#5b43c9",
    "2": "#00916e",
    "3": "#b79a00",
}
_SHADES = LinearSegmentedColormap.from_list("shares", ["#fbfaff", "#b9aeee", "#3d2a9c"])
_MARKS: dict[Mark, dict[str, object]] = {
    Mark.LINE: {"linewidth": 1.9},
    Mark.DASHES: {"linewidth": 1.6, "dashes": (3.5, 2)},
    Mark.DOTS: {"linestyle": "", "marker": "o", "markersize": 3.2, "mew": 0, "alpha": 0.55},
    Mark.CIRCLES: {"linestyle": "", "marker": "o", "markersize": 8, "mfc": "none", "mew": 1.2},
    Mark.SQUARES: {"linestyle": "", "marker": "s", "markersize": 8, "mfc": "none", "mew": 1.2},
}


def svg(chart: Chart | Heatmap) -> bytes:
    """The same chart always gives the same bytes."""
    figure = Figure(figsize=(5.4, 4.1), layout="constrained")
    axes = figure.add_subplot()
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0, pad=6, labelsize=9, labelcolor="#555c6e")
    if isinstance(chart, Heatmap):
        _draw_heatmap(axes, chart)
    else:
        _draw_chart(axes, chart)
    _label(axes.xaxis, chart.x)
    _label(axes.yaxis, chart.y)
    drawn = io.BytesIO()
    with rc_context({"svg.hashsalt": "station"}):
        figure.savefig(drawn, format="svg", metadata={"Date": None, "Creator": None})
    return drawn.getvalue()


def _draw_chart(axes: Axes, chart: Chart) -> None:
    x_scale, y_scale = ("log" if a.scale is Scale.LOG else "linear" for a in (chart.x, chart.y))
    axes.set(xscale=x_scale, yscale=y_scale, xlim=chart.x.limits, ylim=chart.y.limits)
    if chart.regions is None:
        axes.grid(color=LINES, linewidth=0.8)
    else:
        extent = (*chart.x.limits, *chart.y.limits)
        reach = np.abs(chart.regions).max() + 1
        shades = ["#fdf0e8", "#e2f5ee"]
        axes.contourf(chart.regions, [-reach, 0, reach], colors=shades, extent=extent)
        axes.contour(
            chart.regions,
            [-1, 0, 1],
            colors=INK,
            extent=extent,
            linestyles=[":", "-", ":"],
            linewidths=1,
        )
    for series in chart.series:
        x, y = np.clip(series.x, *chart.x.limits), np.clip(series.y, *chart.y.limits)
        (line,) = axes.plot(x, y, color=COLOURS[series.colour], label=series.label, clip_on=False)
        line.set(**_MARKS[series.mark], in_layout=False)
        if (series.colour, series.mark) == ("fused", Mark.LINE):
            line.set_linewidth(3.4)  # It still shows where a modality's curve lies on top of it.
    if labelled := sum(bool(series.label) for series in chart.series):
        axes.legend(
            loc="lower left",
            bbox_to_anchor=(-0.02, 1.01),
            ncols=2 if labelled == 4 else min(labelled, 3),
            frameon=False,
            fontsize=8,
            labelcolor=INK,
            columnspacing=1.0,
            handletextpad=0.5,
        )


def _draw_heatmap(axes: Axes, heatmap: Heatmap) -> None:
    y, x = (np.arange(size) for size in heatmap.shares.shape)
    axes.pcolormesh(x, y, heatmap.shares, cmap=_SHADES, vmin=0, vmax=1, edgecolors="white", lw=1.5)
    axes.invert_yaxis()
    for (row, column), share in np.ndenumerate(heatmap.shares):
        colour = "white" if share > 0.68 else INK
        axes.text(column, row, f"{100 * share:.1f}", ha="center", va="center", color=colour, size=9)


def _label(plotted: PlotAxis, axis: Axis) -> None:
    plotted.set_label_text(axis.label, color=INK, size=9.5)
    plotted.set_minor_locator(NullLocator())
    if axis.ticks:
        plotted.set_ticks(ceil(axis.limits[0]) + np.arange(len(axis.ticks)), axis.ticks)
    elif axis.scale is not Scale.LINEAR:
        plotted.set_major_formatter(FuncFormatter(lambda share, _: f"{100 * share:g}%"))
    if axis.scale is Scale.PERCENT:
        plotted.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
