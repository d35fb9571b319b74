"""The English words in which people say a string of digits."""

import re
from collections.abc import Sequence

DIGIT_WORDS = [
    ("zero", "oh", "o"),
    ("one", "won"),
    ("two", "to", "too"),
    ("three",),
    ("four", "for"),
    ("five",),
    ("six",),
    ("seven",),
    ("eight", "ate"),
    ("nine",),
]
"""The names of each digit, and other words of the same sound."""

_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
# "_" is a zero that the next word may fill, as in "forty-eight".
_SYMBOLS = {
    **{word: str(digit) for digit, words in enumerate(DIGIT_WORDS) for word in words},
    **{str(digit): str(digit) for digit in range(10)},
    **{word: str(value) for value, word in enumerate(_TEENS.split(), 10)},
    **{word: f"{value}_" for value, word in enumerate(_TENS.split(), 2)},
    "double": "D",
    "triple": "T",
    "hundred": "H",
    "thousand": "K",
}


def is_number(word: str) -> bool:
    """Whether a word in lower case, or a single numeral, can be part of a number."""
    return word in _SYMBOLS


def to_digits(words: Sequence[str]) -> str:
    """The digits that number words stand for: "4821" for forty, eight, twenty, one."""
    text = " ".join(_SYMBOLS[word] for word in words)
    text = re.sub(r"_ ([1-9])(?![\d_])", r"\1", text).replace("_", "0")
    text = re.sub(r"([DT]) (\d)", lambda said: said[2] * (2 if said[1] == "D" else 3), text)
    for symbol, places in (("H", 2), ("K", 3)):
        parts = re.split(rf" {symbol}(?: (\d{{1,{places}}})\b)?", text)
        parts[1::2] = [(rest or "").zfill(places) for rest in parts[1::2]]
        text = "".join(parts)
    return re.sub(r"\D", "", text)
