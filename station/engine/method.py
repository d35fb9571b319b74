"""A method names its face finder, its recognizers and its fusion."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from station.biometrics import Array, Modality, Recognizer, Sample, Take
from station.engine.comparison import Fusion
from station.engine.probe import Presentation, Probe
from station.errors import AcquisitionError
from station.face.geometry import FaceFinder
from station.face.sample import acquire_faces
from station.fusion.ranks import Rule
from station.iris.sample import acquire_iris
from station.voice.sample import acquire_voice

MOST_FRAMES = 24
"""Frames of a take that are searched for a face, evenly spread. More add time and no accuracy."""
NOTHING = np.empty(0, np.float16)
"""The template of a person who has no sample for a recognizer."""


@dataclass(frozen=True, eq=False)
class Method:
    name: str
    description: str
    """Which recognizers these are, for the status bar."""
    finder: FaceFinder
    recognizers: tuple[Recognizer[Any], ...]
    fusion: Fusion
    rule: Rule | None = None
    """What orders the candidates. None is the SVM's score."""
    pretrained: bool = False

    @property
    def modalities(self) -> list[Modality]:
        return [m for m in Modality if any(r.modality is m for r in self.recognizers)]

    @property
    def profile_name(self) -> str:
        """Keys what is cached of a person beside their templates: their samples' worth."""
        return f"profile-{self.name}{'-pretrained' if self.pretrained else ''}/1"

    @property
    def template_names(self) -> list[str]:
        return [*(recognizer.name for recognizer in self.recognizers), self.profile_name]

    def acquire(self, take: Take, *, enrolling: bool = False) -> Presentation:
        """Find each trait that the take offers. A trait that is not found is a problem, no error.

        Enrollment keeps even a modality that this method does not use, for the methods that do.
        """
        frames = take.frames[:: -(-len(take.frames) // MOST_FRAMES) or 1]
        finders: dict[Modality, Callable[[], Sequence[Sample]]] = {}
        if frames:
            finders[Modality.FACE] = lambda: acquire_faces(frames, self.finder, enrolling=enrolling)
        if (audio := take.audio) is not None:
            finders[Modality.VOICE] = lambda: [acquire_voice(audio)]
        if take.irises:
            finders[Modality.IRIS] = lambda: _acquire_irises(take.irises)
        samples, problems = {}, {}
        for modality, find in finders.items():
            if not enrolling and modality not in self.modalities:
                problems[modality] = f"the {self.name} method does not use the {modality}"
                continue
            try:
                samples[modality] = tuple(sorted(find(), key=lambda s: -s.quality.value))
            except AcquisitionError as error:
                problems[modality] = str(error)
        return Presentation(take.name, samples, problems)

    def reacquire(self, modality: Modality, data: Array) -> tuple[Sample, ...]:
        """The sample in stored data, as this method finds it: one, or none."""
        take = {
            Modality.FACE: Take(frames=(data,)),
            Modality.VOICE: Take(audio=data),
            Modality.IRIS: Take(irises=(data,)),
        }[modality]
        return self.acquire(take).samples.get(modality, ())

    def extract(self, presentation: Presentation) -> Probe:
        features = {
            modality: {
                r.name: r.feature(samples) for r in self.recognizers if r.modality is modality
            }
            for modality, samples in presentation.samples.items()
            if modality in self.modalities
        }
        return Probe(presentation, features)

    def probe(self, take: Take) -> Probe:
        return self.extract(self.acquire(take))

    def templates(self, samples: Sequence[Sample]) -> dict[str, Array]:
        """One person's templates and profile, by name."""
        own = {m: [sample for sample in samples if sample.modality is m] for m in Modality}
        templates = {
            r.name: r.template(own[r.modality]) if own[r.modality] else NOTHING
            for r in self.recognizers
        }
        return {**templates, self.profile_name: _profile(own)}


def _acquire_irises(images: Sequence[Array]) -> list[Sample]:
    """Each image that shows an iris. If none does, the last one's reason stands for all."""
    found: list[Sample] = []
    for image in images[:-1]:
        with suppress(AcquisitionError):
            found.append(acquire_iris(image))
    try:
        return [*found, acquire_iris(images[-1])]
    except AcquisitionError:
        if not found:
            raise
        return found


def _profile(samples: Mapping[Modality, Sequence[Sample]]) -> Array:
    """(2, 3): for each modality the mean quality, then the amount, in samples or seconds."""
    qualities = [[sample.quality for sample in own] for own in samples.values()]
    means = [sum(q.value for q in own) / max(len(own), 1) for own in qualities]
    amounts = [sum(q.measures.get("seconds", 1) for q in own) for own in qualities]
    return np.array([means, amounts], np.float16)
