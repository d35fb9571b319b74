"""The result of `station fuse` in tables."""

from station.evaluation.report.table import NOTHING, Cell, Table, cmc_table, percent
from station.evaluation.scores.benchmark import SUM, Benchmark


def describe(found: Benchmark) -> tuple[tuple[str, str], list[Table]]:
    """The title and summary of `found`, and its tables."""
    summary = (
        f"Gallery of {found.gallery}; {found.probes} probes, in {found.folds} folds that are each "
        f"scored with parameters from the others."
    )
    if rest := found.unscored:
        summary += f" Rows with no column were not scored: {len(rest)}, such as {rest[0]!r}."
    rows = [
        [
            Cell(system.name),
            Cell("distances" if system.is_distance else "similarities"),
            Cell(str(system.failed), ", ".join(f"{mark:g}" for mark in system.failure_marks)),
            Cell(percent(found.equal_error[system.name], 2)),
        ]
        for system in found.systems
    ]
    rows.append([Cell(SUM), NOTHING, NOTHING, Cell(percent(found.equal_error[SUM], 2))])
    note = "Ties are broken at random. Beside rank 1 are its count and a 95% interval by person."
    systems = Table("Scores", ["", "Read as", "Failed (written as)", "EER"], rows)
    return ("Fusion of score matrices", summary), [systems, cmc_table(found.cmc, note)]
