"""What is checked and kept before anyone's samples are stored."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

import cv2
import numpy as np

from station.core.biometrics import Modality, Sample
from station.core.reasons import Code, Reason
from station.core.subspace import spread
from station.engine.comparison import Comparison
from station.engine.evidence_fusion import VETO
from station.engine.method import Method, digest
from station.engine.probe import Presentation
from station.engine.watchlist import Watchlist
from station.gallery.records import NewSample, Person

FACES_KEPT = 4
"""Of one take's frames."""
ANCHORS = 12
"""So many of a person's takes stand for all of them when each is checked against the others."""
POOREST = 0.05
"""A sample of lower quality would only blur a template."""


@dataclass(frozen=True, eq=False)
class Review:
    """The takes offered for one person, once checked."""

    kept: tuple[Presentation, ...]
    skipped: tuple[tuple[str, Reason], ...]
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
            why = Reason.of(Code.OTHER_PERSON, modality=modality)
            takes[having[outlier]] = _without(takes[having[outlier]], modality, why)
    skipped = [(take.name, problem) for take in takes if (problem := take.problem)]
    return Review(tuple(take for take in takes if take.samples), tuple(skipped))


def evidence_for(method: Method, comparison: Comparison) -> dict[Modality, float]:
    """That the probe is the one person compared, from each modality that both have."""
    readings = method.fusion.read(comparison).items()
    return {m: float(r.evidence[0]) for m, r in readings if not np.isnan(r.evidence[0])}


def _best_of(take: Presentation) -> Presentation:
    for modality, samples in take.samples.items():
        if (quality := samples[0].quality).value < POOREST:
            why = Reason.of(Code.TOO_POOR, modality=modality, flaw=quality.flaw or "")
            take = _without(take, modality, why)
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


def _outliers(method: Method, takes: Sequence[Presentation], modality: Modality) -> list[int]:
    """The takes that the largest group of agreeing ones plainly disowns. The first wins a tie."""
    groups = 2 if modality is Modality.IRIS else 1  # A person's two eyes are unrelated.
    if len(takes) <= groups:
        return []
    anchors = spread(range(len(takes)), ANCHORS)
    own = Watchlist.of(method, {stand_in(i): takes[i].samples[modality] for i in anchors})
    agrees = np.array(
        [
            [
                evidence_for(method, row.among([a])).get(modality, 0) >= VETO
                for a in range(len(anchors))
            ]
            for row in (own.compare(method.extract(take)) for take in takes)
        ]
    )
    agrees[anchors] |= agrees[anchors].T | np.eye(len(anchors), dtype=bool)
    left = np.ones(len(takes), bool)
    for _ in range(groups):
        leader = (agrees[left].sum(axis=0) * left[anchors]).argmax()
        left &= ~agrees[:, agrees[anchors, leader]].any(axis=1)
    return np.flatnonzero(left).tolist()


def _without(take: Presentation, modality: Modality, why: Reason) -> Presentation:
    return take.only(*set(Modality) - {modality}) | Presentation(problems={modality: why})
