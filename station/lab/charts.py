"""The lab's charts: a modality's sorted scores, and the map of an SVM variant."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from station.core.biometrics import Array
from station.evaluation.charts.chart import Axis, Bars, Chart, Column, Mark, Series
from station.evaluation.charts.svm_map import MapPlane
from station.fusion.confidence import NEAREST, best_and_rest
from station.lab.experiment import TrailPoint
from station.lab.formula import number
from station.lab.orders import OrderName, title_of
from station.lab.standings import Standings, Voter
from station.lab.steps import UNIT, Trace
from station.lab.svm_variant import SvmVariant

MOST_BARS = 20


def sorted_scores(standings: Standings, voter: Voter, selected: int) -> Chart:
    """The best scores as bars, with Alam's s1 and mu. A better score is always a taller bar.

    Args:
        standings: Gives the people's names.
        voter: Whose scores to show. It must have at least one.
        selected: The row of the person whose bar gets a dot.
    """
    sign = -1 if voter.is_distance else 1
    known = int(np.count_nonzero(~np.isnan(voter.scores)))
    rows = np.argsort(-sign * voter.scores)[: min(MOST_BARS, known)]
    scores, ranks = voter.scores[rows].astype(float), np.arange(1, len(rows) + 1)
    # The scale is never so fine that a ruined modality's noise looks like a clear winner.
    widest = voter.widest_margin
    span = sign * float(max(np.ptp(scores), abs(scores[-1]) * min(widest, 1) / 8, 1e-9))
    x = Axis("Rank", (0.5, max(len(rows), NEAREST) + 0.5))
    limits = scores[-1] - 0.14 * span, scores[-1] + 1.16 * span
    y = Axis("Distance" if voter.is_distance else "Similarity", limits, ticks={scores[0]: ""})
    names = [f"{standings.name(r)}: {number(s)}" for r, s in zip(rows, scores, strict=True)]
    series = []
    if found := best_and_rest(voter.scores, is_distance=voter.is_distance):
        best, rest = found
        ticks = {best: f"s₁ {number(best)}", rest: f"μ {number(rest)}"}
        if abs(best - rest) < 0.22 * abs(span):
            ticks = {(best + rest) / 2: f"s₁ {number(best)}\nμ {number(rest)}"}
        y, (left, right) = replace(y, ticks=ticks), x.limits
        across = np.array([left - 1, right + 1, right + 1, left - 1])
        up = np.array([best, best, rest, rest])
        margin = Series("Margin", across, up, voter.colour, Mark.AREA, 0.7, in_legend=False)
        series += [
            replace(margin, in_numbers=False),
            Series("s₁ and μ", across, up, "text", Mark.GUIDE, 0.55),
        ]
    for label, part, opacity in (
        ("Best", slice(1), 1),
        ("Next four", slice(1, NEAREST), 0.6),
        ("Others", slice(NEAREST, None), 0.28),
    ):
        bars = Series(label, ranks[part], scores[part], voter.colour, Mark.BARS, opacity)
        series.append(replace(bars, names=names[part], rows=rows[part].tolist()))
    own = rows == selected
    above = scores[own] + 0.09 * span
    series.append(Series("Candidate", ranks[own], above, "accent", Mark.DISCS, in_numbers=False))
    kind = "distances, the smallest tallest" if voter.is_distance else "similarities"
    return Chart(
        f"Sorted {voter.name} scores", x, y, series, f"Best {len(rows)} of {known:,} {kind}"
    )


def rank_table(standings: Standings, rule: OrderName) -> Bars:
    """The leaders under `rule`, with their rank from each voter and their fused rank."""
    rows = standings.orders[rule].leaders
    orders = [(voter.title, voter.order, voter.colour) for voter in standings.voters]
    columns = [
        Column(f"{title} rank", [order.place(row) or np.nan for row in rows], colour)
        for title, order, colour in [*orders, ("Fused", standings.orders[rule], "accent")]
    ]
    return Bars(f"Ranks: {title_of(rule)}", "Person", [*map(standings.name, rows)], columns)


def step_table(trace: Trace) -> Bars:
    """Each recognizer's score after every step of `trace`. Those from 0 to 1 get a bar."""
    lanes, colours = trace.lanes, [lane.modality for lane in trace.lanes]
    columns = [
        Column(title, [step.value for step in steps], colours if steps[0].limits == UNIT else "")
        for title, *steps in zip(trace.titles, *(lane.steps for lane in lanes), strict=True)
    ]
    if trace.fused is not None:
        columns.append(Column("SVM", [trace.fused.value] * len(lanes)))
    return Bars("From scores to a decision", "Recognizer", [own.name for own in lanes], columns)


def variant_series(
    plane: MapPlane, variant: SvmVariant, *, errors: bool, vectors: bool
) -> list[Series]:
    """A variant's regions and margins, and every development point, since its rates count all.

    Args:
        plane: The part of the variant's boundary that is in view.
        variant: The SVM to show.
        errors: Whether to mark the false accepts and false rejects.
        vectors: Whether to mark the support vectors.
    """
    boundary = variant.boundary

    def cloud(points: Array, wrong: Array, kinds: tuple[str, str], colour: str) -> Series:
        pairs = zip(wrong.tolist(), boundary.score(points).tolist(), strict=True)
        names = [f"{kinds[is_wrong]}, score {number(score, 2)}" for is_wrong, score in pairs]
        return plane.scatter(kinds[0], points, colour, Mark.DOTS, names)

    def marks(label: str, points: Array, colour: str, mark: Mark, opacity: float) -> Series:
        return replace(plane.scatter(label, points, colour, mark), opacity=opacity)

    support = variant.support_vectors if vectors else np.empty((0, 3))
    accepted, rejected = variant.false_accepts, variant.false_rejects
    return [
        *plane.regions(np.full(3, np.nan)),
        plane.margins(),
        marks(
            "Support vector", support, "muted", Mark.CROSSES, 0.35 if support[100:].size else 0.9
        ),
        cloud(boundary.impostor, accepted, ("Impostor", "False accept"), "muted"),
        cloud(boundary.genuine, rejected, ("Genuine", "False reject"), "good"),
        marks("False reject", boundary.genuine[rejected & errors], "warning", Mark.SQUARES, 0.6),
        marks("False accept", boundary.impostor[accepted & errors], "bad", Mark.CIRCLES, 0.85),
    ]


def trail_series(plane: MapPlane, trail: Sequence[TrailPoint], row: int) -> list[Series]:
    """The path over `plane` of the person in `row`, as the probe was degraded along `trail`."""
    x, y = np.clip(plane.project(np.array([step.points[row] for step in trail])), *plane.limits).T
    names = [", ".join(step.degradation.amounts.values()) or "Clean" for step in trail]
    return [
        Series("Trail from clean", x, y, "accent", names=names),
        Series("Clean", x[:1], y[:1], "accent", Mark.CIRCLES, in_legend=False),
    ]
