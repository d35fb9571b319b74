"""The word, the icon and the tone of each decision, the same on every page."""

from typing import NamedTuple

from station.ui.theme.colours import Tone


class Outcome(NamedTuple):
    word: str
    icon: str
    tone: Tone


OUTCOMES = {
    "match": Outcome("Match", "good", Tone.GOOD),
    "unknown": Outcome("Unknown", "unknown", Tone.NEUTRAL),
    "conflict": Outcome("Conflict", "warning", Tone.BAD),
    "retry": Outcome("Retry", "retry", Tone.WARNING),
}
"""By `Decision`, or by its text as the history keeps it."""
DISPUTED = Outcome("Disputed", "close", Tone.BAD)
