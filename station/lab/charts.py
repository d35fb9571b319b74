"""The lab's charts: a modality's sorted scores, and the map of an SVM variant."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from station.core.biometrics import Array, Modality
from station.engine.result import Ranking
from station.evaluation.charts.chart import Axis, Chart, Mark, Series
from station.evaluation.charts.svm_map import MapPlane
from station.fusion.confidence import NEAREST, best_and_rest
from station.lab.experiment import TrailPoint
from station.lab.formula import number
from station.lab.svm_variant import SvmVariant

MOST_BARS = 20


def sorted_scores(ranking: Ranking, modality: Modality, selected: int) -> Chart:
    """The best scores as bars, with Alam's s1 and mu. A better score is always a taller bar.

    Args:
        ranking: It must hold at least one score of the modality.
        modality: Whose scores to show.
        selected: The row of the person whose bar gets a dot.
    """
    reading = ranking.readings[modality]
    sign = -1 if reading.is_distance else 1
    known = int(np.count_nonzero(~np.isnan(reading.scores)))
    rows = np.argsort(-sign * reading.scores)[: min(MOST_BARS, known)]
    scores, ranks = reading.scores[rows].astype(float), np.arange(1, len(rows) + 1)
    # The scale is never so fine that a ruined modality's noise looks like a clear winner.
    widest = ranking.method.fusion.rank_weights[modality].widest_margin
    span = sign * float(max(np.ptp(scores), abs(scores[-1]) * min(widest, 1) / 8, 1e-9))
    x = Axis("Rank", (0.5, max(len(rows), NEAREST) + 0.5))
    y = Axis("", (scores[-1] - 0.14 * span, scores[-1] + 1.16 * span), ticks={scores[0]: ""})
    names = [f"{ranking.people[r].name}: {number(s)}" for r, s in zip(rows, scores, strict=True)]
    series = []
    if found := best_and_rest(reading.scores, is_distance=reading.is_distance):
        best, rest = found
        ticks = {best: f"s₁ {number(best)}", rest: f"μ {number(rest)}"}
        if abs(best - rest) < 0.22 * abs(span):
            ticks = {(best + rest) / 2: f"s₁ {number(best)}\nμ {number(rest)}"}
        y, (left, right) = replace(y, ticks=ticks), x.limits
        across = np.array([left - 1, right + 1, right + 1, left - 1])
        up = np.array([best, best, rest, rest])
        series += [
            Series("Margin", across, up, modality, Mark.AREA, 0.7, in_legend=False),
            Series("s₁ and μ", across, up, "text", Mark.GUIDE, 0.55),
        ]
    for label, part, opacity in (
        ("Best", slice(1), 1),
        ("Next four", slice(1, NEAREST), 0.6),
        ("Others", slice(NEAREST, None), 0.28),
    ):
        bars = Series(label, ranks[part], scores[part], modality, Mark.BARS, opacity)
        series.append(replace(bars, names=names[part], rows=rows[part].tolist()))
    own = rows == selected
    series.append(Series("Candidate", ranks[own], scores[own] + 0.09 * span, "accent", Mark.DISCS))
    kind = "distances, the smallest tallest" if reading.is_distance else "similarities"
    return Chart(f"Sorted {modality} scores", x, y, series, f"Best {len(rows)} of {known:,} {kind}")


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
