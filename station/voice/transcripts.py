"""Two ways to read digits out of the speech model.

`score` makes the model write the prompt, and notes how willing it is at each digit. That copes with
accents and noise, which a free transcript would turn into other words. `transcribe` lets the model
write what it likes, which copes with any way of grouping the digits.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from station.core.biometrics import Array
from station.networks.moonshine import END, START, Writer
from station.voice.numbers import DIGIT_WORDS, is_number, to_digits

MOST_TOKENS = 24
"""A free transcript is given up at this length: the model can repeat itself without end."""
SPLIT = {" E": ("8", "ight"), " N": ("9", "ine")}
"""The digits that take two tokens when they have a capital letter, by the first token."""


@dataclass(frozen=True, eq=False)
class Scores:
    """How well a recording fits a prompt that is spoken digit by digit."""

    digits: Array
    """(digits,): the log-probability of each among the ten, given those before it."""
    more: Array
    """(digits,): the log-odds that another digit follows each."""
    attention: list[Array]
    """Where in the sound each digit was found."""


@dataclass(frozen=True, eq=False)
class Transcript:
    """The numbers in what the model writes when left to itself."""

    digits: str
    attention: list[Array]
    """Where in the sound each of their tokens was found."""


class Transcriber:
    """Makes the writers that `Moonshine.decode` runs.

    Args:
        vocabulary: The text of each of the model's tokens.
    """

    def __init__(self, vocabulary: Sequence[str]) -> None:
        self._vocabulary = vocabulary
        known = {text: token for token, text in enumerate(vocabulary)}

        def tokens(*texts: str) -> list[int]:
            return [known[text] for text in texts if text in known]

        self._later = [
            tokens(*(f" {form}" for word in words for form in (word, word.title())))
            for words in DIGIT_WORDS
        ]
        self._first = [list(own) for own in self._later]
        for start, (digit, _) in SPLIT.items():
            self._first[int(digit)].append(known[start])
        self._endings = {known[start]: known[rest] for start, (_, rest) in SPLIT.items()}
        self._comma = known[","]
        self._any_digit = [token for own in self._later for token in own]
        self._going_on = [*tokens(",", "-"), *self._any_digit]
        self._stopping = [*tokens(".", "?", "!"), END]

    def score(self, prompt: str) -> Writer[Scores]:
        """Write the prompt in words with commas between, as in "Four, eight, two, one,"."""
        digits, more, attention = [], [], []
        chances, focus = yield START
        for place, digit in enumerate(map(int, prompt)):
            spellings = self._later if place else self._first
            each = np.array([_total(chances[own]) for own in spellings])
            digits.append(each[digit] - _total(each))
            attention.append(focus)

            token = max(spellings[digit], key=chances.__getitem__)
            chances, _ = yield token
            if token in self._endings:
                chances, _ = yield self._endings[token]
            going_on = _total(chances[self._going_on]) - _total(chances[self._stopping])
            # A pause may pass for a full stop, so also ask whether a digit would follow a comma.
            chances, focus = yield self._comma
            a_digit = _total(chances[self._any_digit])
            more.append(going_on + a_digit - np.log(1.01 - np.exp(a_digit)))
        return Scores(np.array(digits), np.array(more), attention)

    def transcribe(self) -> Writer[Transcript]:
        """Write the likeliest token each time. Words that are not numbers are left out."""
        text, places = "", []
        chances, focus = yield START
        for _ in range(MOST_TOKENS):
            # The model often prefers to write nothing at all of a short recording.
            first = END if text else END + 1
            token = first + int(chances[first : len(self._vocabulary)].argmax())
            if token == END:
                break
            places += [focus] * len(self._vocabulary[token])
            text += self._vocabulary[token]
            chances, focus = yield token
        words = re.finditer(r"[A-Za-z']+|[0-9]", text)
        numbers = [word for word in words if is_number(word[0].lower())]
        digits = to_digits([word[0].lower() for word in numbers])
        return Transcript(digits, [places[word.start()] for word in numbers])


def _total(log_probabilities: Array) -> float:
    return float(np.logaddexp.reduce(log_probabilities))
