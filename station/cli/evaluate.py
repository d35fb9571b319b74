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

PROBLEMS_SHOWN = 5

seed_option = click.option(
    "--seed", type=click.IntRange(0), default=0, metavar="N", help="Seeds all that is drawn."
)
figures_option = click.option(
    "--figures",
    type=FOLDER,
    metavar="DIR",
    help="Write each chart here as SVG, PDF and PNG, and its numbers as CSV.",
)


@click.command()
@click.argument("folder", metavar="[CORPUS]", type=PATH, required=False)
@click.option(
    "--compare",
    type=click.Choice(METHODS),
    multiple=True,
    help="Set this method beside the first, on the same takes. It may be repeated.",
)
@click.option("--out", type=FOLDER, metavar="DIR", help="Write a report, JSON and scores here.")
@figures_option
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
    help="Add the grid of speech and face noise, which is slow.  [default: with alam2014 alone]",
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
    compare: tuple[str, ...],
    out: Path | None,
    figures: Path | None,
    on: str,
    noise: bool | None,
    fpir: float | None,
    seed: int,
    gallery: Path | None,
    models: Path | None,
    method: str | None,
    as_json: bool,
) -> None:
    """Measure how well a method recognizes people, or set methods side by side.

    CORPUS holds enroll/, probe/ and perhaps dev/, or just one folder a person. Without it, the
    gallery is evaluated with some of its takes left out. The gallery is never changed.
    """
    from station.engine.decision import DEFAULT_FPIR
    from station.evaluation import study
    from station.evaluation.corpus import open_corpus
    from station.evaluation.papers.alam2014 import ALAM
    from station.evaluation.report.terminal import print_report

    if folder is None and on != "probe":
        raise click.UsageError(f"--on {on} needs a CORPUS.")
    methods = list(dict.fromkeys([method or METHODS[0], *compare]))
    if compare and len(methods) == 1:
        raise click.UsageError(f"--compare needs another method than {methods[0]}.")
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
        # Before the long work, so that a folder which cannot be made costs nothing.
        for destination in filter(None, (out, figures)):
            destination.mkdir(parents=True, exist_ok=True)
        for name in methods:
            advise_on_models(models, name)
        found = study.evaluate(
            corpus,
            *methods,
            models=models,
            fpir=fpir or DEFAULT_FPIR,
            noise_grid=methods == [ALAM] if noise is None else noise,
            seed=seed,
            progress=progress,
        )
        if out is not None:
            page = found.save(out, progress=progress)
        if figures is not None:
            found.save_figures(figures, progress=progress)
    for take, why in (problems := found.problems)[:PROBLEMS_SHOWN]:
        say(f"{take}: {why.rstrip('.')}.")
    if len(problems) > PROBLEMS_SHOWN:
        say(f"In all, {len(problems)} takes could not be used whole; --json lists them.")
    if out is not None:
        say(f"The report is {page}.")
    if figures is not None:
        say(f"The figures are in {figures}.")
    if as_json:
        show("", found.to_dict(), as_json=True)
    else:
        print_report(found.report)
