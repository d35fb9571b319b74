"""Chooses what the audience sees: the visitor, or with nobody there, the generated people."""

from dataclasses import replace
from time import monotonic

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QImage

from station.app.self_service import SelfService, Step
from station.core.progress import Progress
from station.demo import reel
from station.engine.method import Method
from station.live.activity import Activity
from station.live.view import SECONDS, LiveView
from station.live.walkup import Phase, WalkUp, WalkUpState
from station.ui.pages.audience.moment import Moment
from station.ui.session.feed import Feed
from station.ui.session.launch import Mode
from station.ui.session.portraits import Portraits
from station.ui.session.recognizers import Recognizers
from station.ui.tasks import Task, Tasks
from station.ui.widgets.pictures import portrait_of

EMPTY_SECONDS = 6.0
"""The demo begins when nobody has been there for this long."""


class Director(QObject):
    """Follows whichever page or kiosk has the devices. It never turns them on itself."""

    changed = Signal(object)
    """The new `Moment`."""

    def __init__(
        self, mode: Mode, feed: Feed, recognizers: Recognizers, portraits: Portraits, tasks: Tasks
    ) -> None:
        super().__init__(tasks)
        self._feed, self._recognizers, self._tasks = feed, recognizers, tasks
        self._live = Moment(
            is_private=mode is Mode.OWN,
            is_generated=feed.source.is_synthetic,
            is_mirrored=feed.source.is_real,
            portrait=portraits.get,
        )
        self.moment = self._live
        self.scenes: list[reel.Scene] = []
        self._faces: dict[int, QImage] = {}
        self._filmed_with: Method | None = None
        self._filming = Task("")
        self._attended_at = monotonic() - EMPTY_SECONDS
        self._scene, self._scene_began = 0, 0.0
        self._is_playing = False
        self._timer = QTimer(self, interval=round(1000 * reel.FRAME_SECONDS))
        self._timer.timeout.connect(self._tick)
        feed.ticked.connect(self._follow)

    def set_running(self, is_running: bool) -> None:
        """It does nothing while it is not running, as when its screen is unplugged."""
        (self._timer.start if is_running else self._timer.stop)()
        self._is_playing = False
        self._show(self._live)

    def stop(self) -> None:
        """Stop for good."""
        self._filming.cancel()
        self._timer.stop()
        self.deleteLater()

    def _follow(self, view: LiveView) -> None:
        if not self._timer.isActive():
            return
        state = _walk_up_of(self._feed.capture.activity)
        if state is None and self._live.is_private:
            view = LiveView()  # An enrollment at the operator's desk is no show.
        is_visited = state is not None and state.phase is not Phase.WAITING
        if view.face is not None or is_visited:
            self._attended_at, self._is_playing = monotonic(), False
        if not self._is_playing:
            result = state.result if state and is_visited else None
            is_decided = state is not None and state.phase is Phase.DECIDED
            view = replace(view, microphone_problem="")
            self._show(replace(self._live, view=view, result=result, is_decided=is_decided))

    def _tick(self) -> None:
        now = monotonic()
        if self._feed.holder is None and not self._is_playing:
            self._show(self._live)
        if now - self._attended_at < EMPTY_SECONDS:
            return
        if self._filmed_with is not self._recognizers.method and not self._recognizers.is_busy:
            self._film(self._recognizers.method)
        if not self.scenes:
            self._is_playing = False
            return
        if not self._is_playing or now - self._scene_began > reel.SCENE_SECONDS:
            self._scene, self._scene_began = self._scene + self._is_playing, now
            self._is_playing = True
        scene, seconds = self.scenes[self._scene % len(self.scenes)], now - self._scene_began
        is_decided = seconds >= SECONDS
        result = scene.result if is_decided else scene.by_face
        if not (is_decided and self.moment.result is result):
            view = scene.view(seconds)
            self._show(Moment(view, result, is_decided, False, True, portrait=self._faces.get))

    def _film(self, method: Method) -> None:
        """Each scene can be played as soon as it is made."""
        self._filming.cancel()
        self._filmed_with = method
        made: list[reel.Scene] = []
        self.scenes = made

        def work(progress: Progress) -> None:
            watchlist, faces = reel.enroll(method, progress)
            self._faces.update({id: portrait_of(face) for id, face in faces.items()})
            for person in reel.VISITORS:
                progress("Filming", len(made), len(reel.VISITORS))
                made.append(reel.film(watchlist, person))

        self._filming = self._tasks.run(work)

    def _show(self, moment: Moment) -> None:
        if moment is not self.moment:
            self.moment = moment
            self.changed.emit(moment)


def _walk_up_of(activity: Activity | None) -> WalkUpState | None:
    if isinstance(activity, SelfService):
        state = activity.state
        return state.walk_up if state.step in (Step.WALK_UP, Step.INVITATION) else None
    return activity.state if isinstance(activity, WalkUp) else None
