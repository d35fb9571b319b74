"""A table as text, ready for the terminal, the report or the window."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import isnan

from station.evaluation.measures.ranking import Cmcs
from station.evaluation.measures.rates import Rate


@dataclass(frozen=True)
class Cell:
    text: str
    detail: str = ""
    """Shown fainter: an interval, a count, or the paper's figure."""


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    """The first cell of each names it."""
    note: str = ""


NOTHING = Cell("–")


def percent(share: float, digits: int = 1) -> str:
    """`share` as a percentage with `digits` decimals, or more if it would round to 0 or 100."""
    if isnan(share):  # A share of nothing.
        return NOTHING.text
    while digits < 4 and 0 < min(share, 1 - share) < 0.5 / 10 ** (digits + 2):
        digits += 1
    return f"{100 * share:.{digits}f}%"


def measured(rate: Rate | None, digits: int = 1) -> Cell:
    """A cell with `rate` to `digits` decimals, and its count and interval as the detail."""
    if rate is None or not rate.total:
        return NOTHING
    return Cell(percent(rate.value, digits), f"{rate.count}/{rate.total}, {interval(rate, digits)}")


def interval(rate: Rate, digits: int = 1) -> str:
    """The 95% interval of `rate` in percent, to `digits` decimals, without the sign."""
    return "–".join(percent(end, digits).rstrip("%") for end in (rate.low, rate.high))


def rate_rows(rates: Mapping[str, Sequence[Rate | None]]) -> list[list[Cell]]:
    """A row for each caption in `rates`, unless there was nothing to measure it on."""
    return [
        [Cell(caption), *map(measured, own)]
        for caption, own in rates.items()
        if any(rate and rate.total for rate in own)
    ]


def counted(count: int, one: str, many: str = "") -> str:
    """`count` with the noun `one`, or its plural, which is `many` if that is irregular."""
    return f"{count:,} {one if count == 1 else many or f'{one}s'}"


def cmc_table(cmc: Cmcs, note: str) -> Table:
    """A row for each order in `cmc`, with `note` below."""
    ranks = (2, 3, 5, 10)
    rows = [
        [Cell(order), measured(rates[0]), *(Cell(percent(rates[r - 1].value)) for r in ranks)]
        for order, rates in cmc.items()
    ]
    columns = ["Order", "Rank 1", *(f"Rank {rank}" for rank in ranks)]
    return Table("Cumulative match", columns, rows, note)
