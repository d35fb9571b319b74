"""Short messages for the operator, which the window shows over any page."""

from PySide6.QtCore import QObject, Signal

from station.ui.theme.colours import Tone


class Notices(QObject):
    """Pages post sentences here, and the window shows each as a toast."""

    posted = Signal(str, object)
    """A sentence and its `Tone`."""

    def say(self, sentence: str, tone: Tone = Tone.GOOD) -> None:
        """Show a sentence for a while. Any thread may call it."""
        self.posted.emit(sentence, tone)

    def complain(self, sentence: str) -> None:
        """Show a sentence as a failure."""
        self.say(sentence, Tone.BAD)
