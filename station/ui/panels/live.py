"""The camera above the sound. It holds the devices for as long as it is on show."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from station.core.biometrics import Modality
from station.live.activity import Activity
from station.live.guidance import Cue, Message
from station.live.view import LiveView
from station.live.wording import say
from station.ui.plots.sound import SoundView
from station.ui.session.feed import Feed
from station.ui.session.language import system_language
from station.ui.theme.colours import Tone
from station.ui.theme.scale import M
from station.ui.widgets.camera import CameraView, Words
from station.ui.widgets.layout import Card, column
from station.ui.widgets.states import EmptyState


class LivePane(QWidget):
    """The live view. `remedies` are the buttons that show when the camera gives no picture."""

    ticked = Signal()

    def __init__(self, feed: Feed, *remedies: QWidget) -> None:
        super().__init__()
        self._feed = feed
        self._activity: Activity | None = None
        self._hint, self._language = "", system_language()
        self.camera = CameraView(is_mirrored=feed.source.is_real)
        self.sound = SoundView()
        self.no_picture = EmptyState("camera", "No picture", "", *remedies, tone=Tone.WARNING)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.camera)
        self._stack.addWidget(Card("", self.no_picture))
        self.setLayout(column((self._stack, 1), self.sound, gap=M))
        self._feed.ticked.connect(self._show_view)

    def set_activity(self, activity: Activity | None) -> None:
        """Feed the devices to `activity` whenever the pane is on show. None releases them."""
        self._activity = activity
        self.sound.setVisible(activity is None or Modality.VOICE in activity.modalities)
        self._follow()

    def prompt(self, prompt: Message | None, digits: str, heard: int = 0) -> None:
        """Show a prompt over the picture, with the first `heard` of its digits lit."""
        is_for_operator = prompt is not None and prompt.cue is Cue.PROBLEM
        words = say(prompt, None if is_for_operator else self._language)
        self.camera.say(Words(self._hint, words, digits, heard))

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The sound takes what a 4:3 picture leaves, so that little of the picture is cropped."""
        self._stack.setMaximumHeight(self.width() * 3 // 4)
        spare = self.height() - M - self._stack.maximumHeight()
        self.sound.setFixedHeight(min(max(spare, 128), self.height() * 3 // 8))

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def hideEvent(self, event: QHideEvent) -> None:
        self._release()

    def _follow(self) -> None:
        if self._activity is not None and self.isVisible():
            self._feed.lend(self, self._activity)
        else:
            self._release()

    def _release(self) -> None:
        self._feed.release(self)
        self.camera.show_frame(None)  # The next to come must not see who was here last.
        self.sound.show_view(LiveView())

    def _show_view(self, view: LiveView) -> None:
        if self._feed.holder is not self:
            return
        is_watching = self._activity is not None and Modality.FACE in self._activity.modalities
        hint = say(view.hint, self._language)
        self._hint = hint if is_watching else "Voice only: the camera is off"
        self._stack.setCurrentIndex(bool(view.camera_problem))
        self.no_picture.advice.setText(view.camera_problem)
        self.camera.show_frame(view.frame, view.face, view.others)
        self.sound.show_view(view)
        self.ticked.emit()
