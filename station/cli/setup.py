"""`station models` and `station doctor`."""

from dataclasses import asdict
from pathlib import Path

import click

from station.cli.common import ERROR, progress_bar, shared_options, show
from station.core.folders import models_folder
from station.errors import ModelError
from station.gallery.location import Location


@click.command()
@shared_options
def models(models: Path | None, as_json: bool, **unused: object) -> None:
    """Download the pretrained models (72 MB) from huggingface.co, or those that are missing."""
    from station.networks.catalogue import MODELS, sha256_of
    from station.networks.download import download

    folder = models or models_folder()
    try:
        with progress_bar() as progress:
            download(folder, progress=progress)
    except ModelError as error:
        raise ModelError(f"{error} The station works on its built-in recognizers.") from error
    for model in MODELS:
        path = folder / model.file
        published = sha256_of(path) == model.sha256
        note = "" if published else "; not the published file, delete it to fetch that"
        data = {"role": model.role, "path": str(path), "published": published}
        show(f"{model.role}: {path} ({model.licence}{note})", data, as_json=as_json)


@click.command()
@shared_options
def doctor(gallery: Location | None, models: Path | None, as_json: bool, **unused: object) -> None:
    """Check the libraries, devices, models and key storage, and say how to mend each."""
    from station.cli.checks import Health, run_checks

    findings = []
    for finding in run_checks(gallery, models or models_folder()):
        findings.append(finding)
        show(
            f"{finding.health:8} {finding.what}: {finding.detail}", asdict(finding), as_json=as_json
        )
    if any(finding.health is Health.BROKEN for finding in findings):
        raise click.exceptions.Exit(ERROR)
