"""Many takes turned into probes, in the order in which the voice network is quickest.

It is a fifth slower on a length other than its last, and a tenth quicker on several samples at
once. So takes wait in runs, each run is sorted by length, and equal lengths go in batches.
"""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import groupby, islice
from typing import NamedTuple, Protocol, cast, runtime_checkable

from station.core.biometrics import Modality
from station.core.parallel import THREADS, WORKERS, in_parallel
from station.engine.acquisition import acquire
from station.engine.method import Method
from station.engine.probe import Presentation, Probe
from station.media.kinds import VIDEO_SUFFIXES
from station.media.takes import TakeFiles
from station.voice.sample import VoiceSample
from station.voice.selection import select_frames

FIRST_RUN, LONGEST_RUN = 12, 96
"""In takes. Runs double in length, so that the first results come soon."""
BATCH = 4


@runtime_checkable
class _Batching(Protocol):
    def embed_batch(self, samples: Sequence[VoiceSample]) -> None: ...


class _Waiting(NamedTuple):
    frames: int
    """How many the voice network is given; 0 without a voice."""
    number: int
    presentation: Presentation


def probe_all(method: Method, takes: Sequence[TakeFiles]) -> Generator[Probe]:
    """A probe of each take, in order, on all cores. Close it if you stop early."""
    run, batch = (LONGEST_RUN, BATCH) if all(map(_is_small, takes)) else (THREADS, 1)
    # Acquiring is mostly Python, so further threads would only pass the GIL to and fro.
    found = in_parallel(partial(_acquire, method), enumerate(takes), threads=WORKERS)
    batches = _batches(_in_sorted_runs(found, run), batch)
    probes = in_parallel(partial(_extract, method), batches, ahead=2 * WORKERS)
    with closing(found), closing(probes):
        early: dict[int, Probe] = {}
        for number in range(len(takes)):
            while number not in early:
                early |= next(probes)
            yield early.pop(number)


def _is_small(take: TakeFiles) -> bool:
    """Whether it has so few samples that those of a whole run may wait in memory."""
    return len(take.paths) <= 3 and not any(p.suffix.lower() in VIDEO_SUFFIXES for p in take.paths)


def _acquire(method: Method, numbered: tuple[int, TakeFiles]) -> _Waiting:
    number, take = numbered
    found = acquire(method, take)
    return _Waiting(sum(len(select_frames(one.speech)) for one in _voices(found)), number, found)


def _in_sorted_runs(takes: Iterable[_Waiting], longest: int) -> Iterator[_Waiting]:
    """Runs rise and fall by turns, so that each starts at the length that ended the last.

    One take is drawn for each that is given, which spreads the acquiring over the whole time.
    """
    arriving: list[_Waiting] = []
    leaving: list[_Waiting] = []
    run, is_falling = min(FIRST_RUN, longest), False
    for take in takes:
        arriving.append(take)
        if leaving:
            yield leaving.pop()
        if len(arriving) == run:
            run, is_falling = min(2 * run, longest), not is_falling
            arriving, leaving = [], sorted(arriving, reverse=is_falling)
    yield from reversed(leaving)
    yield from sorted(arriving, reverse=is_falling)


def _batches(takes: Iterable[_Waiting], size: int) -> Iterator[list[_Waiting]]:
    for _, alike in groupby(takes, key=lambda take: take.frames):
        while batch := list(islice(alike, size)):
            yield batch


def _extract(method: Method, batch: Sequence[_Waiting]) -> dict[int, Probe]:
    voices = [voice for take in batch for voice in _voices(take.presentation)]
    for recognizer in method.recognizers:
        # Only a full batch, since the runtime would plan afresh for each other size.
        if len(voices) == BATCH and isinstance(recognizer, _Batching):
            recognizer.embed_batch(voices)
    return {take.number: method.extract(take.presentation) for take in batch}


def _voices(presentation: Presentation) -> Sequence[VoiceSample]:
    return cast(Sequence[VoiceSample], presentation.samples.get(Modality.VOICE, ()))
