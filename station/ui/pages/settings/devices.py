"""Which camera, microphone and iris camera to use."""

from PySide6.QtGui import QShowEvent

from station.media.camera import list_cameras
from station.media.microphone import list_microphones
from station.ui.session.feed import Feed
from station.ui.session.preferences import PreferencesModel
from station.ui.tasks import Tasks
from station.ui.theme.scale import M
from station.ui.widgets.controls import Button, Choice
from station.ui.widgets.layout import Card, add, field
from station.ui.widgets.text import Label


class DevicesCard(Card):
    def __init__(self, feed: Feed, preferences: PreferencesModel, tasks: Tasks) -> None:
        super().__init__("Devices", gap=M)
        self._preferences, self._tasks = preferences, tasks
        self.camera = Choice("Camera", chosen=lambda name: preferences.change(camera=name))
        self.microphone = Choice(
            "Microphone", chosen=lambda name: preferences.change(microphone=name)
        )
        self.iris = Choice("Iris camera", chosen=lambda name: preferences.change(iris_camera=name))
        add(self.header, Button("Refresh", self._list_devices, icon="retry", role="quiet"))
        hint = "A second, near-infrared camera. Without one, irises come from image files."
        add(
            self.body,
            field("Camera", self.camera),
            field("Microphone", self.microphone),
            field("Iris camera", self.iris, hint),
        )
        if not feed.source.is_real:
            add(self.body, Label("Replayed devices are in use.", "caption"))
            self.setEnabled(False)
        self._offer(([], []))

    def showEvent(self, event: QShowEvent) -> None:
        if self.isEnabled():
            self._list_devices()

    def _list_devices(self) -> None:
        self._tasks.run(
            lambda progress: (list_cameras(), list_microphones()), done=self._offer, owner=self
        )

    def _offer(self, found: tuple[list[str], list[str]]) -> None:
        (cameras, microphones), wanted = found, self._preferences.current
        for choice, names, name, usual in (
            (self.camera, cameras, wanted.camera, _automatic(cameras)),
            (self.microphone, microphones, wanted.microphone, _automatic(microphones)),
            (self.iris, cameras, wanted.iris_camera, "None"),
        ):
            absent = [(f"{name} (not connected)", name)] if name and name not in names else []
            choice.offer([(usual, ""), *((each, each) for each in names), *absent])
            choice.select(name)


def _automatic(names: list[str]) -> str:
    return "Automatic" if names else "Automatic (none is connected)"
