"""The English words in which people say a string of digits."""

import re
from collections.abc import Sequence

_UNITS = "zero one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"

# Each word has a symbol. In it, "_" is a zero that a later word may fill, as in "forty-eight".
WORDS = {
    **{word: str(value) for value, word in enumerate(f"{_UNITS} {_TEENS}".split())},
    **{word: f"{value}_" for value, word in enumerate(_TENS.split(), 2)},
    **dict.fromkeys(["oh", "o"], "0"),
    # The speech model may spell a digit as another word of the same sound.
    "won": "1",
    "to": "2",
    "too": "2",
    "for": "4",
    "ate": "8",
    "double": "D",
    "triple": "T",
    "hundred": "H",
    "thousand": "K",
    **dict.fromkeys(["um", "uh", "okay", "and"], ""),
}


def to_digits(words: Sequence[str]) -> str:
    """The digits that these words stand for: "4821" for forty, eight, twenty, one.

    Args:
        words: Keys of `WORDS`, or numerals.
    """
    text = " ".join(filter(None, (WORDS.get(word, word) for word in words)))
    text = re.sub(r"_ ([1-9])(?![\d_])", r"\1", text).replace("_", "0")
    text = re.sub(r"([DT]) (\d)", lambda said: said[2] * (2 if said[1] == "D" else 3), text)
    for symbol, places in (("H", 2), ("K", 3)):
        pattern = rf" {symbol}(?: (\d{{1,{places}}})\b)?"
        parts = re.split(pattern, text)
        parts[1::2] = [(rest or "").zfill(places) for rest in parts[1::2]]
        text = "".join(parts)
    return re.sub(r"\D", "", text)
