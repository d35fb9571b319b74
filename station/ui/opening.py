"""Opening a session. The engine is slow to import, so this module is loaded off the GUI thread."""

from contextlib import ExitStack

import numpy as np

from station.core.progress import Progress
from station.demo.show import Show
from station.engine.methods import NAMES, load_method
from station.engine.station import Station
from station.errors import ModelError
from station.gallery.store import Gallery
from station.live.source import Source
from station.media.camera import OpenCvCamera
from station.media.microphone import PortAudioMicrophone
from station.media.replay import Replay
from station.ui.preferences import Preferences
from station.ui.recognizers import fallback_warning, warm
from station.ui.session import Launch, Mode, Session
from station.ui.snapshot import Snapshot


def open_session(
    launch: Launch, mode: Mode, preferences: Preferences, progress: Progress
) -> Session:
    name = launch.method or (preferences.method if preferences.method in NAMES else NAMES[0])
    with ExitStack() as undo:
        gallery = Gallery.open(launch.gallery) if mode is Mode.OWN else Gallery.temporary()
        undo.callback(gallery.close)
        show = Show(Replay(), launch.corpus) if mode is Mode.DEMO else None
        if show is not None:
            undo.callback(show.close)
        try:
            method = load_method(name, launch.models)
            # The live view needs the detector at once, so a damaged one must show before it starts.
            method.finder(np.zeros((120, 160, 3), np.uint8))
            if show is not None:
                warm(method)  # A damaged model must show before the cast is half enrolled.
            station, warning = Station(gallery, method, progress=progress), ""
        except ModelError as error:
            station = Station(gallery, load_method(name, None), progress=progress)
            warning = fallback_warning(error)
        if show is not None:
            show.enroll(station, progress)
        snapshot = Snapshot.of(station)
        undo.pop_all()
    source = show or Source(*real_devices(preferences))
    return Session(mode, station, snapshot, source, launch.models, warning)


def real_devices(preferences: Preferences) -> tuple[OpenCvCamera, PortAudioMicrophone]:
    return OpenCvCamera(preferences.camera), PortAudioMicrophone(preferences.microphone)
