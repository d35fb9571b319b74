"""The word, the icon and the tone of each decision, the same on every page."""

from typing import NamedTuple

from station.core.languages import translatable
from station.ui.theme.colours import Tone


class Outcome(NamedTuple):
    word: str
    icon: str
    tone: Tone


OUTCOMES = {
    "match": Outcome(translatable("Match"), "good", Tone.GOOD),
    "unknown": Outcome(translatable("Unknown"), "unknown", Tone.NEUTRAL),
    "conflict": Outcome(translatable("Conflict"), "warning", Tone.BAD),
    "retry": Outcome(translatable("Retry"), "retry", Tone.WARNING),
}
"""By `Decision`, or by its text as the history keeps it."""
DISPUTED = Outcome("Disputed", "close", Tone.BAD)
