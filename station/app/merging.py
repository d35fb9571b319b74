"""Two entries that may be one person: comparing them, and making them one."""

from collections.abc import Mapping
from dataclasses import dataclass

from station.core.biometrics import Modality
from station.engine.identity import REFUTED, needed_to_confirm
from station.engine.probe import Presentation, Probe
from station.engine.review import Review
from station.engine.search import Engine
from station.errors import UnconfirmedError
from station.gallery.records import Person


@dataclass(frozen=True)
class Likeness:
    """What two people's stored samples say of their being one person."""

    evidence: Mapping[Modality, float]
    """For each modality that both have. Above zero speaks for it."""
    unconfirmed: tuple[Modality, ...]
    """The modalities that either has, and that do not show them to be one person."""

    @property
    def different(self) -> tuple[Modality, ...]:
        """The modalities that plainly show two people."""
        return tuple(m for m, evidence in self.evidence.items() if evidence <= REFUTED)


def compare_people(engine: Engine, one: Person, other: Person) -> Likeness:
    """Compare each person's samples with the other's templates."""
    engine.build_templates()
    forth, back = (engine.evidence(a, _probe(engine, b)) for a, b in ((one, other), (other, one)))
    evidence = {m: (forth[m] + back[m]) / 2 for m in Modality if m in forth and m in back}
    held = [engine.gallery.sample_counts(p.id).get(p.id, {}) for p in (one, other)]
    # An entry with no samples has no face or voice that could be the wrong one.
    at_stake = [m for m in Modality if all(held) and any(m in counts for counts in held)]
    unconfirmed = (m for m in at_stake if evidence.get(m, 0) < needed_to_confirm(engine.method, m))
    return Likeness(evidence, tuple(unconfirmed))


def most_alike(engine: Engine, person: Person) -> list[Person]:
    """The few others whose samples speak for their being this person, the likeliest first."""
    engine.build_templates()
    result = engine.identify(_probe(engine, person), with_expired=True)
    readings = result.ranking.readings
    needed = {m: needed_to_confirm(engine.method, m) for m in readings}
    return [
        candidate.person
        for candidate in result.candidates
        if candidate.person.id != person.id
        and any(readings[m].evidence[candidate.row] >= needed[m] for m in readings)
    ]


def merge(engine: Engine, keep: Person, other: Person, *, confirm: bool) -> None:
    """See `Desk.merge`."""
    likeness = compare_people(engine, keep, other)
    if likeness.unconfirmed and not confirm:
        verdict = "shows two people" if likeness.different else "does not show one person"
        modality = (likeness.different or likeness.unconfirmed)[0]
        raise UnconfirmedError(
            f"The {modality} of {keep.name} and {other.name} {verdict}; nothing was merged."
        )
    engine.gallery.merge(keep.id, other.id, confirmed_by_operator=likeness.unconfirmed)
    engine.build_templates()


def _probe(engine: Engine, person: Person) -> Probe:
    """All of a person's stored samples as one probe."""
    stored = Review(tuple(engine.stored_takes(person.id))).samples
    samples = sorted(stored, key=lambda sample: -sample.quality.value)
    own = {m: tuple(sample for sample in samples if sample.modality is m) for m in Modality}
    return engine.method.extract(Presentation(samples={m: s for m, s in own.items() if s}))
