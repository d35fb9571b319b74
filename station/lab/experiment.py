"""One probe, searched for again and again as it is spoiled."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import reduce
from operator import or_

from station.core.biometrics import Array, Audio, Image, Modality, Take
from station.engine.comparison import Comparison
from station.engine.decision import decide
from station.engine.probe import Presentation
from station.engine.result import Result
from station.engine.watchlist import Watchlist
from station.errors import GalleryError
from station.face.sample import FaceSample
from station.fusion.ranks import Rule
from station.lab.degradation import CLEAN, Spoiling
from station.lab.orders import Order, orders_of

FOOTPRINTS = 60


@dataclass(frozen=True, eq=False)
class Footprint:
    spoiling: Spoiling
    points: Array
    """(people, 3) on the SVM map."""


@dataclass(frozen=True, eq=False)
class Look:
    """All that the lab draws at one setting of the sliders."""

    spoiling: Spoiling
    result: Result
    orders: Mapping[Rule | None, Order]
    """None is the SVM. Empty where there was nothing or nobody to compare."""
    clean_orders: Mapping[Rule | None, Order]
    face: Image | None
    speech: Audio | None
    trail: tuple[Footprint, ...]
    """From the clean probe to this one, by way of the milder settings that were looked at."""


class Experiment:
    """Only a modality whose spoiling changed is compared again. For one thread at a time."""

    def __init__(self, watchlist: Watchlist, clean: Presentation, *, fpir: float) -> None:
        self.clean = clean
        self._watchlist, self._method, self._fpir = watchlist, watchlist.method, fpir
        self._bare = self._compare(replace(clean, samples={}))
        self._untouched = {m: self._compare(clean.only(m)) for m in clean.samples}
        self._latest: dict[Modality, tuple[Spoiling, Comparison]] = {}
        self._trail: list[Footprint] = []
        self._clean_orders: Mapping[Rule | None, Order] = {}
        self.first = self.look(CLEAN)

    def look(self, spoiling: Spoiling) -> Look:
        parts = [self._part(m, spoiling.of(m)) for m in self.clean.samples]
        if any(len(part.people) != len(self._bare.people) for part in parts):
            raise GalleryError("Someone's retention has just expired, so the lab starts afresh.")
        comparison = reduce(or_, parts, self._bare)
        result = decide(self._method, comparison, fpir=self._fpir)
        orders = orders_of(result.ranking)
        self._clean_orders = self._clean_orders or orders
        milder = [
            step
            for step in self._trail
            if step.spoiling.is_within(spoiling) and step.spoiling != spoiling
        ]
        kept = milder if len(milder) < FOOTPRINTS else milder[::2]
        self._trail = [*kept, Footprint(spoiling, result.ranking.points)]
        faces = comparison.presentation.samples.get(Modality.FACE)
        voices = self.clean.samples.get(Modality.VOICE)
        return Look(
            spoiling,
            result,
            orders,
            self._clean_orders,
            faces[0].data if faces else None,
            spoiling.speech(voices[0].data) if voices else None,
            tuple(self._trail),
        )

    def _part(self, modality: Modality, spoiling: Spoiling) -> Comparison:
        if spoiling == CLEAN:
            return self._untouched[modality]
        if modality not in self._latest or self._latest[modality][0] != spoiling:
            self._latest[modality] = spoiling, self._compare(self._spoiled(modality, spoiling))
        return self._latest[modality][1]

    def _spoiled(self, modality: Modality, spoiling: Spoiling) -> Presentation:
        """Of a video, only the best frame: all of them would not keep up with a slider."""
        best = self.clean.samples[modality][0]
        if isinstance(best, FaceSample):
            return Presentation(samples={modality: (spoiling.face(best),)})
        return self._method.acquire(Take(audio=spoiling.speech(best.data)))

    def _compare(self, presentation: Presentation) -> Comparison:
        return self._watchlist.compare(self._method.extract(presentation))
