"""`station watch`: the walk-up without a window."""

from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from station.app.logs import explain
from station.cli.common import PATH, progress_bar, recognizing_desk, say, shared_options, show
from station.cli.identify import verdict

if TYPE_CHECKING:
    from station.app.desk import Desk
    from station.engine.result import Result
    from station.live.walkup import WalkUpState


@click.command()
@click.option(
    "--replay", "folder", type=PATH, metavar="DIR", help="Play each take below DIR as a visitor."
)
@click.option("--webhook", metavar="URL", help="Post events here, in place of the setting.")
@click.option(
    "--mqtt", metavar="URL", help="Publish events to this broker, in place of the setting."
)
@shared_options
def watch(
    folder: Path | None, webhook: str | None, mqtt: str | None, as_json: bool, **where: Any
) -> None:
    """Recognize whoever steps up to the camera: a line for each decision, until Ctrl-C.

    The camera and the microphone are those chosen in the window's settings. What the visitor is
    asked to do, such as the digits to say, goes to standard error. A replay sends events only to
    the receivers that are named here, and never to those in the settings.
    """
    # It writes the history, and must see whoever is enrolled later, so it needs a real gallery.
    with recognizing_desk(**where, create=not (folder or where["gallery"])) as desk:
        if folder:
            desk.events.start(webhook=webhook or "", mqtt=mqtt or "")
            _replay(desk, folder, as_json=as_json)
            if waiting := desk.events.flush():
                say(f"Events that wait for the next run with the same address: {waiting}.")
        else:
            desk.events.start(webhook=webhook, mqtt=mqtt)
            with suppress(KeyboardInterrupt):  # It is the usual way to end.
                _watch(desk, as_json=as_json)


def _replay(desk: "Desk", folder: Path, *, as_json: bool) -> None:
    from station.app.watching import replay

    with progress_bar() as progress, closing(replay(desk, folder, progress=progress)) as results:
        for result in results:
            _show(result.presentation.name, result, as_json=as_json)


def _watch(desk: "Desk", *, as_json: bool) -> None:
    from station.app import watching
    from station.live import wording

    told = ""

    def tell(state: "WalkUpState") -> None:
        nonlocal told
        words = wording.say(state.prompt)
        words += f": {' '.join(state.digits)}" if state.digits else ""
        if words != told:
            say(told := words)

    desk.models.warm_up()
    source = watching.chosen_devices()
    status = watching.digit_status(desk, source, desk.settings)
    say(f"{wording.DIGIT_STATUS[status]}. Ctrl-C stops watching.")
    results = watching.watch(desk, source, on_state=tell, on_error=lambda e: say(explain(e)))
    with closing(results):
        for result in results:
            _show(f"{datetime.now().astimezone():%Y-%m-%d %H:%M:%S}", result, as_json=as_json)


def _show(heading: str, result: "Result", *, as_json: bool) -> None:
    checks = {"lips": result.presentation.live, "digits": result.presentation.digits}
    skipped = " and ".join(name for name, passed in checks.items() if passed is None)
    note = f" The {skipped} were not checked." if skipped and result.subject else ""
    show(f"{heading}: {verdict(result)}{note}", result.to_dict(), as_json=as_json)
