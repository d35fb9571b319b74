"""What a plot shows, apart from how it is drawn: the report and the window both draw these."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from station.core.biometrics import Array


class Mark(StrEnum):
    LINE = "line"
    DASHES = "dashes"
    DOTS = "dots"
    CIRCLES = "circles"
    SQUARES = "squares"


class Scale(StrEnum):
    LINEAR = "linear"
    PERCENT = "percent"
    """Linear, of shares from 0 to 1."""
    LOG = "log"
    """Logarithmic, of shares. One of 0 lies on the axis's lower limit."""


@dataclass(frozen=True)
class Axis:
    label: str
    limits: tuple[float, float]
    scale: Scale = Scale.LINEAR
    ticks: Sequence[str] = ()
    """If given, the names of the whole numbers from the lower limit up."""


@dataclass(frozen=True, eq=False)
class Series:
    label: str
    """Its entry in the legend, if any."""
    x: Array
    y: Array
    colour: str
    """A role: a modality, "fused", "genuine", "impostor", "muted", or "1" to "3"."""
    mark: Mark = Mark.LINE


@dataclass(frozen=True, eq=False)
class Chart:
    title: str
    x: Axis
    y: Axis
    series: Sequence[Series]
    note: str = ""
    regions: Array | None = None
    """(y, x) scores over the whole plot, from its lower left corner: genuine from 0 up."""


@dataclass(frozen=True, eq=False)
class Heatmap:
    title: str
    x: Axis
    y: Axis
    shares: Array
    """(y, x), from 0 to 1."""
    note: str = ""
