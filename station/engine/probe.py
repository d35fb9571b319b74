"""A take on its way to a score: first its samples, then their features."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from station.core.biometrics import Array, Modality, Quality, Sample
from station.core.reasons import Reason
from station.face.geometry import FaceFinder


@dataclass(frozen=True, eq=False)
class Presentation:
    """The samples that were found in one take, and what was judged of them."""

    name: str = ""
    samples: Mapping[Modality, tuple[Sample, ...]] = field(default_factory=dict)
    """Only the modalities that were found, the best sample first."""
    problems: Mapping[Modality, Reason] = field(default_factory=dict)
    """Why a modality that was offered yielded nothing."""
    live: bool | None = None
    """Whether this voice came from this face; None where that could not be judged."""
    origins: Mapping[Modality, str] = field(default_factory=dict)
    """For enrollment, a digest of what each modality's samples were found in."""
    finder: FaceFinder | None = None
    """What found the faces. Recognizers expect the boxes and landmarks of their own method's."""
    digits: bool | None = None
    """Whether this voice said the prompt; None with no prompt or no digit model."""
    unreadable: tuple[Reason, ...] = ()
    """One for each file of the take that could not be read."""

    @property
    def qualities(self) -> dict[Modality, Quality]:
        """The quality of each modality's best sample."""
        return {modality: samples[0].quality for modality, samples in self.samples.items()}

    @property
    def problem(self) -> Reason | None:
        """The first of the problems, with any others as its details."""
        problems = [*self.unreadable, *self.problems.values()]
        problems = [why for index, why in enumerate(problems) if why not in problems[:index]]
        return problems[0].besides(*problems[1:]) if problems else None

    def __or__(self, other: "Presentation") -> "Presentation":
        """Both as one. Where both have a modality or a verdict, `other`'s is kept.

        A check that was passed holds only for the samples that passed it, and goes with them.
        """
        replaced = self.samples.keys() & other.samples.keys()
        live = None if self.live and replaced - {Modality.IRIS} else self.live
        digits = None if self.digits and Modality.VOICE in replaced else self.digits
        samples = {**self.samples, **other.samples}
        problems = {**self.problems, **other.problems}
        return Presentation(
            other.name or self.name,
            {modality: samples[modality] for modality in Modality if modality in samples},
            {modality: why for modality, why in problems.items() if modality not in samples},
            live if other.live is None else other.live,
            {**self.origins, **other.origins},
            other.finder if Modality.FACE in other.samples else self.finder,
            digits if other.digits is None else other.digits,
            (*self.unreadable, *other.unreadable),
        )

    def only(self, *modalities: Modality) -> "Presentation":
        """The same, without the samples and problems of any other modality."""
        return replace(
            self,
            samples={m: samples for m, samples in self.samples.items() if m in modalities},
            problems={m: why for m, why in self.problems.items() if m in modalities},
        )


@dataclass(frozen=True, eq=False)
class Probe:
    """A presentation with its features, ready to be compared."""

    presentation: Presentation
    features: Mapping[Modality, Mapping[str, Array]]
    """By modality, then by recognizer name."""

    def __or__(self, other: "Probe") -> "Probe":
        """Both as one, so that a modality's features are extracted only when it has changed."""
        return Probe(self.presentation | other.presentation, {**self.features, **other.features})

    def only(self, *modalities: Modality) -> "Probe":
        """The same, without any other modality."""
        features = {m: found for m, found in self.features.items() if m in modalities}
        return Probe(self.presentation.only(*modalities), features)
