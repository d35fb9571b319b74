"""How often a take is refused as two people's. The takes are made from those of enroll/."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.bench import Bench, Figure
from station.core.biometrics import RATE, Audio, Modality, Take
from station.core.reasons import Code
from station.engine.methods import load_method
from station.media.files import read_audio, read_take

FILMED, PHOTOGRAPHED, RECORDED = 14, 30, 50
"""How many people are taken from `walk-up`, from each of `desk` and `wild`, and from `desk`."""


def two_people(bench: Bench) -> Iterator[Figure]:
    methods = {
        "with the models": load_method("standard", bench.models),
        "without": load_method("standard", None),
    }
    for what, modality, takes in _cases(bench.corpora):
        for title, method in methods.items():
            problems = [method.acquire(one, enrolling=True).problems.get(modality) for one in takes]
            count = sum(p.code in (Code.TWO_PEOPLE, Code.SEVERAL_FACES) for p in problems if p)
            yield Figure(f"{what}, {title}", count, f"of {len(takes)}")


def _cases(corpora: Path) -> Iterator[tuple[str, Modality, list[Take]]]:
    def files(pattern: str, count: int) -> list[Path]:
        return sorted(corpora.glob(pattern))[:count]

    videos = [read_take([path]) for path in files("walk-up/enroll/*/01.avi", FILMED)]
    yield "a video that cuts to another face", Modality.FACE, list(map(_cut, videos, _next(videos)))
    yield "a video of one person, wrongly", Modality.FACE, videos

    mixed, own = [], []
    for corpus in ("desk", "wild"):
        first, third = (files(f"{corpus}/enroll/*/0{n}.jpg", PHOTOGRAPHED) for n in (1, 3))
        mixed += map(read_take, zip(first, _next(third), strict=True))
        own += map(read_take, zip(first, third, strict=True))
    yield "photos of two people", Modality.FACE, mixed
    yield "two photos of one person, wrongly", Modality.FACE, own

    first, second, third = (
        [_levelled(path) for path in files(f"desk/enroll/*/0{n}.ogg", RECORDED)] for n in (1, 2, 3)
    )
    rng = np.random.default_rng(0)
    in_turn = zip(first, _next(first), second, _next(second), strict=True)
    dialogues = [[one[: int(rng.uniform(1.2, 2.5) * RATE)] for one in turns] for turns in in_turn]
    for what, recordings in {
        "two voices, one after the other": zip(first, _next(first), strict=True),
        "a dialogue in four turns of 1.2 to 2.5 s": dialogues,
        "one voice, wrongly": zip(first + second + third),
    }.items():
        yield what, Modality.VOICE, [Take(audio=np.concatenate(parts)) for parts in recordings]


def _next(each: list) -> list:
    """For each person's item, that of the next person."""
    return each[1:] + each[:1]


def _cut(video: Take, other: Take) -> Take:
    """The second half shows the other person. The sound stays, so only the face can tell."""
    half = len(video.frames) // 2
    rest = (other.frames[n % len(other.frames)] for n in range(len(video.frames) - half))
    return replace(video, frames=(*video.frames[:half], *rest))


def _levelled(path: Path) -> Audio:
    """So that loudness does not tell the voices apart."""
    audio = read_audio(path)
    return 0.05 * audio / audio.std()
