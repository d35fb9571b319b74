"""Writing people, attempts or a summary to a CSV file, which is an export like any other."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from station.app.guard import Guard
from station.app.inputs import PathLike
from station.core.csv_writer import Value, write_csv
from station.errors import GalleryError
from station.gallery.files import replacing
from station.gallery.records import Action
from station.gallery.store import Gallery


def export_csv(
    gallery: Gallery, guard: Guard, file: PathLike, rows: Iterable[Iterable[Value]], what: str
) -> None:
    """Ask for the passphrase, write `rows` whole or not at all, and audit an export of `what`."""
    guard.require()
    with replacing(Path(file), spare=gallery.database.path) as draft:
        write_csv(draft, rows)
    with suppress(GalleryError):  # A gallery that cannot be written must still be saved.
        gallery.audit.record(Action.EXPORTED, details=[what])
