"""The guest kiosk: how long a real person takes, from stepping up to being welcomed."""

from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.bench import Bench, Figure
from station.app.guests import GuestDesk
from station.app.self_service import SelfService
from station.core.languages import ENGLISH
from station.live.source import CaptureSource
from station.media.files import read_take
from station.media.scenes import Scene, stage
from tests.visitors import QUIET_RATE, READING_SECONDS, Floor

INVITATION, CONSENT, NICKNAME = 3, 12, 2
"""The seconds that a guest is taken to spend on each. They read three words a second."""


def guests(bench: Bench) -> Iterator[Figure]:
    """On the videos' own clock. Their people say sentences, so the digits are not checked."""
    corpus = bench.corpora / "walk-up"
    people = sorted(folder.name for folder in (corpus / "enroll").iterdir())
    with GuestDesk(models=bench.models, method="standard", warn=print) as desk:
        service = SelfService(desk, CaptureSource(None, None), check_digits=False)
        floor = Floor(desk.engine(), service)
        visits = [_visit(floor, service, corpus, name) for name in people]
    seconds = [visit for visit in visits if visit is not None]
    yield Figure("guests welcomed by their own name", len(seconds), "", at_least=len(people))
    yield Figure("from stepping up to the welcome, median", median(seconds), "s")
    yield Figure("from stepping up to the welcome, slowest", max(seconds), "s", at_most=45)


def _visit(floor: Floor, service: SelfService, corpus: Path, name: str) -> float | None:
    """The seconds until `name` is welcomed. None if another is named, or their videos run out."""
    videos = [
        path for part in ("enroll", "dev") for path in sorted(corpus.glob(f"{part}/{name}/*"))
    ]
    picture = stage(read_take(videos[:1]), lead=0, tail=0).frame(1e-3).image
    floor.rate = QUIET_RATE
    floor.pause(4)
    arrived = floor.now
    for seconds, press in (
        (INVITATION, service.accept_invitation),
        (CONSENT, lambda: service.agree(ENGLISH)),
        (NICKNAME, lambda: service.enroll_as(name)),
    ):
        floor._show(Scene(seconds, picture=lambda _: picture))
        press()
    floor.rate = 12.5
    for video in videos:
        floor.states.clear()
        floor.play(read_take([video]), lead=READING_SECONDS, tail=1.2)
        for time, state in floor.states:
            if state.walk_up and state.walk_up.result and (named := state.walk_up.result.subject):
                return time - arrived if named.name == name else None
    return None
