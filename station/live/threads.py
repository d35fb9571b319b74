"""The threads between the devices and an activity: one each for video, audio and recognition."""

import threading
import time
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import replace

from station.core.biometrics import Modality
from station.engine.liveness import Delay
from station.engine.search import Engine
from station.live.activity import FACE_AND_VOICE, Activity, Observation
from station.live.audio import AudioAnalyzer
from station.live.video import VideoAnalyzer, VideoObservation
from station.live.view import LiveView, SteadyHint
from station.media import speaker
from station.media.devices import Camera, Frame, Microphone

LISTEN_SECONDS, IDLE_LISTEN_SECONDS = 1 / 30, 0.1
"""The time between reads of the microphone, and the same while the room is empty and quiet."""
FRAME_SECONDS = 0.1
"""The longest wait for a frame, and so for the thread to notice that it should stop."""
BACKLOG = 1200
"""Observations that may wait for recognition: about 20 s."""
RECOVERY_SECONDS = 1.5
REMIND_SECONDS = 60.0
"""A fault that comes back sooner than this is not told again."""
JOIN_SECONDS = 5.0


class CaptureThreads:
    """Feeds what a camera and a microphone capture to `activity`, in real time.

    Args:
        engine: Its method finds the faces.
        camera: Opened by `start`, if the face is wanted.
        microphone: Opened by `start`, if the voice is wanted.
        on_error: Called on one of these threads with any fault. The thread then carries on.
    """

    def __init__(
        self,
        engine: Engine,
        camera: Camera,
        microphone: Microphone,
        *,
        on_error: Callable[[BaseException], None],
    ) -> None:
        self.engine, self.camera, self.microphone = engine, camera, microphone
        self.activity: Activity | None = None
        self.modalities = frozenset[Modality]()
        """The modalities whose devices are on."""
        self.delays = defaultdict[tuple[str, str], Delay](Delay)
        """By the names of a camera and a microphone, since each pair has its own."""
        self._on_error = on_error
        self._run: _Run | None = None

    def start(self, modalities: frozenset[Modality] = FACE_AND_VOICE) -> None:
        """Open the devices of these modalities and no others."""
        self.stop()
        if Modality.FACE in modalities:
            self.camera.start()
        if Modality.VOICE in modalities:
            self.microphone.start()
        if modalities:
            self.modalities, self._run = modalities, _Run(self, self._on_error)

    def stop(self) -> None:
        """Release the devices, and wait for the threads to end."""
        if run := self._run:
            self.modalities, self._run = frozenset(), None
            run.stopped.set()
            self.camera.stop()
            self.microphone.stop()
            run.join()

    def set_devices(self, camera: Camera, microphone: Microphone) -> None:
        """Go on with other devices."""
        modalities = self.modalities
        self.stop()
        self.camera, self.microphone = camera, microphone
        self.start(modalities)

    def view(self) -> LiveView:
        """What to draw now. Never blocks."""
        run = self._run
        return run.view() if run else LiveView()


class _Run:
    """The threads and their data from one `start` to its `stop`. Nothing captured outlives it."""

    def __init__(self, owner: CaptureThreads, on_error: Callable[[BaseException], None]) -> None:
        self.stopped = threading.Event()
        self._owner, self._on_error = owner, on_error
        self._camera, self._microphone = owner.camera, owner.microphone
        self._video: VideoAnalyzer | None = None
        self._audio = AudioAnalyzer()
        self._hint = SteadyHint()
        self._picture = LiveView()
        self._frame_time = self._newest = 0.0
        self._was_playing = False
        self._backlog: deque[tuple[Activity, Observation]] = deque(maxlen=BACKLOG)
        self._arrived = threading.Event()
        self._threads = [
            threading.Thread(target=self._repeat, args=(step,), name=f"capture{step.__name__}")
            for step in (self._watch, self._listen, self._recognize)
        ]
        for thread in self._threads:
            thread.daemon = True
            thread.start()

    def join(self) -> None:
        self._arrived.set()
        for thread in self._threads:
            if thread is not threading.current_thread():
                thread.join(JOIN_SECONDS)

    def view(self) -> LiveView:
        picture = self._picture
        # With no face to keep in step with, the picture need not wait for a search.
        newest = None if picture.face else self._camera.latest()
        return replace(
            self._audio.view,
            frame=newest.image if newest else picture.frame,
            face=picture.face,
            others=picture.others,
            hint=picture.hint,
            camera_problem=self._camera.problem,
            microphone_problem=self._microphone.problem,
        )

    def _repeat(self, step: Callable[[], None]) -> None:
        last, last_time = "", 0.0
        while not self.stopped.is_set():
            try:
                step()
            except Exception as error:
                if repr(error) != last or time.monotonic() - last_time > REMIND_SECONDS:
                    self._on_error(error)
                last, last_time = repr(error), time.monotonic()
                self.stopped.wait(RECOVERY_SECONDS)
                self._backlog.clear()

    def _watch(self) -> None:
        frame = self._camera.wait(self._frame_time, FRAME_SECONDS)
        method, problem = self._owner.engine.method, self._camera.problem
        if frame:
            self._frame_time = frame.time
        if problem or (frame is None and self._camera.latest() is None):
            self._video = None
            self._picture = LiveView()
            self._tell(VideoObservation(self._frame_time, method, problem=problem))
        elif frame:
            if self._video is None or self._video.method is not method:
                self._video = VideoAnalyzer(method)
            seen = self._video.analyze(frame)
            self._picture = self._draw(frame, seen)
            self._tell(seen)

    def _draw(self, frame: Frame, seen: VideoObservation) -> LiveView:
        """The picture, with the box on the face that the activity follows."""
        tracking, activity = seen.tracking, self._owner.activity
        followed = activity.followed if activity else None
        face = next((f.face for f in tracking.faces if f.track == followed), tracking.face)
        others = tuple(f for f in (tracking.face, *tracking.others) if f and f is not face)
        hint = seen.hint or (self._audio.hint if seen.visitor else None)
        return LiveView(frame.image, face, others, self._hint.update(hint, frame.time))

    def _listen(self) -> None:
        picture = self._picture
        is_idle = picture.frame is not None and not (picture.face or self._audio.view.speech.any())
        self.stopped.wait(IDLE_LISTEN_SECONDS if is_idle else LISTEN_SECONDS)
        sound, problem = self._microphone.read(), self._microphone.problem
        # This sound was made at any time since the last read.
        playing = speaker.is_playing()
        if playing or self._was_playing or problem:
            self._audio.reset()
            sound = replace(sound, audio=sound.audio[:0])
        self._was_playing = playing
        delay = self._owner.delays[self._camera.name, self._microphone.name]
        for heard in self._audio.analyze(sound):
            self._tell(replace(heard, problem=problem, delay=delay))

    def _tell(self, observation: Observation) -> None:
        if (activity := self._owner.activity) and not self.stopped.is_set():
            self._newest = max(self._newest, observation.time)
            self._backlog.append((activity, observation))
            self._arrived.set()

    def _recognize(self) -> None:
        if not self._backlog:
            self._arrived.wait(FRAME_SECONDS)
            self._arrived.clear()
            return
        activity, observation = self._backlog.popleft()
        if activity is self._owner.activity:
            activity.lag = self._newest - observation.time
            activity.observe(observation)
