"""A desk: one gallery, its recognizers, and all that an operator can do with them."""

import os
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Self

from station.app import merging
from station.app.backups import Backups
from station.app.consent import in_absence
from station.app.enrollment import Enrolled, Enrollment
from station.app.events.dispatch import Events
from station.app.guard import Ask, Guard, hash_passphrase
from station.app.history import History
from station.app.importing.plan import Plan, make_plan
from station.app.importing.storing import Imported, Importer
from station.app.inputs import Inputs, PathLike, as_probe
from station.app.link import Link, ServerLink
from station.app.models import Models, Warn
from station.app.people import People, Who
from station.app.preferences import computer_id, desk_name
from station.app.storage import Storage, Where, open_gallery
from station.core.folders import models_folder
from station.core.progress import Progress, silent
from station.engine.batches import probe_all
from station.engine.probe import Probe
from station.engine.result import Result
from station.engine.search import Engine
from station.engine.warm_up import loading
from station.errors import (
    CancelledError,
    GalleryError,
    LockedError,
    MediaError,
    OutOfReachError,
    StationError,
)
from station.gallery.keys import Key
from station.gallery.location import Server
from station.gallery.records import AuditEntry, Consent, Person, Source
from station.gallery.settings import Settings
from station.gallery.store import Gallery
from station.media.prompts import parse_prompt
from station.media.takes import find_takes


class Desk:
    """Get one from `station.open`, and close it, or use it in a `with` block.

    Threads may share a desk, and other programs may use its gallery meanwhile. Every failure that
    a user can mend is a `StationError`, whose message is one sentence.

    Attributes:
        people: Those who are enrolled.
        history: The attempts that were made, their correction, and who came on each day.
        events: What tells other systems of decisions and corrections.
        models: The method in use, and the pretrained models.
        storage: Where the gallery is, its recovery key, and exports.
        link: Whether the gallery's server, if it has one, is within reach.
        backups: Its daily backups.
        guard: What asks for the operator's passphrase, if one is set.
    """

    def __init__(
        self,
        gallery: Gallery,
        *,
        models: PathLike | None = None,
        method: str = "standard",
        warn: Warn = warnings.warn,
        ask: Ask | None = None,
    ) -> None:
        self._gallery, self._warn = gallery, warn
        gallery.audit.desk_name = desk_name
        is_shared = isinstance(gallery.location, Server)
        self.link = ServerLink(gallery, warn) if is_shared else Link(gallery)
        self.guard = Guard(lambda: self.link.settings.passphrase_hash, ask)
        self.people = People(gallery, self.guard)
        self.events = Events(gallery, self.guard, warn)
        self.history = History(gallery, self.link, self.events, self.guard)
        self.models = Models(self.link, Path(models or models_folder()), method, warn)
        self.storage = Storage(gallery, self.link, self.guard)
        self.backups = Backups(gallery, self.link, warn)
        self.link.start(self.history.store)

    @classmethod
    def temporary(
        cls,
        *,
        models: Path,
        method: str,
        warn: Warn,
        passphrase_hash: str = "",
    ) -> Self:
        """A desk whose gallery is only in memory.

        `passphrase_hash` is that of the real gallery, whose operator also guards this one.
        """
        gallery = Gallery.temporary()
        gallery.configure(passphrase_hash=passphrase_hash)
        return cls(gallery, models=models, method=method, warn=warn)

    def close(self) -> None:
        """Stop sending events, and release the gallery."""
        self.link.close()
        self.events.close()
        self._gallery.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def settings(self) -> Settings:
        """The operator's rules. They are kept in the gallery, so every program obeys them."""
        return self.link.read_settings()

    def configure(self, **changes: object) -> None:
        """Change settings by name, as in `configure(fpir=0.001)`. A bad value changes nothing."""
        self.guard.require()
        if "passphrase_hash" in changes:
            raise GalleryError("The passphrase is not changed as a setting; set it by itself.")
        if folder := changes.get("backup_folder"):
            changes["backup_folder"] = os.path.abspath(str(folder))  # noqa: PTH100 (keeps links)
            if self.storage.server:
                changes["backup_computer"] = computer_id()
        if "history_days" in changes:
            self.history.require_harmless(changes["history_days"])
        self._gallery.configure(**changes)
        self.link.refresh_settings()

    def set_passphrase(self, passphrase: str | None, *, recovery_key: str | None = None) -> None:
        """Set, change or, with None, remove the operator's passphrase.

        Args:
            passphrase: The new one.
            recovery_key: Serves in place of a present passphrase that has been forgotten.
        """
        if recovery_key is None:
            self.guard.require()
        elif Key.parse(recovery_key).spelled != self._gallery.recovery_key():
            raise LockedError("That recovery key is another gallery's.")
        stored = "" if passphrase is None else hash_passphrase(passphrase)
        self._gallery.configure(passphrase_hash=stored)
        self.link.refresh_settings()
        self.guard.unlock(passphrase or "")

    def audit(self, limit: int = 1000) -> list[AuditEntry]:
        """What operators did, newest first. A negative limit gives all."""
        return self._gallery.audit.recent(limit)

    def enroll(
        self,
        name: str,
        inputs: Inputs = (),
        *,
        irises: Inputs = (),
        reference: str = "",
        consent: Consent | bool = False,
        new: bool = False,
        confirm: bool = False,
        progress: Progress = silent,
    ) -> Enrolled:
        """Enroll one person. If any input is of no use, nothing is stored.

        Args:
            name: What to call them. If it stands for someone with no samples yet, they get these.
            inputs: Photos, recordings and videos: paths, pictures, or `(samples, rate)`.
            irises: Iris images. Files with `.iris.` in their names may also be among `inputs`.
            reference: Their badge or staff number, which nobody else may have.
            consent: What they agreed to, from `give_consent`; or whether you hold their consent
                elsewhere, and they then get the gallery's retention.
            new: Allow a name that someone else has.
            confirm: You vouch for the samples that the station cannot confirm as one person's.
            progress: Called with (stage, done, total). It cancels by raising `CancelledError`.

        Raises:
            NameTakenError: Someone has this name, and `new` is not set.
            UnconfirmedError: A sample is in doubt, and `confirm` is not set.
        """
        enrollment, given = self.enrollment(progress), self._consent(consent)
        if not new and (listed := enrollment.listed(name, reference)):
            return self.add(
                listed,
                inputs,
                irises=irises,
                reference=reference,
                consent=consent,
                confirm=confirm,
                progress=progress,
            )
        if not new:
            enrollment.require_free(name)
        review = enrollment.review_inputs(
            inputs, irises, person=None, consent=given, confirm=confirm, progress=progress
        )
        return enrollment.save_new(name, review, given, reference=reference, new=new)

    def add(
        self,
        who: Who,
        inputs: Inputs = (),
        *,
        irises: Inputs = (),
        reference: str = "",
        consent: Consent | bool = False,
        confirm: bool = False,
        progress: Progress = silent,
    ) -> Enrolled:
        """Add samples to someone who is enrolled. A take that they have is not added again.

        The arguments are as for `enroll`. With `consent` their retention starts again, and
        without it only the modalities that they agreed to are taken.
        """
        enrollment, person = self.enrollment(progress), self.people.find(who)
        given = self._consent(consent) if consent else None
        review = enrollment.review_inputs(
            inputs, irises, person=person, consent=given, confirm=confirm, progress=progress
        )
        return enrollment.save_addition(review, given, reference=reference)

    def plan_import(
        self,
        source: PathLike,
        *,
        photos: PathLike | None = None,
        consent: bool = False,
        bring_back_removed: bool = False,
    ) -> Plan:
        """Work out who is in a list or a folder, for `import_people`. Nothing is stored.

        Args:
            source: A CSV or xlsx list; or a folder that holds a folder for each person, photos
                named after people, or a list with its photos.
            photos: For a list, the folder of its photos, recordings and videos.
            consent: Whether you hold everyone's consent.
            bring_back_removed: Also take people and samples that were erased here.
        """
        return make_plan(
            self._gallery,
            Path(source),
            Path(photos) if photos else None,
            consent=consent,
            bring_back_removed=bring_back_removed,
        )

    def import_people(
        self, plan: Plan, *, dry_run: bool = False, progress: Progress = silent
    ) -> Iterator[Imported]:
        """Carry out a plan as you iterate, with a report for each person.

        What cannot be used or confirmed is reported and passed over. A second run changes nothing.

        Args:
            plan: From `plan_import`.
            dry_run: Check every file and report what would happen, but store nothing.
            progress: As for `enroll`.
        """
        return Importer(self.engine(progress), plan, dry_run=dry_run).run(progress)

    def identify(self, inputs: Inputs = (), *, irises: Inputs = (), prompt: str = "") -> Result:
        """Say who is in the inputs, which are one probe, and add the attempt to the history.

        Args:
            inputs: As for `enroll`.
            irises: As for `enroll`.
            prompt: The digits that the person was asked to say, if any.
        """
        return self.search(self._probe(inputs, irises, prompt), Source.COMMAND)

    def verify(
        self, who: Who, inputs: Inputs = (), *, irises: Inputs = (), prompt: str = ""
    ) -> Result:
        """As `identify`, but compare the probe with this one person."""
        if self.link.answers():
            person = self.people.find(who)
        else:
            person = self.people.find_among(self.models.engine().watchlist().people, who)
        return self.search(self._probe(inputs, irises, prompt), Source.COMMAND, claimed=person)

    def identify_each(self, folder: PathLike, *, progress: Progress = silent) -> Iterator[Result]:
        """A result for every take below `folder`, in order of name. None goes into the history."""
        engine = self.engine(progress)
        if not (takes := find_takes(Path(folder))):
            raise MediaError(f"{folder} has no photos, recordings or videos in it.")
        with closing(probe_all(engine.method, takes)) as probes:
            for done, probe in enumerate(probes, 1):
                progress("Identifying", done, len(takes))
                yield engine.identify(probe)

    def search(self, probe: Probe, source: Source, *, claimed: Person | None = None) -> Result:
        """Decide on a probe that has been made already, and record the attempt."""
        engine = self.engine()
        result = engine.verify(claimed, probe) if claimed else engine.identify(probe)
        return self.record(result, source)

    def record(self, result: Result, source: Source) -> Result:
        """The result with its `attempt_id`, which is None if the attempt is kept for later.

        A full disk costs a warning, and not the result.
        """
        try:
            return replace(result, attempt_id=self.history.record(result, source))
        except GalleryError as error:
            self._warn(f"The attempt was not added to the history. {error}")
            return result

    def compare(self, one: Who, other: Who) -> merging.Likeness:
        """Whether two entries are one person, by their stored samples."""
        return merging.compare_people(self.engine(), self.people.find(one), self.people.find(other))

    def lookalikes(self, who: Who) -> list[Person]:
        """Other entries that may be this person, the likeliest first."""
        return merging.most_alike(self.engine(), self.people.find(who))

    def merge(self, keep: Who, other: Who, *, confirm: bool = False) -> Person:
        """Give one entry the other's samples, notes and history. It cannot be undone.

        Raises:
            UnconfirmedError: Their samples do not show one person, and `confirm` is not set.
        """
        kept = self.people.find(keep)
        self.guard.require()
        merging.merge(self.engine(), kept, self.people.find(other), confirm=confirm)
        return self.people.find(kept)

    def enrollment(self, progress: Progress = silent) -> Enrollment:
        """The steps of `enroll` and `add`, for a caller that shows each."""
        return Enrollment(self.engine(progress))

    def engine(self, progress: Progress = silent) -> Engine:
        """The search engine, once it has templates of everyone, whoever enrolled them."""
        engine = self.models.engine(progress)
        if self.link.answers():
            with suppress(OutOfReachError):  # Those in memory serve meanwhile.
                engine.build_templates(progress=progress)
        return engine

    def _consent(self, consent: Consent | bool) -> Consent:
        if isinstance(consent, Consent):
            return consent
        return in_absence(self.settings, held_by_operator=consent)

    def _probe(self, inputs: Inputs, irises: Inputs, prompt: str) -> Probe:
        digits = parse_prompt(prompt) if prompt else ""
        take = as_probe(inputs, irises)
        method = self.engine().method
        if digits and method.digits is None:
            self._warn("The digits were not checked: `station models` fetches the digit model.")
        with loading(method, voice=take.audio is not None):
            return method.probe(replace(take, prompt=digits or take.prompt))


def open(
    gallery: Where = None,
    *,
    models: PathLike | None = None,
    method: str = "standard",
    create: bool = True,
    warn: Warn = warnings.warn,
    ask: Ask | None = None,
) -> Desk:
    """Open a desk on a gallery.

    Args:
        gallery: Its folder, or its address on a server: `postgresql://USER@HOST/DATABASE`. By
            default it is the one that the window uses.
        models: The folder of the pretrained models. By default it is `STATION_MODELS`, or where
            `station models` puts them. If they are not there, the built-in recognizers serve.
        method: `standard`, `alam2014` or `agrawal2007`.
        create: Create the gallery if there is none. Otherwise a named place must hold one.
        warn: Is told of faults that the work went on in spite of, such as a full disk.
        ask: Returns the operator's passphrase when one is needed, as `getpass.getpass` does.
    """
    opened = open_gallery(gallery, create=create)
    with ExitStack() as undo:
        undo.callback(opened.close)
        desk = Desk(opened, models=models, method=method, warn=warn, ask=ask)
        undo.pop_all()
    if desk.storage.server:  # It may be out of reach by the time that the first visitor comes.
        with suppress(StationError):  # The first search will meet the same fault, and report it.
            desk.models.engine(_unless_building)
    return desk


def _unless_building(stage: str, done: int, total: int) -> None:
    """Templates may take hours to build, and the caller may not want to search at all."""
    raise CancelledError("Not now.")
