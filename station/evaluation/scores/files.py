"""Reads files of scores in any of the formats, which are told apart by their content."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from station.core.progress import Progress, silent
from station.errors import StationError
from station.evaluation.scores.cells import reading, text_of
from station.evaluation.scores.listing import (
    Listing,
    has_header,
    parse_listing,
    starts_like_a_list,
)
from station.evaluation.scores.lists import as_matrix, true_pairs
from station.evaluation.scores.matching import MOST_SYSTEMS
from station.evaluation.scores.matrix import Matrix
from station.evaluation.scores.roles import Pair
from station.evaluation.scores.spreadsheet import NoMatrixError, parse_matrix


def system_names(paths: Iterable[Path]) -> dict[Path, str]:
    """What the system in each of `paths` is called: its file's stem, unless two have the same."""
    stems = {path: path.stem for path in paths}
    return stems if len({*stems.values()}) == len(stems) else {path: str(path) for path in stems}


def read_scores(paths: Sequence[Path], *, progress: Progress = silent) -> list[Matrix]:
    """Read one system's scores from each file.

    Args:
        paths: Matrices, or lists with a comparison on each line. A list with no scores holds the
            true pairs of the others, and gives no matrix.
        progress: Told of each file.

    Raises:
        StationError: If a file cannot be read, or is ambiguous. The message says where and why.
    """
    if len(names := system_names(paths)) > 2 * MOST_SYSTEMS:
        raise StationError(f"At most {MOST_SYSTEMS} systems can be fused, not {len(names)}.")
    read: dict[Path, Matrix | Listing] = {}
    for path, name in names.items():
        progress("Reading", len(read), len(names))
        with reading(path):
            read[path] = _parse(name, text_of(path))
    lists = {path: own for path, own in read.items() if isinstance(own, Listing)}
    scored = [own for own in lists.values() if own.scores is not None]
    pairs: list[Pair] = []
    for path, own in lists.items():
        if own.scores is None:
            with reading(path):
                pairs += true_pairs(own, scored)
    for done, (path, own) in enumerate(lists.items()):
        progress("Arranging", done, len(lists))
        if own.scores is not None:
            with reading(path):
                read[path] = as_matrix(names[path], own, own.scores, pairs)
    return [own for own in read.values() if isinstance(own, Matrix)]


def _parse(name: str, text: str) -> Matrix | Listing:
    if not has_header(text):
        try:
            return parse_matrix(name, text)
        except NoMatrixError:
            if not starts_like_a_list(text):
                raise
    return parse_listing(text)
