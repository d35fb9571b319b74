"""A report as text and data, which the terminal, the HTML page and the window all show."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from station.core.progress import Progress, silent
from station.evaluation.charts.chart import Chart, Heatmap
from station.evaluation.charts.saving import SUFFIXES, save_chart
from station.evaluation.report.table import Cell, Table


@dataclass(frozen=True, eq=False)
class Section:
    """One part of a report, and one tab in the window."""

    title: str
    tables: Sequence[Table]
    charts: Sequence[Chart | Heatmap]


@dataclass(frozen=True, eq=False)
class Report:
    """What was measured, ready to be shown."""

    title: str
    summary: str
    """What was run, in a few sentences."""
    sections: Sequence[Section]
    headlines: Mapping[str, Cell] = field(default_factory=dict)
    """The figures that lead it, by caption."""

    @property
    def tables(self) -> list[Table]:
        """Every section's tables, the most important first."""
        return [table for section in self.sections for table in section.tables]

    @property
    def charts(self) -> dict[str, Chart | Heatmap]:
        """Every section's charts, by title."""
        return {chart.title: chart for section in self.sections for chart in section.charts}

    def save_figures(self, folder: Path, *, progress: Progress = silent) -> None:
        """Write each chart as SVG, PDF and PNG, and its numbers as CSV, named after its title.

        Args:
            folder: Created if need be. Files of the same names are replaced.
            progress: Told of each chart.
        """
        folder.mkdir(parents=True, exist_ok=True)
        for done, (title, chart) in enumerate(charts := self.charts.items()):
            progress("Drawing", done, len(charts))
            stem = "-".join(re.findall(r"\w+", title.lower().replace("'", "")))
            for suffix in SUFFIXES:
                save_chart(chart, folder / f"{stem}{suffix}")
