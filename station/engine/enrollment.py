"""What is checked and kept before anyone's samples are stored."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

import cv2
import numpy as np

from station.biometrics import Array, Modality, Sample
from station.engine.comparison import Comparison
from station.engine.evidence_fusion import VETO
from station.engine.method import Method, digest
from station.engine.probe import Presentation
from station.engine.watchlist import Watchlist
from station.gallery.records import NewSample, Person

FACES_KEPT = 4
"""Of one take's frames."""
POOREST = 0.05
"""A sample of lower quality would only blur a template."""


@dataclass(frozen=True, eq=False)
class Review:
    """The takes offered for one person, once checked."""

    kept: tuple[Presentation, ...]
    skipped: tuple[tuple[str, str], ...]
    """Each take that was left out, whole or in part: its name and the reason."""
    lookalike: Person | None = None
    """Someone already enrolled whom this face or voice matches."""

    @property
    def samples(self) -> list[Sample]:
        return [s for take in self.kept for own in take.samples.values() for s in own]

    @property
    def best(self) -> Presentation:
        """The best sample of each modality, as one take."""
        rising = sorted(self.samples, key=lambda sample: sample.quality.value)
        finder = next((take.finder for take in self.kept if take.finder), None)
        return Presentation() | Presentation(
            samples={s.modality: (s,) for s in rising}, finder=finder
        )

    def new_samples(self) -> list[NewSample]:
        return [
            NewSample(modality, sample.data, sample.quality.value, origin(take, modality))
            for take in self.kept
            for modality, own in take.samples.items()
            for sample in own
        ]


def origin(take: Presentation, modality: Modality) -> str:
    """What the gallery knows a take by, whichever method found its samples."""
    return take.origins.get(modality) or digest([sample.data for sample in take.samples[modality]])


def stand_in(id: int, name: str = "") -> Person:
    """A person who is compared with but is in no gallery."""
    return Person(id, name, "", "", datetime.now(UTC), None)


def screen(method: Method, takes: Sequence[Presentation]) -> Review:
    """Keep the best and most varied samples, and leave out the ruined and other people's."""
    takes = [_best_of(take) for take in takes]
    for modality in method.modalities:
        having = [i for i, take in enumerate(takes) if modality in take.samples]
        for outlier in _outliers(method, [takes[i].only(modality) for i in having], modality):
            why = f"the {modality} is not the same person's as in the other takes"
            takes[having[outlier]] = _without(takes[having[outlier]], modality, why)
    skipped = [(take.name, take.complaint) for take in takes if take.problems]
    return Review(tuple(take for take in takes if take.samples), tuple(skipped))


def evidence_against(method: Method, comparison: Comparison, *, beyond: float) -> list[Modality]:
    """The modalities whose evidence that this is the one person compared is below `beyond`."""
    readings = method.fusion.read(comparison)
    return [m for m, reading in readings.items() if reading.evidence[0] < beyond]


def _best_of(take: Presentation) -> Presentation:
    for modality, samples in take.samples.items():
        if (quality := samples[0].quality).value < POOREST:
            take = _without(take, modality, f"the {modality} is too {quality.flaw or 'poor'}")
    if faces := take.samples.get(Modality.FACE):
        good = [face for face in faces if face.quality.value >= 0.7 * faces[0].quality.value]
        take = replace(take, samples={**take.samples, Modality.FACE: _most_varied(good)})
    return take


def _most_varied(faces: Sequence[Sample]) -> tuple[Sample, ...]:
    """The best, then each time the one least like those already taken."""
    small = [cv2.resize(face.data, (16, 16), interpolation=cv2.INTER_AREA) for face in faces]
    looks = np.array(small, np.float32).reshape(len(faces), -1)
    distances = np.linalg.norm(looks[:, None] - looks, axis=2)
    taken = [0]
    while len(taken) < FACES_KEPT and (nearest := distances[taken].min(axis=0)).max() > 0:
        taken.append(int(nearest.argmax()))
    return tuple(faces[i] for i in sorted(taken))


def _outliers(method: Method, takes: Sequence[Presentation], modality: Modality) -> Array:
    """The takes that the largest group of agreeing ones plainly disowns. The first wins a tie."""
    if len(takes) < 2 or modality is Modality.IRIS:  # A person's two eyes are unrelated.
        return np.empty(0, int)
    own = Watchlist.of(method, {stand_in(i): t.samples[modality] for i, t in enumerate(takes)})
    disowned = np.array(
        [
            [bool(evidence_against(method, row.among([i]), beyond=VETO)) for i in range(len(takes))]
            for row in (own.compare(method.extract(take)) for take in takes)
        ]
    )
    agree = ~(disowned & disowned.T)
    group = agree[agree.sum(axis=1).argmax()]
    return np.flatnonzero(~group & ~agree[group].any(axis=0))


def _without(take: Presentation, modality: Modality, why: str) -> Presentation:
    return take.only(*set(Modality) - {modality}) | Presentation(problems={modality: why})
