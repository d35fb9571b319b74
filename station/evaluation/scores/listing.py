"""A file with a comparison on each line, as columns of labels and a column of scores."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain, count, islice

import numpy as np

from station.core.biometrics import Array
from station.core.iterables import batched
from station.evaluation.scores.cells import (
    Block,
    UnreadableError,
    decimal_mark,
    folded,
    is_number,
    is_text,
    label,
    numbers,
)
from station.media.delimited import HEAD, Line, delimiters, split_lines, usual_width, width_of

WIDEST = 8
"""The most columns that a list with no header may have."""
SAMPLE = 5000
"""How many lines are examined to tell which column holds the scores."""
BATCH = 250
"""How many more are split into cells at once. Thousands would busy the garbage collector."""
ADVICE = "Name the columns in a first line, such as: probe person score."


class Role(StrEnum):
    """What a column of a list holds."""

    PROBE = "probe"
    WHOSE = "probe's person"
    PERSON = "person"
    """The enrolled person that the probe was compared with."""
    TEMPLATE = "template"
    SCORE = "score"


HEADINGS = {
    Role.PROBE: "probe_template_id probe_reference_id test_label probe probe_id probe_name "
    "probe_label query query_id probe_key",
    Role.WHOSE: "probe_subject_id real_id probe_subject probe_person true_id",
    Role.PERSON: "bio_ref_subject_id claimed_id person person_id subject subject_id gallery "
    "gallery_id enrolled candidate",
    Role.TEMPLATE: "bio_ref_template_id bio_ref_reference_id model_label template template_id "
    "true_template reference reference_id model model_id",
    Role.SCORE: "score scores similarity distance",
}
"""What a header may call each column. Where it has two of a role's names, the earlier counts."""


@dataclass(frozen=True, eq=False)
class Column:
    """A label for each line."""

    labels: Sequence[str]
    """The distinct ones."""
    codes: Array
    """(lines,) indices into `labels`."""

    @classmethod
    def of(cls, labels: Sequence[str], codes: Array) -> "Column":
        """A column in which equal `labels` have one code."""
        distinct = {name: code for code, name in enumerate(dict.fromkeys(labels))}
        return cls(list(distinct), np.array([distinct[name] for name in labels], np.int32)[codes])

    def caseless(self) -> "Column":
        """This column with each label in the letter case that it first had."""
        first: dict[str, str] = {}
        return Column.of([first.setdefault(x.casefold(), x) for x in self.labels], self.codes)

    def at(self, line: int) -> str:
        """The label of the `line`th comparison."""
        return self.labels[int(self.codes[line])]


@dataclass(frozen=True, eq=False)
class Listing:
    """The lines of a file, before it is known who is who."""

    columns: Mapping[int, Column]
    """By their place in a line, from 0."""
    places: Mapping[Role, int]
    """The places that are known: from the header, or else only the score's."""
    scores: Array | None
    """None in a file of true pairs."""
    lines: Array
    """The number of each line in the file."""
    rival_scores: Sequence[int] = ()
    """The places of other columns of whole numbers, if the last such was taken for the scores."""


def has_header(text: str) -> bool:
    """Whether one of the first lines of `text` names a list's columns."""
    return any(_named(cells) for _, cells in islice(_split(text)[1], HEAD))


def starts_like_a_list(text: str) -> bool:
    """Whether `text` has few columns, and neither a matrix's blank corner nor its many scores."""
    head = [cells for _, cells in islice(_split(text)[1], HEAD)]
    width = _usual_width(head)
    if not 2 < width <= WIDEST:
        return width == 2
    full = next(cells for cells in head if width_of(cells) >= width)
    first, last = (sum(map(_is_fraction, cells)) for cells in (full, head[-1]))
    return bool(full[0].strip()) and (first > 0 or last < 2)


def parse_listing(text: str) -> Listing:
    """The list of scores, or of true pairs, in `text`. Titles and comments are skipped.

    Raises:
        UnreadableError: If a line is incomplete, or the scores are ambiguous.
    """
    delimiter, lines = _split(text)
    head, places, rivals = list(islice(lines, SAMPLE)), dict[Role, int](), list[int]()
    for skipped, (_, header) in enumerate(head[:HEAD], 1):
        if places := _named(header):
            head, width = head[skipped:], width_of(header)
            break
    else:
        width = _usual_width([cells for _, cells in head])
    head, lines = [*filter(_is_data, head)], filter(_is_data, lines)
    if not head:
        raise UnreadableError("has no line below its header.")
    wanted = [*places.values()] or [*range(width)]
    if Role.SCORE not in places:
        head = head if places else _without_titles(head, width)
        free = [place for place in range(width) if place not in places.values()]
        if found := _score_places([cells for _, cells in head], free, width):
            *rivals, places[Role.SCORE] = found
    score = places.get(Role.SCORE)

    known = {place: defaultdict[str, int](count().__next__) for place in wanted if place != score}
    codes = {place: list[Array]() for place in known}
    line_numbers, texts = [], []
    for batch in chain([head], batched(lines, BATCH)):
        rows = _whole(batch, max([*wanted, score or 0]) + 1, score, width, delimiter)
        line_numbers.append(np.array([number for number, _ in batch], np.int32))
        for place, own in known.items():
            codes[place].append(np.array([own[cells[place]] for cells in rows], np.int32))
        if score is not None:
            texts.append("\0".join([cells[score] for cells in rows]))

    def blocks() -> Iterator[Block]:
        return zip(line_numbers, (joined.split("\0") for joined in texts), strict=True)

    scores = None
    if score is not None:
        mark = decimal_mark(blocks(), delimiter)
        scores = np.concatenate([numbers(block, mark) for block in blocks()])
    columns = {p: Column.of([*map(label, known[p])], np.concatenate(codes[p])) for p in known}
    return Listing(columns, places, scores, np.concatenate(line_numbers), rivals)


def _split(text: str) -> tuple[str, Iterator[Line]]:
    """The delimiter and the lines. Spaces separate cells only where nothing else does."""
    delimiter, spaced = delimiters(text)[0], re.sub(r"[ \t]+", " ", text[: 10**5])
    width = usual_width(text, delimiter)
    # "ada grace 0,25" has one comma, and "ada grace<tab>0.25" one tab.
    ends_in_score = re.search(r"(?m)^ ?(\S+ ){2,7}-?\d+[.,]\d+ ?\r?$", spaced)
    if width > 2 or (width == 2 and not ends_in_score):
        return delimiter, split_lines(text, delimiter)
    return " ", split_lines(text.replace("\t", " "), " ")


def _is_data(line: Line) -> bool:
    """Whether `line` is no comment. A label such as #12 starts none."""
    return line[1][0][:2] not in ("#", "# ")


def _is_fraction(cell: str) -> bool:
    return is_number(cell) and bool(re.search(r"[.,%]|\de", cell, re.IGNORECASE))


def _usual_width(rows: Sequence[Sequence[str]]) -> int:
    return max(Counter(map(width_of, rows)).items(), key=lambda x: x[::-1], default=(0, 0))[0]


def _named(header: Sequence[str]) -> dict[Role, int]:
    """The place of each role in `header`, or nothing unless it names both sides of a comparison."""

    def plain(name: str) -> str:
        return re.sub(r"[\W_]", "", name.casefold())

    # NumPy writes a header as a comment.
    names = [plain(cell) for cell in header[header[0] == "#" :]]
    found: dict[Role, str] = {}
    for role, headings in HEADINGS.items():
        for name in filter(names.__contains__, map(plain, headings.split())):
            found.setdefault(role, name)
    if not ({Role.PROBE, Role.WHOSE} & {*found} and {Role.PERSON, Role.TEMPLATE} & {*found}):
        return {}
    if twice := [name for name in found.values() if names.count(name) > 1]:
        raise UnreadableError(f"has more than one column called {twice[0]!r}.")
    return {role: names.index(name) for role, name in found.items()}


def _without_titles(head: list[Line], width: int) -> list[Line]:
    """From the first comparison on: unlike a title, it has a label that comes again below."""
    if width == 2:  # True pairs, in which no label need come twice.
        return head[next(i for i, (_, cells) in enumerate(head) if width_of(cells) == 2) :]
    seen = Counter((place, cell.casefold()) for _, row in head for place, cell in enumerate(row))
    for start, (_, cells) in enumerate(head[:HEAD]):
        again = [c for place, c in enumerate(cells[:width]) if seen[place, c.casefold()] > 1]
        if width_of(cells) >= width - 1 and any(map(folded, again)):
            return head[start:]
    return head


def _score_places(rows: list[list[str]], free: list[int], width: int) -> list[int]:
    """Those of the `free` places that may hold the scores. People may be numbered too."""
    numeric, fractional = [], []
    for place in free:
        own = Counter(cells[place] for cells in rows if place < len(cells))
        if any(map(is_number, own)) and 2 * sum(own[c] for c in own if is_text(c)) < own.total():
            numeric.append(place)
            if any(map(_is_fraction, own)):
                fractional.append(place)
    if width == 2 and fractional:
        raise UnreadableError(
            "has scores, but not both the probe and the person of each, which fusion needs."
        )
    if len(fractional) > 1:
        one, other = (place + 1 for place in fractional[:2])
        raise UnreadableError(f"could have its scores in column {one} or {other}. {ADVICE}")
    return [] if width == 2 else fractional or numeric


def _whole(
    batch: list[Line], needed: int, score: int | None, width: int, delimiter: str
) -> list[list[str]]:
    """The cells of each line, with blanks added to make the `needed` number."""
    for number, cells in batch:
        if len(cells) != width:
            # An unquoted decimal comma, or a space in a name, would move the cells after it.
            is_long = width_of(cells) > width and is_number(cells[width]) and delimiter in ", "
            if is_long or len(cells) <= (score or 1):
                raise UnreadableError(
                    f"has {width_of(cells)} cells in line {number}, where {width} belong."
                )
            cells += [""] * (needed - len(cells))
    return [cells for _, cells in batch]
