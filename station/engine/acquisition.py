"""The one way from files to samples, and the one rule for a file that cannot be read."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import islice

from station.core.biometrics import Modality, Take
from station.core.parallel import WORKERS, in_parallel
from station.core.reasons import Code, Reason
from station.engine.method import Method
from station.engine.probe import Presentation, Probe
from station.errors import MediaError
from station.media.kinds import VIDEO_SUFFIXES
from station.media.takes import TakeFiles

RUN = 48
"""How many takes `probe_all` sorts at a time."""


def acquire(method: Method, take: Take | TakeFiles, *, enrolling: bool = False) -> Presentation:
    """Find the samples in one take. An unreadable file is a reason in the result, not an error.

    An enrollment goes on with the take's other files. A probe does not: the file that was lost
    might have shown that this is somebody else.

    Args:
        method: Whose face finder to use.
        take: A take in memory, or its files.
        enrolling: Whether the samples are to be stored, rather than searched for.
    """
    if isinstance(take, Take):
        return method.acquire(take, enrolling=enrolling)
    try:
        return method.acquire(take.read(), enrolling=enrolling)
    except MediaError as error:
        readable, errors = _sorted_out(take) if enrolling else (None, [])
        found = method.acquire(readable, enrolling=True) if readable else Presentation(take.name)
        reasons = (Reason.of(Code.UNREADABLE, message=str(e)) for e in errors or [error])
        return replace(found, unreadable=tuple(reasons))


def acquire_all(
    method: Method, takes: Iterable[Take | TakeFiles], *, enrolling: bool = False
) -> Iterator[Presentation]:
    """`acquire` for each take, in order, on all cores."""
    return in_parallel(lambda take: acquire(method, take, enrolling=enrolling), takes)


def probe_all(method: Method, takes: Sequence[TakeFiles]) -> Generator[Probe]:
    """A probe of each take, in order, on all cores. Close it if you stop early.

    The voice network is a fifth slower on a length other than its last, so the takes of each run
    are extracted in order of the length of their speech.
    """
    is_small = all(_is_small(take) for take in takes)
    run = RUN if is_small else 2 * WORKERS
    found = in_parallel(partial(acquire, method), takes, ahead=run)

    def by_length() -> Iterator[tuple[int, Presentation]]:
        numbered, is_falling = enumerate(found), False
        while some := list(islice(numbered, run)):
            is_falling = not is_falling  # So that a run starts at the length that ended the last.
            yield from sorted(some, key=lambda one: _speech_length(one[1]), reverse=is_falling)

    probes = in_parallel(lambda one: (one[0], method.extract(one[1])), by_length())
    with closing(found), closing(probes):
        early: dict[int, Probe] = {}
        for number in range(len(takes)):
            while number not in early:
                early.update([next(probes)])
            yield early.pop(number)


def _is_small(take: TakeFiles) -> bool:
    """Whether it has so few samples that those of two whole runs may wait in memory."""
    return len(take.paths) <= 3 and not any(p.suffix.lower() in VIDEO_SUFFIXES for p in take.paths)


def _speech_length(take: Presentation) -> int:
    return sum(len(sample.data) for sample in take.samples.get(Modality.VOICE, ()))


def _sorted_out(files: TakeFiles) -> tuple[Take | None, list[MediaError]]:
    """The take without its unreadable files, and what is wrong with each of those."""
    errors = {}
    for path in (*files.paths, *files.irises):
        try:
            TakeFiles(files.name, (path,)).read()
        except MediaError as error:
            errors[path] = error
    paths, irises = (
        tuple(p for p in some if p not in errors) for some in (files.paths, files.irises)
    )
    try:
        return replace(files, paths=paths, irises=irises).read(), list(errors.values())
    except MediaError as error:  # Each file is readable, and the fault is in all of them together.
        return None, [*errors.values(), error]
