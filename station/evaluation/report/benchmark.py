"""The result of `station fuse` in tables and charts."""

from station.evaluation.charts.chart import Mark
from station.evaluation.report import charts
from station.evaluation.report.content import Report, Section
from station.evaluation.report.table import (
    NOTHING,
    Cell,
    Table,
    cmc_table,
    measured,
    percent,
)
from station.evaluation.report.tables import AT_REFERENCE, too_few_strangers
from station.evaluation.scores.benchmark import PIPELINE, SUM, Benchmark
from station.fusion.ranks import Rule


def benchmark_report(found: Benchmark) -> Report:
    """All that is shown of `found`."""
    summary = (
        f"Gallery of {found.gallery:,}; {found.probes:,} probes, in {found.folds} folds that are "
        "each scored with parameters from the others."
    )
    if rest := found.unscored:
        summary += (
            f" Probes of strangers, such as {rest[0]!r}: {len(rest):,}. "
            "They count only for FNIR against FPIR."
        )
    styles = charts.styles_for(system.name for system in found.systems) | {SUM: ("text", Mark.BOLD)}
    curves = [charts.det_chart(found.det, styles)]
    if found.open_set:
        curves.append(charts.open_set_chart(found.open_set, styles, "strangers"))
    rules = {str(rule): charts.style_of(rule) for rule in Rule} | {PIPELINE: ("text", Mark.BOLD)}
    ranks = [
        charts.cmc_chart("CMC of each system", found.cmc, styles),
        charts.cmc_chart("CMC of each rank rule", found.cmc, rules),
    ]
    note = "Ties are broken at random. Beside rank 1 are its count and a 95% interval by person."
    sections = [
        Section("Errors", [_errors(found), _files(found)], curves),
        Section("Ranks", [cmc_table(found.cmc, note)], ranks),
    ]
    return Report("Fusion of other systems' scores", summary, sections)


def _errors(found: Benchmark) -> Table:
    rows = [
        [
            Cell(name),
            Cell(percent(error, 2)),
            *([measured(found.open_set[name].fnir)] if found.open_set else []),
        ]
        for name, error in found.equal_error.items()
    ]
    columns = ["", "EER", *([AT_REFERENCE] if found.open_set else [])]
    return Table("Error rates", columns, rows, too_few_strangers(len(found.unscored)))


def _files(found: Benchmark) -> Table:
    rows = []
    for system in found.systems:
        marks = ", ".join(f"{mark:g}" for mark in system.failure_marks)
        best = f"each person's best; {system.templates:,} templates"
        rows.append(
            [
                Cell(system.name),
                Cell(system.layout),
                Cell(
                    "distances" if system.is_distance else "similarities",
                    best if system.templates > found.gallery else "",
                ),
                Cell(f"{system.failed:,}", f"written as {marks}" if marks else ""),
                Cell(f"{system.missing:,}") if system.missing else NOTHING,
            ]
        )
    note = ""
    if any(system.missing for system in found.systems):
        note = (
            "A missing pair is left out of the EER. In the ranks it is a miss if it is genuine, "
            "and otherwise one rival fewer, which flatters the system."
        )
    columns = ["", "Layout", "Scores", "Failed", "Missing pairs"]
    return Table("How the files were read", columns, rows, note)
