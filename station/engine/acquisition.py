"""The one way from files to samples, and the one rule for a file that cannot be read."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from station.core.biometrics import Take
from station.core.parallel import in_parallel
from station.core.reasons import Code, Reason
from station.engine.method import Method
from station.engine.probe import Presentation
from station.errors import MediaError
from station.media.takes import TakeFiles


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
