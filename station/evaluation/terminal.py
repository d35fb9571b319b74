"""Tables for a terminal or a pipe."""

from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text

from station.evaluation.table import Table

PIPE_WIDTH = 140


def print_tables(heading: tuple[str, str], tables: Sequence[Table]) -> None:
    """All text goes in as `Text`, so that none of it is read as markup."""
    console = Console()
    if not console.is_terminal:
        console.width = PIPE_WIDTH
    console.print(
        Text(heading[0], "bold"), Text(heading[1]), sep="\n", soft_wrap=not console.is_terminal
    )
    for table in tables:
        grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, header_style="none")
        for column in table.columns:
            grid.add_column(Text(column), overflow="fold")
        for first, *cells in table.rows:
            texts = [
                Text.assemble(c.text.rjust(6), (f" ({c.detail})" * bool(c.detail), "dim"))
                for c in cells
            ]
            grid.add_row(Text(first.text), *texts)
        console.print("", Text(table.title, "bold"), grid, sep="\n")
        if table.note:
            console.print(Text(table.note, "dim"))
