"""Several methods' evaluations on the same takes, in one table and in shared charts."""

from collections.abc import Mapping

import numpy as np

from station.core.biometrics import Modality
from station.evaluation.charts.chart import Axis, Chart, Series
from station.evaluation.evaluation import Evaluation
from station.evaluation.measures.paired import ALPHA, Difference
from station.evaluation.measures.ranking import FUSED
from station.evaluation.measures.rates import Rate
from station.evaluation.report import charts, tables
from station.evaluation.report.content import Report, Section
from station.evaluation.report.table import NOTHING, Cell, Table, measured, percent, rate_rows
from station.evaluation.side_by_side import MEASURES, Contrast, contrasts

CAPTIONS = {
    "first": "First candidate right",
    "fnir": "Missed (FNIR)",
    "wrong_name": "Given a wrong name",
    "fpir": "Strangers named (FPIR)",
    "fpir_left_out": "Named when left out (FPIR)",
}
Evaluations = Mapping[str, Evaluation]


def side_by_side_report(evaluations: Evaluations) -> Report:
    """The report that compares `evaluations`, which are by label and of the same probes."""
    first = next(iter(evaluations.values()))
    styles = charts.styles_for(evaluations)
    views = {name: own.decisions[FUSED] for name, own in evaluations.items()}
    cmcs = {name: own.cmc[FUSED] for name, own in evaluations.items()}
    shared = [*charts.decision_charts(views, styles), charts.cmc_chart("CMC", cmcs, styles)]
    sections = [
        Section("Side by side", [_rates(evaluations)], shared),
        Section("Differences", [_differences(contrasts(evaluations))], []),
    ]
    if first.noise:
        sections.append(_in_noise(evaluations, styles))
    recognizers = "; ".join(f"{name}: {own.recognizers}" for name, own in evaluations.items())
    return Report(
        f"{', '.join(evaluations)} on {first.corpus}",
        f"The same {tables.probes(first.counts)}. Protocol: {first.protocol}. {recognizers}.",
        sections,
    )


def _rates(evaluations: Evaluations) -> Table:
    every = list(evaluations.values())
    views = [own.decisions[FUSED] for own in every]
    rates: dict[str, list[Rate | None]] = {
        **{CAPTIONS[key]: [getattr(view, key) for view in views] for key in MEASURES},
        **tables.swept(views),
        "Failure to enroll": [own.failed_to_enroll[FUSED] for own in every],
        "Failure to acquire": [own.failed_to_acquire[FUSED] for own in every],
        "Named in the walk-up": [own.walk_up.named if own.walk_up else None for own in every],
    }
    curves = [view.det for view in views]
    rows = [
        [Cell("Modalities"), *(Cell(", ".join(own.modalities)) for own in every)],
        *rate_rows(rates),
        [Cell("EER"), *(Cell(percent(det.equal_error, 2)) if det else NOTHING for det in curves)],
    ]
    note = (
        f"{tables.INTERVALS} Each method decides at its own threshold for "
        f"{100 * every[0].target_fpir:g}% FPIR, so read its misses beside its FPIR. "
        f"{tables.LEFT_OUT} {tables.too_few_strangers(every[0].counts.stranger_probes)}"
    )
    return Table("Each method on the same takes", ["", *evaluations], rows, note)


def _differences(found: list[Contrast]) -> Table:
    several = len({(one.method, one.other) for one in found}) > 1

    def row(one: Contrast) -> list[Cell]:
        return [
            Cell(CAPTIONS[one.measure]),
            *([Cell(f"{one.method} − {one.other}")] if several else []),
            _points(one.difference),
            Cell(f"{one.difference.higher} higher, {one.difference.lower} lower"),
            Cell(
                f"{one.better} is better" if one.better else "could be chance",
                f"p = {one.p:.3f}" if one.p >= 0.001 else "p < 0.001",
            ),
        ]

    title = "Paired differences" + ("" if several else f": {found[0].method} − {found[0].other}")
    columns = ["", *["Methods"] * several, "Points, 95% interval", "People", "Verdict"]
    note = (
        "Each person's takes under one method are set against the same takes under the other. "
        f"The test is exact, by person, and p allows for all {len(found)} rows (Holm). "
        f"A method is called better where p is at most {ALPHA}. "
        "Could be chance does not mean equal: the interval says how far apart they may be."
    )
    return Table(title, columns, [row(one) for one in found], note)


def _points(difference: Difference) -> Cell:
    value, low, high = (
        f"{100 * share:+.1f}".replace("-", "−") if share else "0.0"
        for share in (difference.value, difference.low, difference.high)
    )
    return Cell(value, f"{low} to {high}")


def _in_noise(evaluations: Evaluations, styles: charts.Styles) -> Section:
    """Fused rank 1 with noise on one modality at a time."""
    levels: dict[Modality, dict[str, dict[str, Rate]]] = {}
    for name, evaluation in evaluations.items():
        for modality, cells in tables.noise_levels(evaluation).items():
            own = {level: cell.cmc[FUSED][0] for level, cell in cells.items()}
            levels.setdefault(modality, {})[name] = own
    rows, plots = [], list[Chart]()
    for modality, methods in levels.items():
        ticks = list(next(iter(methods.values())))
        rows += [
            [
                Cell(f"{modality}, {level}"),
                *(measured(methods.get(name, {}).get(level)) for name in evaluations),
            ]
            for level in ticks
        ]
        places = np.arange(len(ticks))
        series = [
            Series(name, places, np.array([rate.value for rate in own.values()]), *styles[name])
            for name, own in methods.items()
        ]
        x = Axis(
            charts.NOISE_AXES[modality],
            (0, len(ticks) - 1),
            ticks=dict(enumerate(ticks)),
            is_stepped=True,
        )
        y = charts.percent_axis("Rank 1", series)
        plots.append(Chart(f"Noise on the {modality}", x, y, series))
    title = "Fused rank 1, with noise on one modality"
    return Section("Noise", [Table(title, ["", *evaluations], rows, tables.INTERVALS)], plots)
