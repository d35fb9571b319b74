"""Tables for a terminal or a pipe."""

from typing import TextIO

from rich import box
from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text

from station.evaluation.report.content import Report
from station.evaluation.report.table import Table

PIPE_WIDTH = 140


def print_report(report: Report, file: TextIO | None = None) -> None:
    """Print the tables of `report` to `file` or standard output. No text is read as markup."""
    console = Console(file=file, force_jupyter=False)
    if not console.is_terminal:
        console.width = PIPE_WIDTH
    console.print(
        Text(report.title, "bold"),
        Text(report.summary),
        sep="\n",
        soft_wrap=not console.is_terminal,
    )
    for table in report.tables:
        grid = _grid(table, " ")
        if (
            console.measure(grid, options=console.options.update_width(1000)).maximum
            > console.width
        ):
            grid = _grid(table, "\n")
        console.print("", Text(table.title, "bold"), grid, sep="\n")
        if table.note:
            console.print(Text(table.note, "dim"))


def _grid(table: Table, gap: str) -> Grid:
    """`gap` sets a cell's detail beside its text, or in a narrow terminal below it."""
    grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, header_style="none")
    for column in table.columns:
        grid.add_column(Text(column), overflow="fold")
    for first, *cells in table.rows:
        details = [f"{gap}({cell.detail})" if cell.detail else "" for cell in cells]
        pairs = zip(cells, details, strict=True)
        texts = (Text.assemble(cell.text.rjust(6), (detail, "dim")) for cell, detail in pairs)
        grid.add_row(Text(first.text), *texts)
    return grid
