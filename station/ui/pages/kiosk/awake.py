"""Keeps the screen on and unlocked while the kiosk is up."""

import logging
import threading

_log = logging.getLogger(__name__)


def keep_awake(until: threading.Event) -> None:
    """Keep the screen on `until` the event is set. It returns at once: a thread does the work."""
    threading.Thread(target=_hold, args=(until,), name="awake", daemon=True).start()


def _hold(until: threading.Event) -> None:
    from wakepy import keep

    def note(result: object) -> None:
        _log.info("This desktop offers no way to keep the screen awake.")

    with keep.presenting(on_fail=note):
        until.wait()
