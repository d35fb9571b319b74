"""Carrying out a plan, or rehearsing it: the same checks, with nothing stored."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from typing import Any, NamedTuple

from station.app.consent import as_held, in_absence
from station.app.enrollment import Enrollment, require_current
from station.app.importing.plan import Entry, Plan
from station.core import wording
from station.core.biometrics import Array
from station.core.parallel import in_parallel
from station.core.progress import Progress
from station.core.reasons import Code, Reason
from station.engine.acquisition import acquire
from station.engine.addition import find_lookalike
from station.engine.enrollment import check_enrollment
from station.engine.probe import Presentation
from station.engine.review import Review, origin, without
from station.engine.search import Engine
from station.errors import EnrollmentError
from station.gallery.names import Details
from station.gallery.records import Person

_BATCH = 200
"""Rows in one transaction. A commit for each would be slow, but others wait meanwhile."""

_GROUP = 32
"""The most people whose samples go into one transaction. The search is prepared again only once for
each group, which then costs less than the group's own searches."""
_SHARE_OF_GALLERY = 0.25
"""Nor is a group larger than this. In a small gallery, each person is thus stored at once."""


class _Checked(NamedTuple):
    takes: list[Presentation]
    review: Review
    """Of the takes as those of someone new."""
    templates: dict[str, Array]


class ImportOutcome(StrEnum):
    ADDED = auto()
    CHANGED = auto()
    UNCHANGED = auto()
    SKIPPED = auto()


@dataclass(frozen=True)
class Imported:
    """What came of one row or folder, or in a dry run what would."""

    name: str
    reference: str
    outcome: ImportOutcome
    person: Person | None = None
    """None if they were skipped, or are new in a dry run."""
    changes: tuple[str, ...] = ()
    """What was edited of someone who was there: name, reference, notes, active or consent."""
    before: Person | None = None
    """Such a person as they were."""
    added: int = 0
    """How many samples were new."""
    lookalike: Person | None = None
    """Someone else who is enrolled, and whom this person's first samples match."""
    left_out: tuple[tuple[str, Reason], ...] = ()
    """The name of each take that was left out, whole or in part, and the reason."""
    fault: str = ""
    """Why the row was skipped, or why none of its takes was stored."""
    place: str = ""
    """The line of the list, or the name of the folder, that has the `fault`."""

    @property
    def skipped(self) -> tuple[str, ...]:
        """A line for each take that was left out, and one for any fault."""
        lines = [f"{name}: {wording.clause(why)}" for name, why in self.left_out]
        return (*lines, *([f"{self.place}: {self.fault}"] if self.fault else []))

    def to_dict(self) -> dict[str, Any]:
        """As `station import --json` prints it."""
        return {
            "subject": self.name,
            "subject_id": self.person.id if self.person else None,
            "reference": self.reference or None,
            "added": self.added,
            "lookalike_id": self.lookalike.id if self.lookalike else None,
            "outcome": self.outcome,
            "changes": list(self.changes),
        }


class _Job(NamedTuple):
    """An entry on its way into the gallery."""

    entry: Entry
    report: Imported
    checked: _Checked | None = None
    """None if there are no takes to store, or no longer."""
    first: Review | None = None
    """The review, if its samples have become someone's first."""


class Importer:
    """Carries out one plan. With `dry_run` it reads and checks every file, and stores nothing."""

    def __init__(self, engine: Engine, plan: Plan, *, dry_run: bool) -> None:
        self._engine, self._gallery, self._enrollment = engine, engine.gallery, Enrollment(engine)
        self._plan, self._is_dry = plan, dry_run
        self._revision = plan.revision  # While nobody else writes, no row needs a second look.
        self._consent = in_absence(self._gallery.settings(), held_by_operator=plan.consent)
        self._group_size = 1

    def run(self, progress: Progress) -> Iterator[Imported]:
        """One report for each entry, in order. Each person is stored before they are yielded."""
        entries, stage = self._plan.entries, "Checking" if self._is_dry else "Importing"
        with_files = [entry for entry in entries if entry.takes and not entry.row.fault]
        # A whole group ahead, so that the other cores have work while one is stored.
        with closing(in_parallel(self._check, with_files, ahead=_GROUP)) as checked:
            for start in range(0, len(entries), _BATCH):
                batch = entries[start : start + _BATCH]
                progress(stage, start, len(entries))
                with self._gallery.transaction(write=not self._is_dry):
                    reports = self._list(batch)
                group: deque[_Job] = deque()
                for done, (entry, report) in enumerate(zip(batch, reports, strict=True), start):
                    job = _Job(entry, report)
                    if entry.takes and not entry.row.fault:
                        progress(stage, done, len(entries))
                        found = next(checked)
                        if report.outcome is not ImportOutcome.SKIPPED:
                            job = _Job(entry, report, self._without_erased(found))
                    group.append(job)
                    if not group[0].checked or len(group) >= self._group_size:
                        yield from self._store(group)
                yield from self._store(group)
        progress(stage, len(entries), len(entries))

    def _check(self, entry: Entry) -> _Checked:
        """All that can be done on any core. It never asks the gallery, which may be busy."""
        method = self._engine.method
        return self._reviewed([acquire(method, take, enrolling=True) for take in entry.takes])

    def _reviewed(self, takes: list[Presentation]) -> _Checked:
        review = check_enrollment(self._engine.method, takes)
        return _Checked(takes, review, self._engine.templates(review))

    def _without_erased(self, checked: _Checked) -> _Checked:
        if self._plan.bring_back_removed:
            return checked
        takes = list(checked.takes)
        for index, take in enumerate(checked.takes):
            for modality in take.samples:
                if self._gallery.was_erased(origin(take, modality)):
                    why = Reason.of(Code.ERASED, modality=modality)
                    takes[index] = without(takes[index], modality, why)
        return checked if takes == checked.takes else self._reviewed(takes)

    def _list(self, batch: Sequence[Entry]) -> list[Imported]:
        """Store the rows' details. Someone who comes only from files waits for a usable sample."""
        gallery = self._gallery
        is_current = gallery.revision() == self._revision
        reports, new = [], []
        for place, entry in enumerate(batch):
            report = Imported(entry.row.name, entry.row.reference, ImportOutcome.ADDED)
            if fault := entry.row.fault or (not is_current and self._changed_since(entry)):
                report = _with_fault(replace(report, outcome=ImportOutcome.SKIPPED), entry, fault)
            elif entry.person is not None:
                report = self._edit(entry.person, dict(entry.edits))
            elif entry.row.line and not self._is_dry:
                new.append((place, entry.row))
            reports.append(report)
        details = [Details(row.name, row.reference, row.notes) for _, row in new]
        added = gallery.add_people(details, self._consent) if new else []
        for (place, row), person in zip(new, added, strict=True):
            if row.active is False:
                gallery.update(person.id, active=False)
            reports[place] = replace(
                reports[place], person=replace(person, active=row.active is not False)
            )
        if is_current:
            self._revision = gallery.revision()
        return reports

    def _changed_since(self, entry: Entry) -> str:
        """Why the entry no longer holds, if another program has been at work since the plan."""
        row, person, gallery = entry.row, entry.person, self._gallery
        if person is not None:
            is_stale = person not in gallery.meant_by(f"#{person.id}")
            is_stale |= "reference" in entry.edits and bool(gallery.with_reference(row.reference))
        elif row.line and row.reference:
            is_stale = bool(gallery.with_reference(row.reference))
        else:
            is_stale = bool(row.line) and any(not p.reference for p in gallery.named(row.name))
        return "the gallery has changed meanwhile; import again" if is_stale else ""

    def _edit(self, person: Person, edits: dict[str, Any]) -> Imported:
        gallery, changes = self._gallery, tuple(edits)
        if edits and not self._is_dry:
            gallery.update(person.id, **edits)
        before, person = person, replace(person, **edits)
        if self._plan.consent and not ((own := gallery.consent(person.id)) and own.is_given):
            changes += ("consent",)
            if not self._is_dry:
                gallery.renew(person.id, as_held(own, person.expires_at))
        outcome = ImportOutcome.CHANGED if changes else ImportOutcome.UNCHANGED
        return Imported(person.name, person.reference, outcome, person, changes, before)

    def _store(self, group: deque[_Job]) -> Iterator[Imported]:
        """Empty the group, in order. No search may run inside a transaction, so each waits."""
        while group:
            stored: list[_Job] = []
            if any(job.checked for job in group):
                with self._gallery.transaction(write=not self._is_dry):
                    while group and not (job := self._store_first(group.popleft())).checked:
                        stored.append(job)
                yield from self._with_lookalikes(stored)
            else:
                job = group.popleft()
                yield job.report
            if job.checked:
                yield self._add(job.entry, job.report, job.checked.takes)

    def _store_first(self, job: _Job) -> _Job:
        """Find whose the takes are, and store them if they are that person's first.

        The job keeps its `checked` if they are yet to be compared with that person's record.
        """
        entry, report, checked, _ = job
        if checked is None:
            return job
        gallery, review, is_listed = self._gallery, checked.review, bool(entry.row.line)
        owners = [set(gallery.owner_of_take(origin(t, m))) for t in review.kept for m in t.samples]
        if report.person is None and not is_listed:
            named = self._named(entry)
            known = [p for p in named if any(p.id in own for own in owners)] or named
            if len(known) > 1:
                ids = ", ".join(str(person.id) for person in known)
                why = f"several people have this name (IDs {ids})"
                return _Job(entry, _left_out(report, entry, review, why))
            report = self._edit(known[0], {}) if known else report
        person = report.person
        of_all = set.intersection(*owners) if owners else set()
        if of_all and (person is None or (is_listed and person.id not in of_all)):
            other = gallery.person(min(of_all))
            why = f"these very files are enrolled as {other.name}"
            if is_listed:
                return _Job(entry, _left_out(report, entry, review, why))
            same = Imported(other.name, other.reference, ImportOutcome.UNCHANGED, other)
            return _Job(entry, _with_fault(same, entry, why))
        if person is not None and not self._enrollment.is_as_new(person, checked.takes):
            return _Job(entry, report, checked)
        report = self._save(entry, report, replace(review, person=person), checked.templates)
        return _Job(entry, report, first=review if report.added else None)

    def _with_lookalikes(self, jobs: Sequence[_Job]) -> list[Imported]:
        """The reports, each with its lookalike among those who had samples before it."""
        if not any(job.first for job in jobs):
            return [job.report for job in jobs]
        self._engine.build_templates()
        enrolled = len(self._engine.watchlist().people)
        self._group_size = min(int(_SHARE_OF_GALLERY * enrolled), _GROUP)

        def search(place: int) -> Imported:
            _, report, _, review = jobs[place]
            if review is None:
                return report
            later = {j.report.person.id for j in jobs[place:] if j.first and j.report.person}
            return replace(report, lookalike=find_lookalike(self._engine, review, but=later))

        return list(in_parallel(search, range(len(jobs))))

    def _add(self, entry: Entry, report: Imported, takes: list[Presentation]) -> Imported:
        """Give the takes to someone whose record they must be compared with."""
        return self._save(entry, report, self._enrollment.review(takes, person=report.person))

    def _named(self, entry: Entry) -> list[Person]:
        """Those whose name or reference a file or folder has."""
        row, gallery = entry.row, self._gallery
        holders = gallery.with_reference(row.reference or row.name)
        named = [p for p in gallery.named(row.name) if not (row.reference and p.reference)]
        return list(dict.fromkeys([*holders, *named]))

    def _save(
        self,
        entry: Entry,
        report: Imported,
        review: Review,
        templates: dict[str, Array] | None = None,
    ) -> Imported:
        if not review.kept:
            why = "" if entry.row.line else "there is nothing to enroll"
            return _left_out(report, entry, review, why)
        try:
            person, added = self._write(entry, review, templates)
        except EnrollmentError as error:
            return _left_out(report, entry, review, error)
        is_changed = added and report.outcome is ImportOutcome.UNCHANGED
        return replace(
            report,
            reference=report.reference or entry.row.reference,
            outcome=ImportOutcome.CHANGED if is_changed else report.outcome,
            person=person,
            added=added,
            lookalike=review.lookalike,
            left_out=review.skipped,
        )

    def _write(
        self, entry: Entry, review: Review, templates: dict[str, Array] | None
    ) -> tuple[Person | None, int]:
        """The person, and how many samples are new."""
        person, row = review.person, entry.row
        if self._is_dry:
            if person is not None:
                require_current(person)
            own = (self._gallery.owner_of_take(sample.take) for sample in review.new_samples())
            return person, sum(person is None or person.id not in ids for ids in own)
        if person is not None:
            enrolled = self._enrollment.save_addition(review, templates=templates)
        else:
            enrolled = self._enrollment.save_new(
                row.name,
                review,
                self._consent,
                reference=row.reference,
                new=True,
                templates=templates,
            )
        return enrolled.person, enrolled.added


def _left_out(report: Imported, entry: Entry, review: Review, why: object) -> Imported:
    """The report of an entry none of whose takes is stored."""
    report = replace(report, left_out=review.skipped)
    if not entry.row.line and not report.changes:
        report = replace(report, outcome=ImportOutcome.SKIPPED, person=None)
    return _with_fault(report, entry, why)


def _with_fault(report: Imported, entry: Entry, why: object) -> Imported:
    return replace(report, fault=str(why), place=entry.row.label)
