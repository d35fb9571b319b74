"""A beam search for the strings of digits that a recording most likely holds.

The speech model could write any English. Here it may write only number words, numerals and
punctuation, so that an accent or a noise makes a digit less likely but cannot make it another word.
"""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from station.core.biometrics import Array, Audio
from station.networks.moonshine import END, Moonshine
from station.voice.numbers import WORDS, to_digits

WIDTH = 8
"""The most texts that are followed at once."""
BEAM = 8.0
"""A text whose score is this far below the best one's is dropped."""
REWARD = 1.0
"""Added to the score for each digit. Without it, the model would rather stop than be unsure."""
PUNCTUATION = (",", ".", "-", " ")
PREFIXES = {word[:end] for word in WORDS for end in range(1, len(word) + 1)}


@dataclass(frozen=True, eq=False)
class Transcript:
    """A text that the model may write, whole or in part."""

    words: tuple[str, ...] = ()
    spelling: str = ""
    """The word that is being written, or the punctuation after the last word."""
    log_probability: float = 0.0

    @cached_property
    def digits(self) -> str:
        return to_digits([*self.words, self.spelling] if _is_word(self.spelling) else self.words)

    @property
    def score(self) -> float:
        return self.log_probability + REWARD * min(len(self.digits), len(self.words) + 1)


class Transcriber:
    def __init__(self, model: Moonshine) -> None:
        self._model = model
        self._choices = cache(self._find_choices)

    def __call__(self, audio: Audio, most: int) -> list[Transcript]:
        decoding = self._model.start(audio)
        texts, ended = [Transcript()], list[Transcript]()
        for _ in range(4 * most):
            longer = []
            for row, text in enumerate(texts):
                chances = decoding.log_probabilities[row]
                tokens = self._choices(text.spelling)
                for token in tokens[np.argsort(-chances[tokens])[:WIDTH]]:
                    new = self._write(text, token, chances)
                    if token == END or len(new.digits) > most:
                        if new.digits:
                            ended.append(new)
                    else:
                        longer.append((new, row, token))
            longer.sort(key=lambda item: -item[0].score)
            best = max((text.score for text in [*ended, *(t for t, _, _ in longer[:1])]), default=0)
            kept: dict[tuple[str, str], tuple[Transcript, int, int]] = {}
            for item in longer:
                text = item[0]
                if text.score > best - BEAM and len(kept) < WIDTH:
                    kept.setdefault((text.digits, WORDS.get(text.spelling, text.spelling)), item)
            if not kept:
                break
            longest, rows, written = zip(*kept.values(), strict=True)
            texts = list(longest)
            decoding = self._model.extend(decoding, list(rows), written)
        return sorted(ended, key=lambda text: -text.score)

    def _write(self, text: Transcript, token: int, chances: Array) -> Transcript:
        piece = "" if token == END else self._model.vocabulary[token].lower()
        words, spelling = text.words, text.spelling + piece
        if spelling not in PREFIXES or not piece:
            words += (text.spelling,) if _is_word(text.spelling) else ()
            spelling = piece.strip() or " "
        return Transcript(words, spelling, text.log_probability + float(chances[token]))

    def _find_choices(self, spelling: str) -> Array:
        """The tokens that may follow."""
        whole = _is_word(spelling)
        between = not spelling or spelling in PUNCTUATION
        tokens = [END] if whole or between else []
        for token, piece in self._pieces:
            if (
                spelling + piece in PREFIXES
                or ((whole or between) and piece[0] == " " and piece[1:] in PREFIXES)
                or (spelling == "-" and piece in PREFIXES)
                or (whole and piece in PUNCTUATION)
                or (spelling in ("", ",", ".") and piece == " ")
                or ((between or spelling.isdigit()) and piece.isdigit())
            ):
                tokens.append(token)
        return np.array(tokens)

    @cached_property
    def _pieces(self) -> list[tuple[int, str]]:
        """The tokens that can be part of a number, each with its text in lower case."""
        everything = " " + " ".join([*WORDS, *PUNCTUATION, "0123456789"])
        pieces = enumerate(piece.lower() for piece in self._model.vocabulary)
        return [(token, piece) for token, piece in pieces if piece in everything]


def _is_word(spelling: str) -> bool:
    return spelling in WORDS or spelling.isdigit()
