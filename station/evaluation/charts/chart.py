"""What a chart shows, as plain data that any thread can make."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, StrEnum
from typing import Literal

from station.core.biometrics import Array


@dataclass(frozen=True)
class Style:
    """How a series is drawn. Lengths are in pixels."""

    shape: Literal["line", "area", "bars", "o", "s", "+"]
    """The last three put a circle, a square or a cross at each point."""
    stroke: float = 0.0
    fill: float = 0.0
    """The opacity of the inside."""
    size: float = 0.0
    is_patterned: bool = False
    """A line is dashed. An area is hatched, for eyes that cannot tell its colour."""


class Mark(Enum):
    LINE = Style("line", stroke=1.8)
    BOLD = Style("line", stroke=3.4)
    DASHES = Style("line", stroke=1.7, is_patterned=True)
    GUIDE = Style("line", stroke=1, is_patterned=True)
    DOTS = Style("o", fill=0.5, size=4.4)
    DISCS = Style("o", fill=1, size=8)
    LARGE_DISCS = Style("o", fill=1, size=13)
    CIRCLES = Style("o", stroke=1.2, size=9)
    SQUARES = Style("s", stroke=1, size=8)
    CROSSES = Style("+", stroke=1, size=9)
    AREA = Style("area", stroke=1, fill=0.12)
    HATCHED = Style("area", stroke=1, fill=0.12, is_patterned=True)
    BARS = Style("bars", fill=1)


BAR_WIDTH = 0.76


class Scale(StrEnum):
    LINEAR = "linear"
    PERCENT = "percent"
    """Linear, of shares from 0 to 1."""
    LOG = "log"
    """Logarithmic, of shares. A share of 0 is drawn at the axis's lower limit."""


@dataclass(frozen=True)
class Axis:
    label: str
    limits: tuple[float, float]
    """The values at the left and right, or at the bottom and top."""
    scale: Scale = Scale.LINEAR
    ticks: Mapping[float, str] = field(default_factory=dict)
    """The text at each tick. If there are none, round numbers are chosen."""
    is_stepped: bool = False
    """Whether every point belongs to a tick at a whole number, whose text is then saved for it."""


@dataclass(frozen=True, eq=False)
class Series:
    """(n,) points. NaN separates the pieces of a line or the outlines of an area."""

    label: str
    """What the legend and the saved numbers call it."""
    x: Array
    y: Array
    colour: str
    """A name in the palette: a modality, "text", "muted", "accent", "good", "warning" or "bad"."""
    mark: Mark = Mark.LINE
    opacity: float = 1.0
    in_legend: bool = True
    names: Sequence[str] = ()
    """What the window says of each point under the pointer. They are never saved."""
    rows: Sequence[int] = ()
    """For points that stand for people, each one's row in the ranking."""
    in_numbers: bool = True
    """False for a highlight, whose position is no measurement and is not saved as one."""


@dataclass(frozen=True, eq=False)
class Chart:
    title: str
    x: Axis
    y: Axis
    series: Sequence[Series]
    """Later ones are drawn on top."""
    note: str = ""


@dataclass(frozen=True, eq=False)
class Heatmap:
    title: str
    x: Axis
    y: Axis
    """Both have a tick for each cell, from 0."""
    shares: Array
    """(y, x), from 0 to 1, with the first row at the top."""
    note: str = ""
    texts: Sequence[Sequence[str]] = ()
    """What each cell says, if not its percentage."""


@dataclass(frozen=True, eq=False)
class Raster:
    """A value at every point of a fine grid, such as a spectrogram."""

    title: str
    x: Axis
    y: Axis
    values: Array
    """(y, x), with the first row at the bottom. The cells divide the axes' limits evenly."""
    unit: str
    """What a value is."""
    limits: tuple[float, float]
    """The values of the two extreme shades. If they are opposites, zero is the palest."""
    colour: str = "voice"
    series: Sequence[Series] = ()
    """Drawn on top."""
    shades: Array | None = None
    """Drawn in place of `values`, where those differ too much in size to be seen together."""
    note: str = ""


@dataclass(frozen=True, eq=False)
class Column:
    """One number for each row of `Bars`."""

    label: str
    values: Sequence[float]
    """NaN where there is none."""
    colour: str | Sequence[str] = ""
    """Of all the bars, or of each. Without one, only the numbers are shown."""
    is_share: bool = False
    """Whether the values run from 0 to 1, and are shown as percentages."""


@dataclass(frozen=True, eq=False)
class Bars:
    """A table of named rows, whose numbers are drawn as horizontal bars."""

    title: str
    heading: str
    """What the rows are."""
    names: Sequence[str]
    columns: Sequence[Column]
    note: str = ""


AnyChart = Chart | Heatmap | Raster | Bars
