"""`station fuse`: the fusion rules on other systems' scores."""

from pathlib import Path

import click

from station.cli.common import PATH, progress_bar, say, shared_options, show
from station.cli.evaluate import figures_option, seed_option


@click.command()
@click.argument("files", metavar="SCORES...", type=PATH, nargs=-1)
@click.option(
    "--distance",
    "distances",
    type=PATH,
    multiple=True,
    metavar="FILE",
    help="A file in which lower is better. Without this, its genuine scores tell.",
)
@click.option(
    "--failed",
    type=float,
    multiple=True,
    metavar="NUMBER",
    help="What marks a failed comparison.  [default: -1, where no other score is negative]",
)
@figures_option
@seed_option
@shared_options
def fuse(
    files: tuple[Path, ...],
    distances: tuple[Path, ...],
    failed: tuple[float, ...],
    figures: Path | None,
    seed: int,
    as_json: bool,
    **unused: object,
) -> None:
    """Compare the fusion rules on other systems' scores.

    Each file holds one system's scores: a matrix with labels, lines of probe, person and score
    (pyeer), or one of bob's four-column, five-column or CSV files. Name pyeer's file of true pairs
    among them. Files are matched by their labels, in any order.
    """
    from station.evaluation.report.as_json import benchmark_json
    from station.evaluation.report.benchmark import benchmark_report
    from station.evaluation.report.terminal import print_report
    from station.evaluation.scores.benchmark import benchmark
    from station.evaluation.scores.files import read_scores, system_names

    if not (names := system_names([*files, *distances])):
        raise click.UsageError("Name at least one file of scores.")
    with progress_bar() as progress:
        found = benchmark(
            read_scores(list(names), progress=progress),
            distances=[names[path] for path in distances],
            failure_marks=failed,
            seed=seed,
            progress=progress,
        )
        report = benchmark_report(found)
        if figures is not None:
            report.save_figures(figures, progress=progress)
    if figures is not None:
        say(f"The figures are in {figures}.")
    if as_json:
        show("", benchmark_json(found), as_json=True)
    else:
        print_report(report)
