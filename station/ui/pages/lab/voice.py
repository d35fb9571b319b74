"""The voice tab: the spectrogram and the pitch of the speech as it is compared."""

from functools import partial

from PySide6.QtWidgets import QStackedWidget

from station.core.biometrics import Audio
from station.evaluation.charts.chart import Chart, Raster
from station.lab.voice import DEPTH
from station.lab.voice_charts import voice_charts
from station.ui.newest import Newest
from station.ui.pages.lab.figure_card import FigureCard
from station.ui.tasks import Tasks
from station.ui.theme.scale import M
from station.ui.widgets.layout import Card, column, holder
from station.ui.widgets.states import EmptyState


class VoiceTab(QStackedWidget):
    def __init__(self, tasks: Tasks) -> None:
        super().__init__()
        self.spectrogram, self.pitch = FigureCard(tasks), FigureCard(tasks)
        self._speech: Audio | None = None
        self._charts: Newest[tuple[Raster, Chart]] = Newest(tasks, self, self._show_charts)
        advice = "Open a probe with a recording or a video to see its spectrogram and pitch."
        self._silent = Card("", EmptyState("voice", "This probe has no speech", advice))
        self._shown = holder(column((self.spectrogram, 4), (self.pitch, 3), gap=M))
        for state in (self._shown, self._silent):
            self.addWidget(state)

    def show_speech(self, clean: Audio | None, speech: Audio | None) -> None:
        """Picture `speech`, which is the `clean` speech after the lab's degradations."""
        before, self._speech = self._speech, speech
        if clean is None or speech is None:
            self._charts.drop()
            self.setCurrentWidget(self._silent)
        elif speech is not before:
            self._charts.ask(partial(voice_charts, clean, speech))

    def _show_charts(self, charts: tuple[Raster, Chart]) -> None:
        self.spectrogram.show_chart(charts[0], f"The loudest {DEPTH:g} dB, as it is compared")
        self.pitch.show_chart(charts[1], charts[1].note)
        self.setCurrentWidget(self._shown)
