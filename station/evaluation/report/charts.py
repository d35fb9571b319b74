"""An evaluation in charts, the figures of both papers among them."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import cycle

import numpy as np

from station.core.biometrics import Modality
from station.evaluation.charts.chart import Axis, Chart, Heatmap, Mark, Scale, Series
from station.evaluation.charts.svm_map import GRID, margin_lines, outlines
from station.evaluation.evaluation import Evaluation
from station.evaluation.measures.decisions import Decisions, Sweep
from station.evaluation.measures.ranking import FUSED, Cmcs, Confidences
from station.evaluation.measures.rates import RANKS, Tradeoff
from station.evaluation.papers.agrawal2007 import THRESHOLDS, Stage, StageTable
from station.evaluation.papers.alam2014 import ALAM_RULES, figure_cells
from station.evaluation.report.tables import condition, face_level, speech_level
from station.fusion.ranks import Rule

MOST_DOTS = 1200
"""The most points of each kind that the SVM map shows."""
NOISE_AXES: Mapping[str, str] = {
    Modality.FACE: "Variance of the noise on the face",
    Modality.VOICE: "SNR of the speech",
}

Styles = Mapping[str, tuple[str, Mark]]
"""The colour and the mark of each curve, by its name."""

# A rule and its confidence-based form share a colour. A modality has its own.
_STYLES: Styles = {
    Rule.HIGHEST: ("accent", Mark.DASHES),
    Rule.MODIFIED_HIGHEST: ("muted", Mark.LINE),
    Rule.CONFIDENCE_HIGHEST: ("accent", Mark.LINE),
    Rule.BORDA: ("good", Mark.DASHES),
    Rule.PREDICTOR_BORDA: ("muted", Mark.DASHES),
    Rule.CONFIDENCE_BORDA: ("good", Mark.LINE),
    Rule.NANSON: ("warning", Mark.DASHES),
    Rule.QUALITY_BORDA: ("warning", Mark.LINE),
    Rule.LOGISTIC: ("bad", Mark.DASHES),
    # Bold, so that it still shows where another curve lies on top of it.
    FUSED: ("text", Mark.BOLD),
}


def style_of(order: str) -> tuple[str, Mark]:
    """The colour and the mark of `order`, which is a modality, a rank rule or `FUSED`."""
    return _STYLES.get(order, (order, Mark.LINE))


def styles_for(names: Iterable[str]) -> dict[str, tuple[str, Mark]]:
    """A style for each of `names`, such as methods. Neighbours differ in both colour and mark."""
    colours = cycle(("accent", "good", "bad", "warning", "muted"))
    return dict(zip(names, zip(colours, cycle((Mark.LINE, Mark.DASHES))), strict=False))


def decision_charts(views: Mapping[str, Decisions], styles: Styles) -> list[Chart]:
    """FNIR against FPIR, and the DET curves, of `views`, each drawn as `styles` says."""
    strangers = any(own.sweep for own in views.values())
    sweeps, rings = {}, []
    for view, own in views.items():
        if sweep := own.sweep or own.sweep_left_out:
            fpir = own.fpir if strangers else own.fpir_left_out
            here = np.array([fpir.value]), np.array([own.fnir.value])
            sweeps[view] = sweep
            rings.append(
                Series(f"{view}, decided", *here, styles[view][0], Mark.CIRCLES, in_legend=False)
            )
    open_set = open_set_chart(sweeps, styles, "strangers" if strangers else "each person left out")
    note = f"A ring is the station's own decision. {open_set.note}"
    found = [
        replace(open_set, series=[*open_set.series, *rings], note=note),
        det_chart({view: own.det for view, own in views.items() if own.det}, styles),
    ]
    return [chart for chart in found if chart.series]


def open_set_chart(sweeps: Mapping[str, Sweep], styles: Styles, whom: str) -> Chart:
    """FNIR against the FPIR on `whom`, with each of `sweeps` drawn as `styles` says."""
    return Chart(
        "FNIR against FPIR",
        Axis(f"FPIR, on {whom}", (1e-3, 1), Scale.LOG),
        Axis("FNIR", (1e-3, 1), Scale.LOG),
        [_curve(name, own.curve, styles[name]) for name, own in sweeps.items()],
        "A rate of zero is drawn on the axis.",
    )


def det_chart(curves: Mapping[str, Tradeoff], styles: Styles) -> Chart:
    """The DET `curves`, each drawn as `styles` says."""
    return Chart(
        "DET",
        Axis("False match rate", (1e-5, 1), Scale.LOG),
        Axis("False non-match rate", (1e-3, 1), Scale.LOG),
        [
            _curve(f"{name}, EER {own.equal_error:.2%}", own, styles[name])
            for name, own in curves.items()
        ],
        "Over every comparison of a probe with a person.",
    )


def cmc_chart(title: str, cmc: Cmcs, styles: Styles) -> Chart:
    """A chart called `title` of those curves in `cmc` that `styles` has."""
    ranks = np.arange(1, RANKS + 1)
    series = [
        Series(str(order), ranks, np.array([rate.value for rate in cmc[order]]), *style)
        for order, style in styles.items()
    ]
    x = Axis("Rank", (1, RANKS), ticks={rank: str(rank) for rank in ranks.tolist()})
    return Chart(title, x, percent_axis("Identified", series), series)


def ranking_charts(evaluation: Evaluation) -> list[Chart]:
    """The CMCs of `evaluation`, and each modality's confidence."""
    found = [_cmc("CMC of each modality", evaluation.cmc, [FUSED, *evaluation.modalities])]
    if len(evaluation.modalities) > 1:
        found.append(_cmc("CMC of each rank rule", evaluation.cmc, Rule))
    return found + [_confidence(m, own) for m, own in evaluation.confidence.items()]


def noise_charts(evaluation: Evaluation) -> list[Chart | Heatmap]:
    """Figures 4 to 7 of Alam et al., and heatmaps of the noise grid of `evaluation`."""
    if not (figures := figure_cells(cells := evaluation.noise)):
        return []
    found: list[Chart | Heatmap] = [
        _cmc(f"Figure {number}: {condition(cell)}", cell.cmc, ALAM_RULES)
        for number, cell in figures.items()
    ]
    across = list(dict.fromkeys(face_level(cell.variance) for cell in cells))
    down = list(dict.fromkeys(speech_level(cell.snr) for cell in cells))
    x = Axis(NOISE_AXES[Modality.FACE], (0, len(across) - 1), ticks=dict(enumerate(across)))
    y = Axis(NOISE_AXES[Modality.VOICE], (0, len(down) - 1), ticks=dict(enumerate(down)))
    for order in (FUSED, *(rule for rule in ALAM_RULES if rule is not Rule.PREDICTOR_BORDA)):
        shares = np.reshape([cell.cmc[order][0].value for cell in cells], (len(down), -1))
        found.append(Heatmap(f"Rank 1 in noise: {order}", x, y, shares))
    return found


def stage_charts(stages: StageTable | None) -> list[Chart]:
    """Figures 3 to 6 of Agrawal et al., from `stages`. The last needs exactly two modalities."""
    if stages is None:
        return []
    titles = {
        Stage.ALONE: "Figure 3: each recognizer alone",
        Stage.ELIMINATED: "Figure 4: after data elimination",
        Stage.MODALITY: "Figure 5: fused within each modality",
    }
    found = []
    for stage, title in titles.items():
        series: list[Series] = []
        for row in stages.rows:
            if row.stage is stage and row.accuracies is not None:
                second = any(one.colour == row.modality for one in series)
                mark = Mark.DASHES if second else Mark.LINE
                series.append(Series(row.name, THRESHOLDS, row.accuracies, f"{row.modality}", mark))
        y = percent_axis("Accuracy", series)
        found.append(Chart(title, Axis("Threshold", (0, 1)), y, series))
    return found + ([_svm_map(stages)] if len(stages.modalities) == 2 else [])


def _curve(label: str, curve: Tradeoff, style: tuple[str, Mark]) -> Series:
    return Series(label, curve.false_positive, curve.false_negative, *style)


def _cmc(title: str, cmc: Cmcs, orders: Iterable[str]) -> Chart:
    return cmc_chart(title, cmc, {order: style_of(order) for order in orders})


def percent_axis(label: str, series: Iterable[Series]) -> Axis:
    """An axis called `label` from just below the lowest of `series`, to part close curves."""
    lowest = min(float(one.y.min()) for one in series)
    return Axis(label, (max(min(lowest - 0.1 * (1 - lowest), 0.98), 0), 1), Scale.PERCENT)


def _confidence(modality: Modality, own: Confidences) -> Chart:
    kinds = {
        "right": (own.right, "good"),
        "wrong": (own.mated & ~own.right, "bad"),
        "stranger": (~own.mated, "muted"),
    }
    rng, series, ticks = np.random.default_rng(0), [], []
    for place, (kind, (chosen, colour)) in enumerate(kinds.items()):
        margins = own.margin[chosen & ~np.isnan(own.margin)]
        ticks.append(f"{kind} ({len(margins)})")
        if len(margins):
            spread = place + rng.uniform(-0.28, 0.28, len(margins))
            bar, median = place + np.array([-0.36, 0.36]), np.full(2, np.median(margins))
            series += [
                Series(kind, spread, margins, colour, Mark.DOTS, in_legend=False),
                Series(f"{kind}, median", bar, median, "text", Mark.BOLD, in_legend=False),
            ]
    return Chart(
        f"Confidence of the {modality}",
        Axis("Its first candidate", (-0.5, 2.5), ticks=dict(enumerate(ticks)), is_stepped=True),
        Axis("Alam's C", (0, 1)),
        series,
        "As in Figure 3 of Alam et al. A dot is a probe, and a bar the median.",
    )


def _svm_map(stages: StageTable) -> Chart:
    genuine, accepted = stages.genuine, stages.accepted
    series = []
    for label, chosen, colour, mark in (
        ("impostor", ~genuine, "bad", Mark.DOTS),
        ("genuine", genuine, "good", Mark.DOTS),
        ("false accept", accepted & ~genuine, "text", Mark.CIRCLES),
        ("false reject", genuine & ~accepted, "text", Mark.SQUARES),
    ):
        across, up = np.random.default_rng(0).permutation(stages.points[chosen])[:MOST_DOTS].T
        series.append(Series(f"{label} ({chosen.sum()})", across, up, colour, mark))
    # A ring around an impostor who was not drawn would be empty.
    dots, _, rings, _ = series
    series[0] = replace(dots, x=np.r_[dots.x, rings.x], y=np.r_[dots.y, rings.y])
    x, y = (Axis(f"{modality.capitalize()} score", (0, 1)) for modality in stages.modalities)
    values = np.linspace(-0.05, 1.05, GRID)
    scores = stages.svm(np.dstack(np.meshgrid(values, values)))
    regions = [
        Series(label, *outlines(mask, values), colour, Mark.AREA, in_legend=False)
        for label, mask, colour in (
            ("accepted", scores >= 0, "good"),
            ("rejected", scores < 0, "bad"),
        )
    ]
    regions.append(replace(margin_lines(scores, values), in_legend=False))
    note = "Data elimination settles some points first, whichever region they lie in."
    return Chart("Figure 6: the SVM's regions", x, y, regions + series, note)
