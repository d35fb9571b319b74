"""The people being searched for, with their templates in memory. It knows nothing of storage."""

import time
from collections.abc import Collection, Mapping, Sequence
from datetime import UTC, datetime

import numpy as np

from station.core.biometrics import Array, Matcher, Modality, Sample
from station.engine.comparison import Comparison
from station.engine.method import Method
from station.engine.probe import Probe
from station.gallery.records import Person

Templates = Mapping[str, Mapping[int, Array]]
"""By template name, then by person's ID."""


def stand_in(id: int, name: str = "") -> Person:
    """A person who is compared with but is in no gallery."""
    return Person(id, name, "", "", datetime.now(UTC), None)


class Watchlist:
    """Never changes once built, so any thread may search it."""

    def __init__(self, method: Method, people: Sequence[Person], templates: Templates) -> None:
        self.method = method
        self.people = people
        self._templates = templates
        self._matchers: dict[str, tuple[Array, Matcher]] = {}
        ids = [person.id for person in people]
        for recognizer in method.recognizers:
            own = [templates[recognizer.name][id] for id in ids]
            rows = np.flatnonzero([template.size for template in own])
            if len(rows):
                kept = [template for template in own if template.size]
                self._matchers[recognizer.name] = rows, recognizer.matcher(kept)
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
        """Without the `changed` IDs, and with `people` in their place."""
        merged = {name: dict(own) for name, own in self._templates.items()}
        for name, own in merged.items():
            for id in changed:
                own.pop(id, None)
            own.update(templates[name])
        kept = [person for person in self.people if person.id not in changed]
        return Watchlist(self.method, [*kept, *people], merged)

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
        if name in self._matchers:
            rows, matcher = self._matchers[name]
            scores[rows] = matcher(feature)
        return scores
