"""The gallery: people, their samples, and the templates made from those."""

import time
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Self
from uuid import uuid4

from station.core.biometrics import Array, Image, Modality
from station.errors import GalleryError
from station.gallery import attempts, changes, opening, people, stored_settings, tombstones
from station.gallery import samples as sample_rows
from station.gallery import templates as template_rows
from station.gallery.addresses import KINDS
from station.gallery.audit import AuditLog
from station.gallery.codec import to_time
from station.gallery.database import Database
from station.gallery.history import AttemptLog
from station.gallery.keys import Key
from station.gallery.location import Location, Where, locate
from station.gallery.names import Details
from station.gallery.outbox import Outbox
from station.gallery.records import Action, Consent, NewSample, Person, StoredSample
from station.gallery.samples import EncodedSample
from station.gallery.settings import Settings


class Gallery:
    """An encrypted store of people. Get one from `open` or `temporary`.

    Threads may share it, and other processes may use the same gallery meanwhile. Each change is all
    or nothing, and each failure is a `GalleryError`.

    Attributes:
        location: Its folder or its server. None if it is temporary.
        folder: The same, but None on a server too.
    """

    def __init__(self, database: Database, location: Location | None, key: Key | None) -> None:
        self.database = database
        self.location = location
        self.folder = location if isinstance(location, Path) else None
        self.history = AttemptLog(database)
        self.audit = AuditLog(database)
        self.outbox = Outbox(database)
        self._key = key

    @classmethod
    def open(cls, where: Where) -> Self:
        """Open a gallery: create it if there is none, and upgrade it if it is old.

        Args:
            where: Its folder, or the `postgresql://` address of its database.

        Raises:
            KeyMissingError: Its key is not on this machine.
            OutOfReachError: Its server does not answer. Any later call may raise this too, and
                the one after it connects again.
        """
        location = locate(where)
        database, key = opening.open_at(location)
        return cls(database, location, key)

    @staticmethod
    def exists(where: Where) -> bool:
        """Whether a folder or a database holds a gallery. It needs no key, and changes nothing."""
        return opening.exists(locate(where))

    @classmethod
    def temporary(cls) -> Self:
        """A gallery in memory, gone when it is closed."""
        return cls(opening.open_in_memory(), None, None)

    def close(self) -> None:
        """Release the database. Leaving a `with` block does this too."""
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def transaction(self, *, write: bool = True) -> AbstractContextManager[None]:
        """Make several calls one change, or with `write=False` one consistent reading.

        Other threads and other writers wait, so do slow work before it.
        """
        return self.database.transaction(write=write)

    def recovery_key(self) -> str:
        """The gallery's key, spelled out for the operator to keep."""
        if self._key is None:
            raise GalleryError("A temporary gallery has no recovery key.")
        return self._key.spelled

    def people(self, ids: Collection[int] | None = None) -> list[Person]:
        """Everyone, or those of `ids` who exist, in order of ID."""
        return people.everyone(self.database) if ids is None else people.among(self.database, ids)

    def person(self, person_id: int) -> Person:
        """The person with this ID."""
        return people.get(self.database, person_id)

    def named(self, name: str) -> list[Person]:
        """Everyone of that name, in any case."""
        return people.named(self.database, name)

    def with_reference(self, reference: str) -> list[Person]:
        """Who has this reference, in any case. Only a released gallery may have several."""
        return people.with_reference(self.database, reference)

    def meant_by(self, text: str) -> list[Person]:
        """Everyone whose name, reference or ID the text is."""
        return people.meant_by(self.database, text)

    def find(self, name_or_id: str) -> Person:
        """The one person that the text can mean: a name, a reference or an ID (`7`, `#7`)."""
        return people.find(self.database, name_or_id)

    def without_samples(self, modality: Modality | None = None) -> set[int]:
        """The IDs of those who have no sample of this modality, or by default none at all."""
        return people.without_samples(self.database, modality)

    def last_seen(self, person_id: int | None = None) -> dict[int, datetime]:
        """The latest undisputed walk-up or check-in by hand, by ID, of one person or everyone."""
        return people.last_seen(self.database, person_id)

    def consents(self) -> dict[int, Consent]:
        """Every recorded consent, by its person's ID."""
        return people.consents(self.database)

    def consent(self, person_id: int) -> Consent | None:
        """What a person agreed to, or None if nothing is recorded."""
        with self.transaction(write=False):
            return people.consent(self.database, person_id)

    def sample_counts(self, person_id: int | None = None) -> dict[int, dict[Modality, int]]:
        """The number of samples by ID and modality, for one person or for everyone."""
        return sample_rows.counts(self.database, person_id)

    def portrait(self, person_id: int) -> Image | None:
        """A person's face sample of the best quality, if they have any."""
        return sample_rows.portrait(self.database, person_id)

    def samples(self, person_id: int) -> list[StoredSample]:
        """A person's samples, oldest first."""
        return sample_rows.decoded(self.database, person_id)

    def owner_of_take(self, take: str) -> list[int]:
        """The IDs of the people who have samples from the take with this digest."""
        return sample_rows.owners(self.database, take)

    def was_erased(self, take: str) -> bool:
        """Whether the take with this digest was erased, and is nobody's now."""
        is_marked = tombstones.has(self.database, tombstones.of_take(take))
        return is_marked and not self.owner_of_take(take)

    def was_removed(self, *, name: str = "", reference: str = "") -> bool:
        """Whether someone with this name, or with this reference, was erased or merged away."""
        marks = [tombstones.of_name(name)] if name else []
        marks += [tombstones.of_reference(reference)] if reference else []
        return any(tombstones.has(self.database, mark) for mark in marks)

    def add_person(
        self,
        name: str,
        samples: Sequence[NewSample],
        *,
        consent: Consent | None = None,
        reference: str = "",
        notes: str = "",
    ) -> Person:
        """Store a new person, and return them with their ID.

        Args:
            name: It need not be unique.
            samples: There may be none.
            consent: What they agreed to. It must cover the modality of every sample.
            reference: Their badge or staff number. Nobody else may have it, in any case.
            notes: Any text.
        """
        details, now = Details.clean(name, reference, notes), time.time()
        _require_consent(details.name, consent, (sample.modality for sample in samples))
        encoded = [EncodedSample.of(sample) for sample in samples]
        with self.transaction():
            people.require_free_reference(self.database, details.reference, None)
            person_id = changes.new_id(self.database, uuid4().bytes)
            expiry = consent.expires_at if consent else None
            person = Person(person_id, *details, to_time(now), expiry)
            people.insert(self.database, person, dict.fromkeys(people.EDITABLE, now))
            if consent:
                people.set_consent(self.database, person, consent)
            sample_rows.add(self.database, person_id, encoded)
            self._audit_samples(Action.ENROLLED, person_id, encoded)
            return self.person(person_id)

    def add_people(self, details: Sequence[Details], consent: Consent) -> list[Person]:
        """As `add_person`, but quicker for hundreds who have no samples and share one consent."""
        cleaned = [Details.clean(*own) for own in details]
        with self.transaction():
            added = people.insert_many(self.database, cleaned, consent) if cleaned else []
            self.audit.record_each(Action.ENROLLED, (person.id for person in added))
            return added

    def add_samples(self, person_id: int, samples: Sequence[NewSample]) -> int:
        """Add samples to a person, drop their templates, and return how many samples were new.

        A sample is not new if the person has that modality from that take already. Their consent,
        if one is recorded, must cover every sample.
        """
        encoded = [EncodedSample.of(sample) for sample in samples]
        with self._changing(person_id) as person:
            held = sample_rows.takes(self.database, person.id)
            new = [sample for sample in encoded if (sample.take, sample.modality) not in held]
            _require_consent(person.name, self.consent(person.id), (s.modality for s in new))
            sample_rows.add(self.database, person.id, new)
            if new:
                self._audit_samples(Action.ADDED_SAMPLES, person.id, new)
            return len(new)

    def delete_sample(self, sample_id: int) -> None:
        """Erase one sample, and drop its owner's templates."""
        with self.transaction():
            self.audit.record(Action.DELETED_SAMPLE, sample_rows.delete(self.database, sample_id))

    def update(
        self,
        person_id: int,
        *,
        name: str | None = None,
        reference: str | None = None,
        notes: str | None = None,
        active: bool | None = None,
    ) -> None:
        """Change the fields of a `Person` that are given. A reference must be nobody else's."""
        with self._changing(person_id) as old:
            details = Details.clean(
                old.name if name is None else name,
                old.reference if reference is None else reference,
                old.notes if notes is None else notes,
            )
            people.require_free_reference(self.database, details.reference, old)
            values = {**details._asdict(), "active": old.active if active is None else bool(active)}
            people.edit(self.database, old, values)
            if fields := [f for f, value in values.items() if value != getattr(old, f)]:
                self.audit.record(Action.EDITED, old.id, details=fields)

    def renew(self, person_id: int, consent: Consent) -> None:
        """Replace a person's consent. The new one must cover the samples that they have."""
        with self._changing(person_id) as person:
            if left_out := self._modalities(person.id) - consent.modalities:
                raise GalleryError(
                    f"The new consent leaves out the {' and '.join(sorted(left_out))} of "
                    f"{person.name}; delete those samples first."
                )
            people.set_consent(self.database, person, consent)
            self.audit.record(Action.RENEWED, person.id, details=consent.modalities)

    def merge(
        self, keep_id: int, other_id: int, *, confirmed_by_operator: Collection[Modality] = ()
    ) -> None:
        """Give one person the other's samples, history and notes, and remove the other.

        The later consent holds. It also covers the samples that were given under the earlier one.
        The other's samples of the modalities in `confirmed_by_operator` are marked as such.
        """
        if keep_id == other_id:
            raise GalleryError("A person cannot be merged with themselves.")
        with self._changing(keep_id) as kept:
            other = self.person(other_id)
            held = self._modalities(kept.id) | self._modalities(other.id)
            if consent := _joined(self.consent(kept.id), self.consent(other.id), held):
                _require_consent(kept.name, consent, held)
                people.set_consent(self.database, kept, consent)
            details = Details.of(kept).joined(Details.of(other))
            people.edit(self.database, self.person(kept.id), details._asdict())
            sample_rows.hand_over(self.database, other.id, kept.id, confirmed_by_operator)
            attempts.hand_over(self.database, other.id, kept.id)
            self.outbox.hand_over(other.id, kept.id)
            people.delete(self.database, other.id)
            self.audit.record(Action.MERGED, kept.id, other.id)
            if confirmed_by_operator:
                self.audit.record(Action.OVERRODE, kept.id, other.id, details=confirmed_by_operator)

    def remove(self, person_id: int) -> None:
        """Erase a person with their consent, samples, templates and history."""
        with self._changing(person_id) as person:
            takes = {take for take, _ in sample_rows.takes(self.database, person.id)}
            tombstones.add(self.database, map(tombstones.of_take, takes))
            people.delete(self.database, person.id)
            self.audit.record(Action.ERASED, person.id)

    def store_templates(self, person_id: int, templates: Mapping[str, Array]) -> None:
        """Cache a person's templates by recognizer name. An empty array means no usable sample."""
        with self._changing(person_id) as person:
            template_rows.store(self.database, person.id, templates)

    def templates(self, recognizer: str, ids: Collection[int] | None = None) -> dict[int, Array]:
        """One recognizer's read-only templates in order of person ID, for `ids` or everyone."""
        return template_rows.load(self.database, recognizer, ids)

    def lacking(self, recognizers: Collection[str]) -> list[int]:
        """The IDs of the people with samples who have no template for some of these recognizers."""
        return template_rows.lacking(self.database, recognizers)

    def prune_templates(self, current: Collection[str]) -> None:
        """Note that the recognizers in `current` are in use, and drop long unused templates."""
        with suppress(GalleryError):  # A gallery that cannot be written can still be searched.
            template_rows.prune(self.database, current)

    def revision(self) -> int:
        """A number that grows whenever any program adds, changes or removes a person."""
        return changes.revision(self.database)

    def changes(self, since: int) -> tuple[int, set[int]]:
        """The present revision, and who was added, changed or removed after revision `since`."""
        with self.transaction(write=False):
            return self.revision(), changes.since(self.database, since)

    def settings(self) -> Settings:
        """The present settings, whichever program made them."""
        return Settings(**stored_settings.read(self.database))

    def configure(self, **changes: object) -> None:
        """Change the fields of `Settings` that are named. One bad value refuses them all."""
        with self.transaction():
            old = self.settings()
            stored_settings.write(self.database, changes)
            if names := [name for name, value in changes.items() if value != getattr(old, name)]:
                self.audit.record(Action.CONFIGURED, details=names)
            for kind in {*names} & {*KINDS}:
                self.outbox.readdress(kind, getattr(self.settings(), kind))

    @contextmanager
    def _changing(self, person_id: int) -> Iterator[Person]:
        with self.transaction():
            yield self.person(person_id)

    def _audit_samples(self, action: Action, person_id: int, new: Sequence[EncodedSample]) -> None:
        self.audit.record(action, person_id, details=(sample.modality for sample in new))
        if confirmed := [sample.modality for sample in new if sample.confirmed_by_operator]:
            self.audit.record(Action.OVERRODE, person_id, details=confirmed)

    def _modalities(self, person_id: int) -> set[Modality]:
        return set(self.sample_counts(person_id)[person_id])


def _require_consent(name: str, consent: Consent | None, modalities: Iterable[Modality]) -> None:
    if consent and (refused := set(modalities) - consent.modalities):
        raise GalleryError(
            f"The consent of {name} does not cover their {' and '.join(sorted(refused))}; "
            "record a new one first."
        )


def _joined(one: Consent | None, other: Consent | None, held: set[Modality]) -> Consent | None:
    """The consent of two merged people who have samples of `held`. A bare expiry yields."""
    if one is None or other is None:
        return one or other
    later = max(one, other, key=lambda c: (c.is_given, c.given_at))
    agreed = one.modalities | other.modalities
    return replace(later, modalities=later.modalities | (agreed & held))
