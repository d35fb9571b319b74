"""`station calibrate`."""

from pathlib import Path

import click

from station.cli.common import (
    FOLDER,
    METHODS,
    operator_passphrase,
    progress_bar,
    shared_options,
    show,
)
from station.gallery.location import Location


@click.command()
@click.argument("corpus", type=FOLDER)
@shared_options
def calibrate(
    corpus: Path, gallery: Location | None, models: Path | None, method: str | None, as_json: bool
) -> None:
    """Fit new thresholds on CORPUS, for your own face.onnx or voice.onnx, or for your site.

    CORPUS holds enroll/ and perhaps dev/, each with a folder a person. Its probe/ is never read.
    The result is stored in the models folder, and serves everyone who uses that folder.
    """
    from station.app import calibration

    if method not in (None, METHODS[0]):
        raise click.UsageError(f"Only the {METHODS[0]} method can be calibrated.")
    with progress_bar() as progress:
        done = calibration.calibrate(
            corpus, models=models, gallery=gallery, ask=operator_passphrase, progress=progress
        )
    fitted = ", ".join(f"{modality} on {count} people" for modality, count in done.people.items())
    show(
        f"Calibrated {fitted}. Restart any station that is running.\n"
        f"To undo this, delete {done.path}.",
        {"path": str(done.path), "people": done.people},
        as_json=as_json,
    )
