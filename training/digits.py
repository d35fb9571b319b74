"""Choose the digit check's threshold, and measure the check on people left out of that choice.

    python -m training.digits CORPORA MODELS

It prints the threshold for `station.voice.digits.THRESHOLD`, and the table in docs/results.md.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from station.core.biometrics import RATE, Audio
from station.media.files import read_audio
from station.media.takes import find_takes
from station.voice.digits import DigitRecognizer

TARGETS = {"adults": 0.98, "adults-in-noise": 0.95, "children": 0.90}
"""The share of each group's own prompts that must be accepted."""
THRESHOLDS = np.arange(0, -10, -0.5)
SLACK = 0.5
"""Taken off the strictest threshold that meets the targets, for people unlike those measured."""
OTHERS = 8
"""Wrong prompts that each recording is checked against."""


class Attempt(NamedTuple):
    group: str
    person: str
    kind: str
    log_probability: float


def main(corpora: Path, models: Path) -> None:
    attempts = list(_attempts(corpora, DigitRecognizer(models), np.random.default_rng(0)))
    own = [attempt for attempt in attempts if attempt.kind == "own prompt"]
    print("Threshold:", choose(own))
    left_out = {
        person: choose([attempt for attempt in own if attempt.person != person])
        for person in {attempt.person for attempt in attempts}
    }
    print("With one person left out:", sorted(set(left_out.values())))
    passes = defaultdict(list)
    for group, person, kind, log_probability in attempts:
        passes[kind, group].append(log_probability >= left_out[person])
    for (kind, group), passed in sorted(passes.items()):
        print(f"{kind:24} {group:16} {sum(passed):4} of {len(passed):4} {np.mean(passed):7.2%}")


def choose(own: Sequence[Attempt]) -> float:
    """The strictest threshold that meets every target, less the slack."""
    scores = {g: np.array([a.log_probability for a in own if a.group == g]) for g in TARGETS}
    # A take that no threshold accepts says nothing of where to put it.
    reach = {g: min(TARGETS[g], np.mean(scores[g] >= THRESHOLDS[-1])) for g in TARGETS}
    met = (t for t in THRESHOLDS if all(np.mean(scores[g] >= t) >= reach[g] for g in TARGETS))
    return float(next(met)) - SLACK


def _attempts(
    corpora: Path, recognizer: DigitRecognizer, rng: np.random.Generator
) -> Iterator[Attempt]:
    def draw(length: int) -> str:
        return "".join(map(str, rng.integers(10, size=length)))

    def one_wrong(prompt: str) -> str:
        place = rng.integers(len(prompt))
        wrong = (int(prompt[place]) + rng.integers(1, 10)) % 10
        return f"{prompt[:place]}{wrong}{prompt[place + 1 :]}"

    def checked(
        group: str, person: str, audio: Audio, prompts: Sequence[tuple[str, str]]
    ) -> Iterator[Attempt]:
        checks = recognizer.check_each(audio, [prompt for _, prompt in prompts])
        for (kind, _), check in zip(prompts, checks, strict=True):
            yield Attempt(group, person, kind, check.log_probability)

    pause = np.zeros(RATE // 2, np.float32)
    sentences = sorted((corpora / "background" / "speech").glob("*/*"))[::6]
    sentences += sorted((corpora / "desk" / "dev").glob("*/*.ogg"))[::4]
    speech = [read_audio(path)[: 5 * RATE // 2] for path in sentences]
    for audio in speech:
        prompts = [("other speech", draw(3 + index % 3)) for index in range(OTHERS + 4)]
        yield from checked("all", "", audio, prompts)

    for group in TARGETS:
        files = find_takes(corpora / "digits" / group)
        takes = [(take.audio, take.prompt) for f in files if (take := f.read()).audio is not None]
        for index, (audio, prompt) in enumerate(takes):
            person = files[index].name.split("/")[0]
            others = {draw(len(prompt)) for _ in range(OTHERS)} - {prompt}
            prompts = [
                ("own prompt", prompt),
                *(("another prompt", other) for other in sorted(others)),
                *(("one digit wrong", one_wrong(prompt)) for _ in range(3)),
                ("last digit not said", prompt + draw(1)),
                ("one digit too many", prompt[:-1]),
                ("one digit too many", prompt[1:]),
            ]
            yield from checked(group, person, audio, prompts)
            if index % 5 == 0:
                earlier, its_prompt = takes[index - 3]
                prompts = [("two strings in a row", own) for own in (its_prompt, prompt)]
                yield from checked("all", person, np.r_[earlier, pause, audio], prompts)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
