"""A sweep's result in two forms: a line for each rule, and a grid."""

import numpy as np

from station.core.biometrics import Modality
from station.evaluation.charts.chart import Axis, Chart, Heatmap, Mark, Scale, Series
from station.evaluation.measures.ranking import FUSED
from station.evaluation.report.charts import style_of
from station.lab.orders import OrderName, title_of
from station.lab.sweep import ORDERS, Sweep

NAMED = "Named by the station"


def sweep_lines(sweep: Sweep) -> Chart:
    """Each order's rank-1 rate on a corpus, or its place for one probe, against the level."""
    x, columns = np.arange(len(sweep.levels)), _columns(sweep)
    values = sweep.rank_one if sweep.corpus else sweep.places[0]
    series = [
        Series(_label(order), x, values[:, column], *style_of(order or FUSED))
        for column, order in columns.items()
    ]
    # The SVM's bold line goes underneath, so that it hides no other.
    series.sort(key=lambda line: line.mark is not Mark.BOLD)
    if sweep.corpus:
        series.append(Series(NAMED, x, sweep.named.mean(axis=0), "text", Mark.CIRCLES))
        y = Axis("Rank-1 rate", (0, 1), Scale.PERCENT)
    else:
        last = int(np.nanmax(values, initial=2))
        ticks = np.unique(np.linspace(1, last, 6).round().astype(int)).tolist()
        y = Axis("The candidate's place", (last, 1), ticks={t: f"{t:,}" for t in ticks})
    return Chart(_title(sweep), _levels(sweep), y, series, _note(sweep))


def sweep_grid(sweep: Sweep) -> Heatmap:
    """The numbers of `sweep_lines` in a grid, where rules that agree do not hide each other."""
    columns = _columns(sweep)
    labels = dict(enumerate([*map(_label, columns.values()), NAMED]))
    y = Axis("", (0, len(labels) - 1), ticks={float(row): text for row, text in labels.items()})
    named, texts = sweep.named.mean(axis=0), []
    if sweep.corpus:
        shares = sweep.rank_one.T[list(columns)]
    else:
        places, ties = (own[0].T[list(columns)] for own in (sweep.places, sweep.ties))
        # A sole first place is the darkest, and the shade fades with each place lost.
        shares = np.where((places == 1) & (ties == 0), 1, np.nan_to_num(0.65 / places**0.3))
        texts = [[*map(_place, *row)] for row in zip(places, ties, strict=True)]
        texts.append(["yes" if is_named else "no" for is_named in named])
    return Heatmap(_title(sweep), _levels(sweep), y, np.r_[shares, [named]], _note(sweep), texts)


def _columns(sweep: Sweep) -> dict[int, OrderName]:
    """The orders to show, by their column in the sweep: all but a modality that never ranked."""
    ranked = np.count_nonzero(~np.isnan(sweep.places), axis=(0, 1))
    return {i: own for i, own in enumerate(ORDERS) if ranked[i] or not isinstance(own, Modality)}


def _label(order: OrderName) -> str:
    return title_of(order) + " alone" * isinstance(order, Modality)


def _place(place: float, ties: int) -> str:
    return "–" if np.isnan(place) else f"{'=' if ties else ''}{place:,.0f}"


def _levels(sweep: Sweep) -> Axis:
    ramp = sweep.ramp
    ticks = {float(i): ramp.tick(level) for i, level in enumerate(sweep.levels)}
    return Axis(f"{ramp.name} ({ramp.unit})", (0, len(ticks) - 1), ticks=ticks, is_stepped=True)


def _title(sweep: Sweep) -> str:
    what = f"Rank-1 rate on {sweep.corpus}" if sweep.corpus else "The candidate's place"
    return f"{what} against {sweep.ramp.name.lower()}"


def _note(sweep: Sweep) -> str:
    amounts = sweep.levels[0].amounts
    held = ", ".join(text for field, text in amounts.items() if field not in sweep.ramp.fields)
    how = (
        f"Percentages of {len(sweep.places):,} mated probes. A tie of n for first counts as 1 / n."
        if sweep.corpus
        else "1 is first, = marks a tie, and a dash means that there was nothing to compare."
    )
    return f"{how} Throughout: {held}." if held else how
