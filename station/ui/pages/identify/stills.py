"""A probe that came from files or from the iris camera, shown in the live view's place."""

from dataclasses import replace

import cv2
from PySide6.QtWidgets import QWidget

from station.core import wording
from station.core.biometrics import Modality, Take
from station.engine.probe import Presentation
from station.face.geometry import FaceFinder
from station.face.sample import FaceSample, choose
from station.iris.sample import IrisSample
from station.live.guidance import explain
from station.live.view import LiveView
from station.live.wording import say
from station.ui.plots.sound import SoundView
from station.ui.theme.scale import M
from station.ui.widgets.camera import CameraView, Words
from station.ui.widgets.layout import Card, column
from station.ui.widgets.pictures import IrisView
from station.voice.mfcc import mfcc
from station.voice.sample import VoiceSample

LONGEST = 1280


def view_of(found: Presentation, take: Take, finder: FaceFinder) -> LiveView:
    """The samples `found` in `take`, as the live view draws them. It runs `finder`, so is slow."""
    best = {modality: samples[0] for modality, samples in found.samples.items()}
    view = LiveView(microphone_problem=wording.sentence(found.problems.get(Modality.VOICE)))
    if isinstance(voice := best.get(Modality.VOICE), VoiceSample):
        view = LiveView(waveform=voice.data, speech=voice.speech, mfcc=mfcc(voice.data))
    if take.frames:
        frame = take.frames[len(take.frames) // 2]
        if (scale := LONGEST / max(frame.shape)) < 1:
            frame = cv2.resize(frame, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        faces = finder(frame)
        face = choose(faces, frame)[0] if faces else None
        others = tuple(other for other in faces if other is not face)
        hint = explain(found.problems.get(Modality.FACE))
        return replace(view, frame=frame, face=face, others=others, hint=hint)
    if isinstance(sample := best.get(Modality.FACE), FaceSample):
        return replace(view, frame=sample.data, face=sample.face)
    return view


class StillsPane(QWidget):
    """The picture, the iris and the sound of one probe, each only if it has one."""

    def __init__(self) -> None:
        super().__init__()
        self.picture, self.sound = CameraView(is_live=False), SoundView(is_live=False)
        self.iris = IrisView()
        self._iris_card = Card("", self.iris, margin=M)
        self.setLayout(column((self.picture, 1), (self._iris_card, 1), self.sound, gap=M))

    def show_probe(self, found: Presentation, view: LiveView) -> None:
        """Show the samples in `found`. `view` comes from `view_of`."""
        iris = next(iter(found.samples.get(Modality.IRIS, ())), None)
        if isinstance(iris, IrisSample):
            self.iris.show_sample(iris)
        self._iris_card.setVisible(iris is not None)
        self.picture.setVisible(view.frame is not None or iris is None)
        self.picture.show_frame(view.frame, view.face, view.others)
        self.picture.say(Words(say(view.hint), "No picture to show" if view.frame is None else ""))
        self.sound.setVisible(Modality.VOICE in {*found.samples, *found.problems})
        self.sound.show_view(view)
