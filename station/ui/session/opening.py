"""Opening a session. The engine is slow to import, so this module is loaded off the GUI thread."""

from contextlib import ExitStack

import station
from station.app.demo import enroll_regulars
from station.app.desk import Desk
from station.app.guests import GuestDesk
from station.app.models import Warn
from station.app.preferences import Preferences
from station.app.storage import expect_unlock_prompts
from station.core.progress import Progress
from station.demo.show import Show
from station.engine.methods import NAMES
from station.live.source import CaptureSource
from station.media.camera import OpenCvCamera
from station.media.microphone import PortAudioMicrophone
from station.media.replay import Replay
from station.ui.session.launch import Launch, Mode, Opened

GUEST_NOTICE = "Guest mode: everyone enrolled now is erased when you leave it or close the station."


def open_desk(
    launch: Launch,
    mode: Mode,
    preferences: Preferences,
    passphrase_hash: str,
    warn: Warn,
    progress: Progress,
) -> Opened:
    """Open the gallery, the recognizers and the source of visitors that `mode` calls for.

    `passphrase_hash` is that of the real gallery's operator, who also guards a temporary one.
    """
    expect_unlock_prompts()
    method = launch.method or (preferences.method if preferences.method in NAMES else NAMES[0])
    with ExitStack() as undo:
        if mode is Mode.OWN:
            desk = station.open(launch.gallery, models=launch.models, method=method, warn=warn)
            desk.link.warns_of_outages = False  # A banner tells of them.
            desk.events.start()
        else:
            make = GuestDesk if mode is Mode.GUEST else Desk.temporary
            desk = make(
                models=launch.models, method=method, warn=warn, passphrase_hash=passphrase_hash
            )
        undo.callback(desk.close)
        # The live view needs the face finder at once. The rest can load while it is on show.
        desk.models.warm_up(finder_only=mode is not Mode.DEMO, progress=progress)
        source = CaptureSource(
            *real_devices(preferences), notice=GUEST_NOTICE if mode is Mode.GUEST else ""
        )
        if mode is Mode.DEMO:
            source = show = Show(Replay(), launch.corpus)
            undo.callback(show.close)
            enroll_regulars(desk, show.regulars, progress)
        opened = Opened(mode, desk, desk.people.roster(), source)
        undo.pop_all()
    return opened


def real_devices(preferences: Preferences) -> tuple[OpenCvCamera, PortAudioMicrophone]:
    """The camera and the microphone that `preferences` name. Neither is started."""
    return OpenCvCamera(preferences.camera), PortAudioMicrophone(preferences.microphone)
