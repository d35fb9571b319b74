"""The people being searched for, with their templates in memory. It knows nothing of storage."""

import time
from collections.abc import Collection, Mapping, Sequence
from datetime import UTC, datetime
from itertools import accumulate, chain, pairwise, repeat
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from station.core.biometrics import Array, Matcher, Modality, Recognizer, Sample
from station.engine.comparison import Comparison
from station.engine.method import Method
from station.engine.probe import Probe
from station.gallery.records import Person

Templates = Mapping[str, Mapping[int, Array]]
"""By template name, then by person's ID."""

SMALLEST_PART = 96
"""The fewest people that a matcher is made for, unless there are fewer in all."""


class _Part(NamedTuple):
    """The matcher of some of the people, and the templates that it was made from."""

    templates: list[Array]
    matcher: Matcher


def stand_in(id: int, name: str = "") -> Person:
    """A person who is compared with but is in no gallery."""
    return Person(id, name, "", "", datetime.now(UTC), None)


class Watchlist:
    """Never changes once built, so any thread may search it.

    Args:
        method: Whose recognizers made the templates.
        people: Each has all of the method's templates.
        templates: Theirs.
        earlier: A watchlist of the same method, whose matchers serve again where they can.
    """

    def __init__(
        self,
        method: Method,
        people: Sequence[Person],
        templates: Templates,
        earlier: "Watchlist | None" = None,
    ) -> None:
        self.method = method
        self.people = people
        self._templates = templates
        ids = [person.id for person in people]
        self.ids = np.array(ids, int)
        self._matchers: dict[str, tuple[Array, list[_Part]]] = {}
        for recognizer in method.recognizers:
            name = recognizer.name
            own = [templates[name][id] for id in ids]
            rows = np.flatnonzero([template.size for template in own])
            kept = [template for template in own if template.size]
            old = earlier._matchers[name][1] if earlier else []
            self._matchers[name] = rows, _parts(recognizer, kept, old)
        by_id = templates[method.profile_name]
        profiles = np.array([by_id[id] for id in ids], np.float32)
        self._quality, self._amount = profiles.reshape(-1, 2, len(Modality)).swapaxes(0, 1)
        ends = [p.expires_at.timestamp() if p.expires_at else np.inf for p in people]
        self._expiry = np.where([person.active for person in people], ends, -np.inf)

    @classmethod
    def of(cls, method: Method, subjects: Mapping[Person, Sequence[Sample]]) -> "Watchlist":
        """Straight from samples, for people who are in no gallery."""
        made = {person.id: method.templates(samples) for person, samples in subjects.items()}
        templates = {name: {id: made[id][name] for id in made} for name in method.template_names}
        return cls(method, list(subjects), templates)

    def revised(
        self, changed: Collection[int], people: Sequence[Person], templates: Templates
    ) -> "Watchlist":
        """Without the `changed` IDs, and with `people` in their place. It is in order of ID."""
        merged = {name: dict(own) for name, own in self._templates.items()}
        for name, own in merged.items():
            for id in changed:
                own.pop(id, None)
            own.update(templates[name])
        kept = [person for person in self.people if person.id not in changed]
        return Watchlist(self.method, sorted([*kept, *people], key=attrgetter("id")), merged, self)

    def compare(self, probe: Probe, *, with_expired: bool = False) -> Comparison:
        """The probe's scores against everyone, but for those who are inactive or have expired."""
        scores = {
            modality: {name: self._score(name, feature) for name, feature in features.items()}
            for modality, features in probe.features.items()
        }
        comparison = Comparison(
            probe.presentation, self.people, scores, self._quality, self._amount
        )
        current = (self._expiry > time.time()) | with_expired
        return comparison if current.all() else comparison.among(np.flatnonzero(current))

    def _score(self, name: str, feature: Array) -> Array:
        scores = np.full(len(self.people), np.nan, np.float32)
        rows, parts = self._matchers.get(name, ((), []))
        if parts:
            scores[rows] = np.concatenate([part.matcher(feature) for part in parts])
        return scores


def _parts(recognizer: Recognizer[Any], templates: list[Array], old: list[_Part]) -> list[_Part]:
    """Matchers for the templates, in parts. Any of `old` that still fits is kept.

    The last part is small, and newcomers join it. The sizes of the others are the binary digits of
    their count, in units of `SMALLEST_PART`: so they are few, and the large ones seldom change.
    """
    units = max(len(templates) // SMALLEST_PART - 1, 0)
    sizes = [SMALLEST_PART << bit for bit in range(units.bit_length()) if units >> bit & 1]
    edges = [0, *accumulate(reversed(sizes)), len(templates)] if templates else []
    parts = []
    for (start, end), former in zip(pairwise(edges), chain(old, repeat(None)), strict=False):
        own = templates[start:end]
        if former and len(own) == len(former.templates) and all(map(_same, own, former.templates)):
            parts.append(_Part(own, former.matcher))
        else:
            parts.append(_Part(own, recognizer.matcher(own)))
    return parts


def _same(one: Array, other: Array) -> bool:
    return one is other or np.array_equal(one, other)
