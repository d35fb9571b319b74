"""`station evaluate`: error rates on a corpus, on one folder a person, or on the gallery."""

from contextlib import ExitStack
from pathlib import Path

import click

from station.cli.common import (
    FOLDER,
    METHODS,
    PATH,
    advise_on_models,
    open_desk,
    progress_bar,
    say,
    shared_options,
    show,
)
from station.core.folders import models_folder

PROBLEMS_SHOWN = 5

seed_option = click.option(
    "--seed", type=click.IntRange(0), default=0, metavar="N", help="Seeds all that is drawn."
)


@click.command()
@click.argument("folder", metavar="[CORPUS]", type=PATH, required=False)
@click.option("--out", type=FOLDER, metavar="DIR", help="Write a report, JSON and scores here.")
@click.option(
    "--on",
    type=click.Choice(("probe", "dev")),
    default="probe",
    show_default=True,
    help="Which of the corpus's folders to search for.",
)
@click.option(
    "--noise/--no-noise",
    default=None,
    help="Add the grid of speech and face noise, which is slow.  [default: with alam2014]",
)
@click.option(
    "--fpir",
    type=click.FloatRange(0, 1, min_open=True, max_open=True),
    metavar="SHARE",
    help="The share of strangers who may be named.  [default: 0.01, or the gallery's setting]",
)
@seed_option
@shared_options
def evaluate(
    folder: Path | None,
    out: Path | None,
    on: str,
    noise: bool | None,
    fpir: float | None,
    seed: int,
    gallery: Path | None,
    models: Path | None,
    method: str | None,
    as_json: bool,
) -> None:
    """Measure how well a method recognizes people.

    CORPUS holds enroll/, probe/ and perhaps dev/, or just one folder a person. Without it, the
    gallery is evaluated with some of its takes left out. The gallery is never changed.
    """
    from station.engine.decision import DEFAULT_FPIR
    from station.engine.methods import load_method
    from station.evaluation import evaluation
    from station.evaluation.corpus import open_corpus
    from station.evaluation.papers.alam2014 import ALAM
    from station.evaluation.report import tables
    from station.evaluation.report.as_json import to_json
    from station.evaluation.report.terminal import print_tables

    if folder is None and on != "probe":
        raise click.UsageError(f"--on {on} needs a CORPUS.")
    with ExitStack() as stack:
        progress = stack.enter_context(progress_bar())
        if folder is None:
            own = stack.enter_context(open_desk(gallery, models, method))
            corpus = own.people.as_corpus(seed=seed, progress=progress)
            fpir = fpir or own.settings.fpir
        else:
            corpus = open_corpus(
                folder, on=on, seed=seed, skipped=lambda path, why: say(f"Skipped: {path} {why}.")
            )
        if out is not None:
            # Before the long work, so that a folder which cannot be made costs nothing.
            out.mkdir(parents=True, exist_ok=True)
        advise_on_models(models, method)
        found = evaluation.evaluate(
            load_method(method or METHODS[0], models or models_folder()),
            corpus,
            fpir=fpir or DEFAULT_FPIR,
            noise_grid=method == ALAM if noise is None else noise,
            seed=seed,
            progress=progress,
        )
        if out is not None:
            from station.evaluation.report import write_report

            page = write_report(found, out, progress=progress)
    for take, why in found.problems[:PROBLEMS_SHOWN]:
        say(f"{take}: {why.rstrip('.')}.")
    if len(found.problems) > PROBLEMS_SHOWN:
        say(f"In all, {len(found.problems)} takes could not be used whole; --json lists them.")
    if out is not None:
        say(f"The report is {page}.")
    if as_json:
        show("", to_json(found), as_json=True)
    else:
        print_tables(tables.heading(found), tables.tables(found))
