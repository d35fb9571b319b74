"""`station fuse`: the fusion rules on other systems' score matrices."""

from dataclasses import replace
from pathlib import Path

import click

from station.cli.common import PATH, progress_bar, shared_options, show
from station.cli.evaluate import seed_option


@click.command()
@click.argument("files", metavar="SCORES.csv...", type=PATH, nargs=-1)
@click.option(
    "--distance",
    "distances",
    type=PATH,
    multiple=True,
    metavar="FILE",
    help="A matrix in which lower is better. Without this, its genuine scores tell.",
)
@click.option(
    "--failed",
    type=float,
    multiple=True,
    metavar="NUMBER",
    help="What marks a failed comparison.  [default: -1, where no other score is negative]",
)
@seed_option
@shared_options
def fuse(
    files: tuple[Path, ...],
    distances: tuple[Path, ...],
    failed: tuple[float, ...],
    seed: int,
    as_json: bool,
    **unused: object,
) -> None:
    """Compare the fusion rules on other systems' scores.

    Each file is one system's matrix. Its first row names the enrolled people, and its first column
    says whose each probe is. Files are matched by these labels, in any order.
    """
    from station.evaluation.report.as_json import plain
    from station.evaluation.report.benchmark import describe
    from station.evaluation.report.terminal import print_tables
    from station.evaluation.scores.benchmark import benchmark
    from station.evaluation.scores.spreadsheet import read_matrix

    if not (paths := list(dict.fromkeys([*files, *distances]))):
        raise click.UsageError("Name at least one file of scores.")
    distinct = len({path.stem for path in paths}) == len(paths)
    names = {path: path.stem if distinct else str(path) for path in paths}
    with progress_bar() as progress:
        matrices = []
        for done, path in enumerate(paths):
            progress("Reading", done, len(paths))
            matrices.append(replace(read_matrix(path), name=names[path]))
        found = benchmark(
            matrices,
            distances=[names[path] for path in distances],
            failure_marks=failed,
            seed=seed,
            progress=progress,
        )
    if as_json:
        show("", plain(found), as_json=True)
    else:
        print_tables(*describe(found))
