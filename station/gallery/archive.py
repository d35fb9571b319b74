"""Export a gallery to one passphrase-protected file, and merge such a file into a gallery."""

from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

from station.core.iterables import batched
from station.core.progress import Progress, silent
from station.gallery import (
    attempts,
    changes,
    counters,
    dossier,
    stored_settings,
    tables,
    tombstones,
)
from station.gallery.export_file import ExportReader, ExportWriter
from station.gallery.files import replacing
from station.gallery.records import Action, Restored
from station.gallery.settings import NOT_EXPORTED, is_valid
from station.gallery.store import Gallery
from station.gallery.turns import in_turns


def export(
    gallery: Gallery,
    path: Path,
    passphrase: str,
    *,
    overwrite: bool = False,
    progress: Progress = silent,
) -> int:
    """Write everything but the templates to one file, and return the number of people.

    Args:
        gallery: It may stay in use meanwhile.
        path: The file, which appears whole or not at all.
        passphrase: What will open the file.
        overwrite: Whether a file at `path` may be replaced.
        progress: Told how far the work has come. It may raise, to cancel.
    """
    database = gallery.database
    with (
        replacing(path, overwrite=overwrite, spare=database.path) as draft,
        closing(ExportWriter(draft, passphrase, title=f"The export {path}")) as file,
    ):
        file.start()
        _write_people(gallery, file, progress)
        for part in attempts.of_nobody(database):
            file.add_attempts(None, part)
        file.add_audit(gallery.audit.encoded())
        return file.finish(
            tombstones.every(database),
            _exported(stored_settings.read(database)),
            counters.last(database, tables.people),
        )


def restore(
    gallery: Gallery | Callable[[], Gallery],
    path: Path,
    passphrase: str,
    *,
    bring_back_removed: bool = False,
    progress: Progress = silent,
) -> Restored:
    """Add to a gallery what an export has and it lacks. Nobody is ever removed.

    The whole file is checked before anything changes. If the work is stopped after that, each
    person is whole or absent, and restoring again finishes it.

    Args:
        gallery: The gallery, or a function that opens it. That is called only once the file has
            been checked, and the caller closes what it returns.
        path: The export, of any released format.
        passphrase: The one that it was written with.
        bring_back_removed: Whether to restore people and samples that were erased here.
        progress: Told how far the work has come. It may raise, to cancel.
    """
    with closing(ExportReader.open(path, passphrase)) as file:
        uuids = file.uuids()
        for done, person_id in enumerate(uuids):
            progress("Checking the export", done, len(uuids))
            file.check_person(person_id)
        unnamed = file.attempts(None)

        target = gallery if isinstance(gallery, Gallery) else gallery()
        database = target.database
        with target.transaction():
            settings_not_taken = _take_settings(target, _exported(file.settings()))
            is_new = not counters.last(database, tables.people)
            ids = changes.reserve_ids(database, uuids, file.last_id())
        outcomes, renumbered, samples_not_taken = Counter[str](), {}, 0
        ids_there, references_not_taken = {here: there for there, here in ids.items()}, []

        def exported(here: int) -> dossier.Dossier | None:
            return file.person(ids_there[here]) if here in ids_there else None

        def restore_person(there: int) -> None:
            nonlocal samples_not_taken
            whole = file.person(there)
            reduced = dossier.without_taken_reference(database, ids[there], whole, exported)
            outcome, left_out = dossier.merge(
                database, ids[there], reduced or whole, bring_back_removed=bring_back_removed
            )
            outcomes[outcome] += 1
            samples_not_taken += left_out
            if outcome != "skipped" and reduced:
                references_not_taken.append(ids[there])
            if outcome != "skipped" and ids[there] != there:
                renumbered[there] = ids[there]

        def report(_: int = 0) -> None:
            progress("Restoring", outcomes.total(), len(ids))

        in_turns(target, ids, restore_person, report)
        parts = batched(unnamed, attempts.AT_ONCE)
        in_turns(target, parts, lambda part: attempts.merge(database, None, part), report)
        # A new gallery takes over even the IDs of those who were erased.
        id_here = int if is_new else ids.get
        in_turns(target, file.audit(), lambda entry: target.audit.merge(entry, id_here), report)
        # Last, since a merged or brought-back person's own samples may be among them.
        marks = batched(file.tombstones(), attempts.AT_ONCE)
        in_turns(target, marks, lambda part: tombstones.add(database, part), report)
    target.audit.record(Action.RESTORED)
    report()
    counts = (outcomes[outcome] for outcome in ("added", "updated", "unchanged", "skipped"))
    added, updated, unchanged, skipped = counts
    return Restored(
        added,
        updated,
        unchanged,
        skipped,
        renumbered,
        settings_not_taken,
        samples_not_taken,
        tuple(references_not_taken),
    )


def _write_people(gallery: Gallery, file: ExportWriter, progress: Progress) -> None:
    """The gallery stays in use meanwhile, so whoever changes is written again."""
    revision, pending = gallery.changes(0)
    while pending:
        for done, person_id in enumerate(sorted(pending)):
            progress("Exporting", done, len(pending))
            file.remove_person(person_id)
            if found := dossier.read(gallery.database, person_id):
                file.add_person(found)
        progress("Exporting", len(pending), len(pending))
        revision, pending = gallery.changes(revision)


def _exported(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if name not in NOT_EXPORTED}


def _take_settings(gallery: Gallery, offered: Mapping[str, Any]) -> tuple[str, ...]:
    """Take the valid settings that are unset here, and return the names of those that differ."""
    database = gallery.database
    valid = {name: value for name, value in offered.items() if is_valid(name, value)}
    # A desk in use keeps its own settings, even those that it left at their defaults.
    if not database.rows(tables.people.select().limit(1)):
        stored_settings.write(database, valid | stored_settings.read(database))
    elif valid.get("history_days") == 0 and "history_days" not in stored_settings.read(database):
        # But a default that nobody chose must not erase a history that was kept whole.
        stored_settings.write(database, {"history_days": 0})
    own = gallery.settings()
    taken = {name for name, value in valid.items() if getattr(own, name) == value}
    return tuple(sorted(offered.keys() - taken))
