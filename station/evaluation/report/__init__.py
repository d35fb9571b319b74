"""An evaluation as tables and charts, and as files: an HTML page, JSON and score matrices."""

import json
from pathlib import Path

from station.core.progress import Progress, silent
from station.evaluation.evaluation import Evaluation
from station.evaluation.measures.ranking import FUSED
from station.evaluation.measures.rates import Rate
from station.evaluation.report import charts, tables
from station.evaluation.report.as_json import to_json
from station.evaluation.report.content import Report, Section
from station.evaluation.report.page import html
from station.evaluation.report.table import NOTHING, Cell, interval, percent
from station.evaluation.scores.spreadsheet import write_matrix


def evaluation_report(evaluation: Evaluation) -> Report:
    """All that is shown of `evaluation`. It names nobody and shows no face."""
    return Report(
        f"{evaluation.method} on {evaluation.corpus}",
        f"Gallery of {evaluation.counts.enrolled}; {tables.probes(evaluation.counts)}. "
        f"Protocol: {evaluation.protocol}. Recognizers: {evaluation.recognizers}.",
        sections(evaluation),
        _headlines(evaluation),
    )


def sections(evaluation: Evaluation) -> list[Section]:
    """The tables and charts of `evaluation`, as text and data that can be shown anywhere."""
    stages, views = evaluation.stages, evaluation.decisions
    curves = charts.decision_charts(views, {view: charts.style_of(view) for view in views})
    found = [
        Section("Decisions", tables.decision_tables(evaluation), curves),
        Section("Ranks", tables.ranking_tables(evaluation), charts.ranking_charts(evaluation)),
        Section("Noise", tables.noise_tables(evaluation), charts.noise_charts(evaluation)),
        Section("Two-level fusion", tables.stage_tables(stages), charts.stage_charts(stages)),
    ]
    return [section for section in found if section.tables]


def write_report(evaluation: Evaluation, folder: Path, *, progress: Progress = silent) -> Path:
    """Write report.html, evaluation.json and a CSV file for each score matrix.

    Args:
        evaluation: What was measured.
        folder: Created if need be. Nothing is written until every chart is drawn.
        progress: Told of each chart.

    Returns:
        The path of the page.
    """
    page = html(evaluation_report(evaluation), seed=evaluation.seed, progress=progress)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "report.html").write_text(page, "utf-8")
    (folder / "evaluation.json").write_text(json.dumps(to_json(evaluation)) + "\n", "utf-8")
    for matrix in evaluation.scores:
        write_matrix(matrix, folder / f"scores-{matrix.name}.csv")
    return folder / "report.html"


def _headlines(evaluation: Evaluation) -> dict[str, Cell]:
    def cell(rate: Rate) -> Cell:
        if not rate.total:
            return Cell(NOTHING.text, "No probe to measure it on")
        detail = f"{rate.count:,} of {rate.total:,} · 95% interval {interval(rate)}%"
        return Cell(percent(rate.value), detail)

    fused = evaluation.decisions[FUSED]
    # Without strangers, enrolled people stand in for them, under a caption that says so.
    left_out = not fused.fpir.total and fused.fpir_left_out.total
    return {
        "Ranked first": cell(evaluation.cmc[FUSED][0]),
        "Missed (FNIR)": cell(fused.fnir),
        "Given a wrong name": cell(fused.wrong_name),
    } | (
        {"Named when left out (FPIR)": cell(fused.fpir_left_out)}
        if left_out
        else {"Strangers named (FPIR)": cell(fused.fpir)}
    )
