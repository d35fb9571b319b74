"""A few visits by generated people, judged once and then played over and over.

Playing needs no recognizer, and nothing here touches a gallery: the people exist only in memory.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from station.core.biometrics import RATE, Array, Image, Modality, Take
from station.core.progress import Progress, silent
from station.demo.people import CAST, STRANGERS, SyntheticPerson
from station.demo.script import TAKES
from station.demo.studio import forget_paintings
from station.engine.decision import decide
from station.engine.method import Method
from station.engine.result import Decision, Result
from station.engine.watchlist import Watchlist, stand_in
from station.face.geometry import Face
from station.live.audio import AudioAnalyzer
from station.live.view import FRAMES, SECONDS, LiveView
from station.media.devices import Sound
from station.media.scenes import room_noise
from station.voice.spectrum import FRAMES_PER_SECOND, HOP

ENROLLED = CAST[:6]
VISITORS = (CAST[0], CAST[3], STRANGERS[0], CAST[5])
FRAME_SECONDS = 0.08
LEAD_SECONDS = 1.0
"""A visitor is in view for this long before they speak."""
SCENE_SECONDS = SECONDS + 5.0
"""They move for as long as the view of the sound lasts, and then hold still beside the result."""


@dataclass(frozen=True, eq=False)
class Scene:
    """One visit."""

    pictures: Sequence[Array]
    """As JPEG, which takes a thirtieth of the memory."""
    faces: Sequence[Face | None]
    sound: LiveView
    """As it is when the visitor has finished."""
    by_face: Result
    """What is known before they have spoken. As in a walk-up, it names nobody."""
    result: Result

    def view(self, seconds: float) -> LiveView:
        """What the devices show so long after the visitor came."""
        index = int(np.clip((seconds - LEAD_SECONDS) // FRAME_SECONDS, 0, len(self.pictures) - 1))
        heard = min(round(seconds * FRAMES_PER_SECOND), FRAMES)
        return LiveView(
            frame=cv2.imdecode(self.pictures[index], cv2.IMREAD_COLOR),
            face=self.faces[index],
            waveform=_so_far(self.sound.waveform, heard * HOP),
            speech=_so_far(self.sound.speech, heard),
            mfcc=_so_far(self.sound.mfcc, heard),
        )


def enroll(method: Method, progress: Progress = silent) -> tuple[Watchlist, dict[int, Image]]:
    """`ENROLLED` as a watchlist of `method`, and a picture of each one's face by ID."""
    samples, faces = {}, {}
    for id, person in enumerate(ENROLLED):
        progress("Enrolling", id, len(ENROLLED))
        takes = [method.acquire(person.take(take), enrolling=True) for take in range(TAKES)]
        found = [sample for take in takes for own in take.samples.values() for sample in own]
        samples[stand_in(id, person.name)] = found
        if pictures := [sample.data for sample in found if sample.modality is Modality.FACE]:
            faces[id] = pictures[0]
        forget_paintings()
    return Watchlist.of(method, samples), faces


def film(watchlist: Watchlist, person: SyntheticPerson) -> Scene:
    """A visit by `person`, who is searched for in `watchlist`."""
    method, pictures, faces = watchlist.method, [], []
    frames, audio = person.film(TAKES, 1 / FRAME_SECONDS)
    for frame in frames:
        pictures.append(cv2.imencode(".jpg", frame)[1])
        faces.append(max(method.finder(frame), key=lambda face: face.width, default=None))
    forget_paintings()
    track, start = room_noise(0, SECONDS * RATE), round(LEAD_SECONDS * RATE)
    speech = audio[: len(track) - start]
    track[start : start + len(speech)] = speech
    analyzer = AudioAnalyzer()
    for second in range(SECONDS):
        analyzer.analyze(Sound(track[second * RATE : (second + 1) * RATE], second))
    comparison = watchlist.compare(method.probe(Take(person.name, (frame,), audio)))
    return Scene(
        pictures,
        faces,
        analyzer.view,
        replace(decide(method, comparison.only(Modality.FACE)), decision=Decision.RETRY),
        decide(method, comparison),
    )


def _so_far(whole: Array, count: int) -> Array:
    """The first `count` rows of `whole`, at the end of an array of zeros of the same shape."""
    return np.concatenate([np.zeros_like(whole[count:]), whole[:count]])
