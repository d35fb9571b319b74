"""One probe's raw scores against everyone, and what a method's fusion makes of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

import numpy as np

from station.core.biometrics import Array, Modality
from station.engine.probe import Presentation
from station.fusion.boundary import Boundary
from station.fusion.pipeline import Stages
from station.fusion.ranks import RankWeights
from station.gallery.records import Person


@dataclass(frozen=True, eq=False)
class Comparison:
    """One probe's raw scores against every person in a gallery."""

    presentation: Presentation
    people: Sequence[Person]
    scores: Mapping[Modality, Mapping[str, Array]]
    """By modality, then by recognizer name: (people,), NaN for a person with no template."""
    enrolled_quality: Array
    """(people, 3): the mean quality of each person's samples, in `Modality` order."""
    enrolled_amount: Array
    """(people, 3): how many face samples, seconds of speech and iris images they enrolled."""

    def among(self, rows: Sequence[int] | Array) -> "Comparison":
        """The comparison as if only the people in `rows` were enrolled."""
        rows = np.asarray(rows, int)
        return Comparison(
            self.presentation,
            [self.people[row] for row in rows.tolist()],
            {m: {name: s[rows] for name, s in found.items()} for m, found in self.scores.items()},
            self.enrolled_quality[rows],
            self.enrolled_amount[rows],
        )

    def only(self, *modalities: Modality) -> "Comparison":
        """The comparison as if the probe had held only these `modalities`."""
        scores = {m: found for m, found in self.scores.items() if m in modalities}
        return replace(self, presentation=self.presentation.only(*modalities), scores=scores)

    def __or__(self, other: "Comparison") -> "Comparison":
        """Two probes' comparisons with the same people as one. `other` wins a shared modality."""
        presentation = self.presentation | other.presentation
        scores = {**self.scores, **other.scores}
        return replace(
            self, presentation=presentation, scores={m: scores[m] for m in presentation.samples}
        )


@dataclass(frozen=True, eq=False)
class Reading:
    """One modality's scores and evidence. Arrays are (people,), NaN for a person without it."""

    scores: Array
    """The scores that its ranks and Alam's confidence are taken from."""
    is_distance: bool
    coordinates: Array
    """Its input to the SVM. The rival penalty can give one even to a person without it."""
    evidence: Array
    """Natural-log likelihood ratios: this person against anybody else."""
    band: int | None = None
    """The band of the probe's quality, where the threshold depends on it."""
    stages: Mapping[str, Stages] = field(default_factory=dict)
    """Under two-level fusion, each recognizer's scores after every step."""
    unspared: Array | None = None
    """For those whom a poor enrollment spares some evidence against them, their coordinate
    without that allowance, and NaN for the others. None if nobody is spared."""


class Fusion(Protocol):
    """How a method turns raw scores into SVM inputs, and where it puts the threshold."""

    @property
    def rank_weights(self) -> Mapping[Modality, RankWeights]: ...

    def read(self, comparison: Comparison) -> dict[Modality, Reading]:
        """A reading for each modality of the probe in `comparison`."""

    def boundary(self, readings: Mapping[Modality, Reading], *, fmr: float) -> Boundary:
        """The boundary for these `readings`, at the false match rate `fmr`."""

    def eliminate(self, readings: Mapping[Modality, Reading]) -> Array | None:
        """(people,) verdicts of data elimination on `readings`, or None if it is not used."""
