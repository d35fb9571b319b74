"""The takes that were offered for one person, and which of their samples may be stored."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from station.core.biometrics import Modality, Sample
from station.core.reasons import Reason
from station.engine.method import digest
from station.engine.probe import Presentation
from station.gallery.records import NewSample, Person

Part = tuple[int, Modality]
"""One modality of one take: the take's index in a review, and the modality."""


@dataclass(frozen=True, eq=False)
class Review:
    """What checking an enrollment found. Nothing is stored until it is saved."""

    takes: tuple[Presentation, ...] = ()
    """Every take that was offered. A sample that was refused is among its take's problems."""
    doubts: Mapping[Part, Reason] = field(default_factory=dict)
    """The samples that could not be confirmed as this person's, and why."""
    confirmed: frozenset[Part] = frozenset()
    """Those of the doubts that the operator has confirmed."""
    person: Person | None = None
    """Whose record the takes were checked against. None for someone new."""
    lookalike: Person | None = None
    """For someone new: an enrolled person whom this face, voice or iris matches."""
    is_against_record: bool = False
    """Whether the takes were compared with stored samples of `person`, who may have had none."""

    def confirm(self, parts: Collection[Part] | None = None) -> "Review":
        """With the operator's word for these doubtful samples, or for all of them."""
        return replace(self, confirmed=frozenset(self.doubts if parts is None else parts))

    @cached_property
    def outcome(self) -> tuple[Presentation, ...]:
        """Every take, with each doubt that nobody confirmed moved among its problems."""
        takes = list(self.takes)
        for (index, modality), reason in self.doubts.items():
            if (index, modality) not in self.confirmed:
                takes[index] = without(takes[index], modality, reason)
        return tuple(takes)

    @property
    def kept(self) -> tuple[Presentation, ...]:
        """The takes that have something to store."""
        return tuple(take for take in self.outcome if take.samples)

    @property
    def skipped(self) -> tuple[tuple[str, Reason], ...]:
        """The name of each take that is left out, whole or in part, and the reason."""
        return tuple((take.name, problem) for take in self.outcome if (problem := take.problem))

    @property
    def samples(self) -> list[Sample]:
        """All that would be stored."""
        return [sample for take in self.kept for own in take.samples.values() for sample in own]

    @property
    def best(self) -> Presentation:
        """The best sample of each modality, as one take."""
        rising = sorted(self.samples, key=lambda sample: sample.quality.value)
        finder = next((take.finder for take in self.kept if take.finder), None)
        return Presentation() | Presentation(
            samples={sample.modality: (sample,) for sample in rising}, finder=finder
        )

    def new_samples(self) -> list[NewSample]:
        """All that would be stored, as the gallery takes it."""
        return [
            NewSample(
                modality,
                sample.data,
                sample.quality.value,
                origin(take, modality),
                confirmed_by_operator=(index, modality) in self.doubts,
            )
            for index, take in enumerate(self.outcome)
            for modality, own in take.samples.items()
            for sample in own
        ]


def origin(take: Presentation, modality: Modality) -> str:
    """The digest that the gallery knows a take by, whichever method found its samples."""
    return take.origins.get(modality) or digest([sample.data for sample in take.samples[modality]])


def without(take: Presentation, modality: Modality, reason: Reason) -> Presentation:
    """The take with one modality's samples replaced by the reason for leaving them out."""
    samples = {other: own for other, own in take.samples.items() if other is not modality}
    return replace(take, samples=samples, problems={**take.problems, modality: reason})
