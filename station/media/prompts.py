"""The digits that a person is asked to say: drawn afresh, typed, or read from a file."""

import json
import re
import secrets
from pathlib import Path
from string import digits

from station.errors import StationError
from station.media.reading import opened, refusal

SUFFIX = ".prompt.txt"
MOST_BYTES = 1024
LENGTH = 4
"""Digits in a new prompt."""
SHORTEST, LONGEST = 3, 8
"""Digits in a prompt from elsewhere. Fewer could be guessed."""


def new_prompt() -> str:
    """Digits that nobody can predict. All differ, since a repeat is easily slurred into one."""
    return "".join(secrets.SystemRandom().sample(digits, LENGTH))


def parse_prompt(text: str) -> str:
    """The digits in `text`, which may have white space around and between them.

    Raises:
        StationError: If it holds anything else, or too few or too many digits.
    """
    prompt = "".join(text.split())
    if not re.fullmatch(f"[0-9]{{{SHORTEST},{LONGEST}}}", prompt):
        raise StationError(
            f"A prompt is {SHORTEST} to {LONGEST} digits, such as 4821, not {text.strip()[:30]!r}."
        )
    return prompt


def is_prompt(path: Path) -> bool:
    """Whether the file's name marks it as the prompt of a take, as `01.prompt.txt` does."""
    return path.name.lower().endswith(SUFFIX)


def read_prompt(path: Path) -> str:
    """The digits in a text file in UTF-8, UTF-16 or UTF-32.

    Raises:
        MediaError: If it cannot be read, or holds anything but a prompt.
    """
    with opened(path) as file:
        content = file.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise refusal(path, "is too long for a prompt")
    try:
        return parse_prompt(content.decode(json.detect_encoding(content), "replace"))
    except StationError as error:
        raise refusal(path, f"holds no prompt. {error}".removesuffix(".")) from error
