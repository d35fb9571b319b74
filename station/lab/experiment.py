"""Search for one probe again and again, as it is degraded."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache, partial, reduce
from operator import or_

from station.core.biometrics import Array, Audio, Image, Modality, Take
from station.engine.comparison import Comparison
from station.engine.decision import decide
from station.engine.probe import Presentation
from station.engine.result import Result
from station.engine.watchlist import Watchlist
from station.errors import GalleryError
from station.face.sample import FaceSample
from station.lab.degradation import CLEAN, Degradation
from station.lab.orders import Order, OrderName, orders_of

MOST_TRAIL_POINTS = 60


@dataclass(frozen=True, eq=False)
class TrailPoint:
    """Where everyone lay on the SVM map at one degradation."""

    degradation: Degradation
    points: Array
    """(people, 3) on the SVM map."""


@dataclass(frozen=True, eq=False)
class Run:
    """The result of one search, with all that the lab draws of it."""

    degradation: Degradation
    result: Result
    orders: Mapping[OrderName, Order]
    """Everyone's order under each rule, and under None for the SVM. Empty with no scores."""
    clean_orders: Mapping[OrderName, Order]
    face: Image | None
    speech: Audio | None
    trail: tuple[TrailPoint, ...]
    """The earlier runs with milder degradations, from the clean probe to this run."""
    mate: int | None = None
    """The row of the person whose probe it really is, if that is known."""

    @property
    def degradable(self) -> set[Modality]:
        """The modalities that the probe has and the lab can degrade."""
        own = {Modality.FACE: self.face, Modality.VOICE: self.speech}
        return {modality for modality, data in own.items() if data is not None}


class Experiment:
    """One probe and one gallery. Use it from one thread at a time.

    Args:
        watchlist: The people to search.
        clean: The probe's samples as they were captured.
        fpir: The share of strangers who may be named.
        mate: The row of the person whose probe it really is, if that is known.
    """

    def __init__(
        self, watchlist: Watchlist, clean: Presentation, *, fpir: float, mate: int | None = None
    ) -> None:
        self.clean, self._mate = clean, mate
        self._watchlist, self._method, self._fpir = watchlist, watchlist.method, fpir
        self._bare = self._compare(replace(clean, samples={}))
        self._untouched = {m: self._compare(clean.only(m)) for m in clean.samples}
        self._latest: dict[Modality, tuple[Degradation, Comparison]] = {}
        self._speech = lru_cache(1)(partial(_speech, clean))
        self._trail: list[TrailPoint] = []
        self._clean_orders: Mapping[OrderName, Order] = {}
        self.first = self.run(CLEAN)

    def twin(self) -> "Experiment":
        """A new experiment on the same probe and gallery, for another thread."""
        return Experiment(self._watchlist, self.clean, fpir=self._fpir, mate=self._mate)

    def run(self, degradation: Degradation) -> Run:
        """Search under `degradation`. Only a modality whose part of it changed is compared again.

        Raises:
            GalleryError: If someone's retention has expired since the experiment began.
        """
        parts = [self._part(m, degradation.of(m)) for m in self.clean.samples]
        if any(len(part.people) != len(self._bare.people) for part in parts):
            raise GalleryError("Someone's retention has just expired, so the lab starts afresh.")
        comparison = reduce(or_, parts, self._bare)
        result = decide(self._method, comparison, fpir=self._fpir)
        orders = orders_of(result.ranking)
        self._clean_orders = self._clean_orders or orders
        milder = [
            step
            for step in self._trail
            if step.degradation.is_within(degradation) and step.degradation != degradation
        ]
        kept = milder if len(milder) < MOST_TRAIL_POINTS else milder[::2]
        self._trail = [*kept, TrailPoint(degradation, result.ranking.points)]
        faces = comparison.presentation.samples.get(Modality.FACE)
        return Run(
            degradation,
            result,
            orders,
            self._clean_orders,
            faces[0].data if faces else None,
            self._speech(degradation.of(Modality.VOICE)),
            tuple(self._trail),
            self._mate,
        )

    def _part(self, modality: Modality, degradation: Degradation) -> Comparison:
        if degradation == CLEAN:
            return self._untouched[modality]
        if modality not in self._latest or self._latest[modality][0] != degradation:
            self._latest[modality] = (
                degradation,
                self._compare(self._degraded(modality, degradation)),
            )
        return self._latest[modality][1]

    def _degraded(self, modality: Modality, degradation: Degradation) -> Presentation:
        """Degrade only the best frame of a video, so as to keep up with a slider."""
        best = self.clean.samples[modality][0]
        if isinstance(best, FaceSample):
            return Presentation(samples={modality: (degradation.face(best),)})
        return self._method.acquire(Take(audio=self._speech(degradation)))

    def _compare(self, presentation: Presentation) -> Comparison:
        return self._watchlist.compare(self._method.extract(presentation))


def _speech(clean: Presentation, degradation: Degradation) -> Audio | None:
    voices = clean.samples.get(Modality.VOICE)
    return degradation.speech(voices[0].data) if voices else None
