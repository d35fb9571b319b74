"""Many takes turned into probes, in the order in which the cores get through them soonest.

The voice network is a fifth slower on a length other than its last, and a tenth quicker on several
samples at once. So takes are acquired in runs, and those of equal length go to it in batches.

Acquiring is mostly Python, and two threads that both do it waste much time in passing the GIL. So
one thread acquires a run and prepares the networks' inputs, while the others run the networks on
the run before. When they have finished, they help it to acquire.
"""

from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import closing
from itertools import groupby, islice
from operator import attrgetter
from typing import NamedTuple, Protocol, runtime_checkable

from station.core.biometrics import Array, Modality, Sample, Take
from station.core.iterables import batched
from station.core.parallel import WORKERS, in_parallel, thread_pool
from station.engine.acquisition import acquire
from station.engine.method import Method
from station.engine.probe import Presentation, Probe
from station.errors import MediaError
from station.media.kinds import VIDEO_SUFFIXES
from station.media.takes import TakeFiles

FIRST_RUN, LONGEST_RUN = 12, 48
"""In takes. Runs double in length, so that the first results come soon."""
BATCH = 4
"""How many takes are acquired together, and how many go to a network together."""

_Numbered = tuple[int, TakeFiles]


@runtime_checkable
class _Staged(Protocol):
    """A recognizer that can make its network's input on one thread and embed it on another."""

    modality: Modality

    def prepare(self, sample: Sample) -> Array: ...
    def embed_prepared(self, samples: Sequence[Sample], inputs: Sequence[Array]) -> None: ...


class _Acquired(NamedTuple):
    number: int
    presentation: Presentation
    inputs: dict[_Staged, Array]
    """The network's input, for each recognizer that has just one sample to embed."""

    @property
    def kind(self) -> list[tuple[Modality, tuple[int, ...]]]:
        """Takes of one kind can go in one batch."""
        return [(recognizer.modality, own.shape) for recognizer, own in self.inputs.items()]


def probe_all(method: Method, takes: Sequence[TakeFiles]) -> Generator[Probe]:
    """A probe of each take, in order, on all cores. Close it if you stop early."""
    if all(map(_is_small, takes)):
        return _in_runs(method, takes)
    return in_parallel(lambda take: method.extract(acquire(method, take)), takes)


def _is_small(take: TakeFiles) -> bool:
    """Whether it has so few samples that those of a whole run may wait in memory."""
    return len(take.paths) <= 3 and not any(p.suffix.lower() in VIDEO_SUFFIXES for p in take.paths)


def _in_runs(method: Method, takes: Sequence[TakeFiles]) -> Generator[Probe]:
    """The probes of `_extracted`, put back in their takes' order."""
    with closing(_extracted(method, takes)) as batches:
        early: dict[int, Probe] = {}
        for number in range(len(takes)):
            while number not in early:
                early |= next(batches)
            yield early.pop(number)


def _extracted(method: Method, takes: Sequence[TakeFiles]) -> Generator[dict[int, Probe]]:
    """The probes of each batch, by their takes' numbers.

    Three runs are under way in each round: one is acquired, the one before it is extracted, and
    the probes of the one before that are given out.
    """
    waiting: deque[Sequence[_Numbered]] = deque()
    acquired: list[_Acquired] = []
    earlier: list[Future[dict[int, Probe]]] = []
    due = 0
    with thread_pool(WORKERS) as pool:
        try:
            for run in _runs(takes):
                waiting.extend(batched(run, BATCH))
                batches, acquired = _batches(acquired, due=due)
                # The pool starts its jobs in this order.
                acquiring = [pool.submit(_acquire, method, waiting)]
                extracting = [pool.submit(_extract, method, batch) for batch in batches]
                acquiring += [pool.submit(_acquire, method, waiting) for _ in range(WORKERS - 1)]
                yield from (job.result() for job in earlier)
                acquired += [take for job in acquiring for take in job.result()]
                earlier = extracting
                due, _ = run[0]  # In the next round, only this run's takes may wait for others.
            batches, _ = _batches(acquired, due=len(takes))
            extracting = [pool.submit(_extract, method, batch) for batch in batches]
            yield from (job.result() for job in earlier + extracting)
        finally:
            waiting.clear()  # Or the pool would wait for the rest of the run to be acquired.


def _runs(takes: Iterable[TakeFiles]) -> Iterator[list[_Numbered]]:
    numbered, length = enumerate(takes), FIRST_RUN
    while run := list(islice(numbered, length)):
        yield run
        length = min(2 * length, LONGEST_RUN)


def _acquire(method: Method, waiting: deque[Sequence[_Numbered]]) -> list[_Acquired]:
    """Acquire takes until none is waiting. Other threads may draw from the same ones."""
    acquired: list[_Acquired] = []
    while True:
        try:
            group = waiting.popleft()
        except IndexError:
            return acquired
        acquired += _acquire_group(method, group)


def _acquire_group(method: Method, group: Sequence[_Numbered]) -> list[_Acquired]:
    """A step at a time for all of these takes, which keeps its code in the processor's cache."""
    read = [(number, _read(take)) for number, take in group]
    found = [_Acquired(number, acquire(method, take), {}) for number, take in read]
    for recognizer in (r for r in method.recognizers if isinstance(r, _Staged)):
        for take in found:
            if len(samples := take.presentation.samples.get(recognizer.modality, ())) == 1:
                take.inputs[recognizer] = recognizer.prepare(samples[0])
    return found


def _read(take: TakeFiles) -> Take | TakeFiles:
    """The files themselves if one is unreadable, for `acquire` to say why."""
    try:
        return take.read()
    except MediaError:
        return take


def _batches(takes: list[_Acquired], *, due: int) -> tuple[list[list[_Acquired]], list[_Acquired]]:
    """Batches with the longest first, and the takes that wait for the next run to fill theirs.

    Those with a number below `due` wait no longer. They go singly, since the runtime would plan
    afresh for each other size of batch.
    """
    kind, batches, left = attrgetter("kind"), [], []
    for _, alike in groupby(sorted(takes, key=kind, reverse=True), key=kind):
        for group in batched(alike, BATCH):
            if len(group) == BATCH:
                batches.append(group)
            else:
                batches += [[take] for take in group if take.number < due]
                left += [take for take in group if take.number >= due]
    return batches, left


def _extract(method: Method, batch: Sequence[_Acquired]) -> dict[int, Probe]:
    """The recognizers remember what they embed, so `method.extract` runs no network on it again."""
    for recognizer in batch[0].inputs:
        samples = [take.presentation.samples[recognizer.modality][0] for take in batch]
        recognizer.embed_prepared(samples, [take.inputs[recognizer] for take in batch])
    return {take.number: method.extract(take.presentation) for take in batch}
