"""The threads between the devices and the window: one watches, one listens and one recognizes."""

import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace

from station.core.biometrics import Modality
from station.engine.station import Station
from station.live.activity import FACE_AND_VOICE, Activity
from station.live.ears import Ears, Hearing
from station.live.eyes import Eyes, Sight
from station.live.view import LiveView, SteadyHint
from station.media import speaker
from station.media.devices import Camera, Microphone

LISTEN_SECONDS = 1 / 30
FRAME_SECONDS = 0.1
"""The longest wait for a frame, and so for the thread to notice that it should stop."""
BACKLOG = 1200
"""Observations that may wait for recognition: about 20 s."""
RECOVERY_SECONDS = 1.5
REMIND_SECONDS = 60.0
"""A fault that comes back sooner than this is not told again."""
JOIN_SECONDS = 5.0


class Desk:
    """`on_error` is called on the desk's own threads, which then carry on."""

    def __init__(
        self,
        station: Station,
        camera: Camera,
        microphone: Microphone,
        *,
        on_error: Callable[[BaseException], None],
    ) -> None:
        self.station, self.camera, self.microphone = station, camera, microphone
        self.activity: Activity | None = None
        self.modalities = frozenset[Modality]()
        """Those whose devices are on."""
        self._on_error = on_error
        self._shift: _Shift | None = None

    def start(self, modalities: frozenset[Modality] = FACE_AND_VOICE) -> None:
        """Open the devices of these modalities and no others."""
        self.stop()
        if Modality.FACE in modalities:
            self.camera.start()
        if Modality.VOICE in modalities:
            self.microphone.start()
        if modalities:
            self.modalities, self._shift = modalities, _Shift(self, self._on_error)

    def stop(self) -> None:
        if shift := self._shift:
            self.modalities, self._shift = frozenset(), None
            shift.stopped.set()
            self.camera.stop()
            self.microphone.stop()
            shift.join()

    def set_devices(self, camera: Camera, microphone: Microphone) -> None:
        modalities = self.modalities
        self.stop()
        self.camera, self.microphone = camera, microphone
        self.start(modalities)

    def view(self) -> LiveView:
        shift = self._shift
        return shift.view() if shift else LiveView()


class _Shift:
    """From one `start` to its `stop`, so that nothing seen or heard outlives it."""

    def __init__(self, desk: Desk, on_error: Callable[[BaseException], None]) -> None:
        self.stopped = threading.Event()
        self._desk, self._on_error = desk, on_error
        self._camera, self._microphone = desk.camera, desk.microphone
        self._eyes: Eyes | None = None
        self._ears = Ears()
        self._hint = SteadyHint()
        self._picture = LiveView()
        self._frame_time = 0.0
        self._was_playing = False
        self._backlog: deque[tuple[Activity, Sight | Hearing]] = deque(maxlen=BACKLOG)
        self._arrived = threading.Event()
        self._threads = [
            threading.Thread(target=self._repeat, args=(step,), name=f"desk{step.__name__}")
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
            self._ears.view,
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
        method, problem = self._desk.station.method, self._camera.problem
        if frame:
            self._frame_time = frame.time
        if problem or (frame is None and self._camera.latest() is None):
            self._eyes = None
            self._picture = LiveView()
            self._tell(Sight(self._frame_time, method, problem=problem))
        elif frame:
            if self._eyes is None or self._eyes.method is not method:
                self._eyes = Eyes(method)
            sight = self._eyes.look(frame)
            advice = sight.advice or (self._ears.advice if sight.visitor else "")
            hint = self._hint.update(advice, frame.time)
            self._picture = LiveView(frame.image, sight.tracking.face, sight.tracking.others, hint)
            self._tell(sight)

    def _listen(self) -> None:
        self.stopped.wait(LISTEN_SECONDS)
        sound, problem = self._microphone.read(), self._microphone.problem
        # This sound was made at any time since the last read.
        playing = speaker.is_playing()
        if playing or self._was_playing or problem:
            self._ears.reset()
            sound = replace(sound, audio=sound.audio[:0])
        self._was_playing = playing
        for hearing in self._ears.listen(sound):
            self._tell(replace(hearing, problem=problem))

    def _tell(self, observation: Sight | Hearing) -> None:
        if (activity := self._desk.activity) and not self.stopped.is_set():
            self._backlog.append((activity, observation))
            self._arrived.set()

    def _recognize(self) -> None:
        if not self._backlog:
            self._arrived.wait(FRAME_SECONDS)
            self._arrived.clear()
            return
        activity, observation = self._backlog.popleft()
        if activity is self._desk.activity:
            activity.observe(observation)
