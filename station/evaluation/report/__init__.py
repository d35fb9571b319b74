"""An evaluation as tables and charts, and as files: an HTML page, JSON and score matrices."""

import json
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from station.core.progress import Progress, silent
from station.evaluation.charts.chart import Chart, Heatmap
from station.evaluation.evaluation import Evaluation
from station.evaluation.measures.ranking import FUSED
from station.evaluation.report import charts, tables
from station.evaluation.report.as_json import to_json
from station.evaluation.report.table import Cell, Table, measured
from station.evaluation.scores.spreadsheet import write_matrix


@dataclass(frozen=True, eq=False)
class Section:
    """One part of the report, and one tab of the Evaluate page."""

    title: str
    tables: Sequence[Table]
    charts: Sequence[Chart | Heatmap]


def headlines(evaluation: Evaluation) -> dict[str, Cell]:
    """The four figures of `evaluation` that lead the report, by caption."""
    fused = evaluation.decisions[FUSED]
    return {
        "Ranked first": measured(evaluation.cmc[FUSED][0]),
        "Missed (FNIR)": measured(fused.fnir),
        "Given a wrong name": measured(fused.wrong_name),
        "Strangers named (FPIR)": measured(fused.fpir if fused.fpir.total else fused.fpir_left_out),
    }


def sections(evaluation: Evaluation) -> list[Section]:
    """The tables and charts of `evaluation`, as text and data that can be shown anywhere."""
    stages = evaluation.stages
    found = [
        Section(
            "Decisions", tables.decision_tables(evaluation), charts.decision_charts(evaluation)
        ),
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
    page = html(evaluation, progress=progress)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "report.html").write_text(page, "utf-8")
    (folder / "evaluation.json").write_text(json.dumps(to_json(evaluation)) + "\n", "utf-8")
    for matrix in evaluation.scores:
        write_matrix(matrix, folder / f"scores-{matrix.name}.csv")
    return folder / "report.html"


def html(evaluation: Evaluation, *, progress: Progress = silent) -> str:
    """The report of `evaluation` as one page, which names nobody and shows no face."""
    # Slow imports, which `sections` has no use for.
    from jinja2 import Environment, PackageLoader, StrictUndefined

    from station.evaluation.charts.drawing import render

    shown = sections(evaluation)
    plots = [chart for section in shown for chart in section.charts]
    images = {}
    for done, chart in enumerate(plots):
        progress("Drawing", done, len(plots))
        images[chart] = "data:image/svg+xml;base64," + b64encode(render(chart, "svg")).decode()
    pages = Environment(
        loader=PackageLoader("station.evaluation.report", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    title, summary = tables.heading(evaluation)
    return pages.get_template("page.html").render(
        title=title,
        summary=summary,
        seed=evaluation.seed,
        headlines=headlines(evaluation),
        sections=shown,
        images=images,
    )
