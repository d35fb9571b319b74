"""Play a corpus's videos to the walk-up, so that what is measured is what visitors get."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from station.core.progress import Progress, silent
from station.core.reasons import Code
from station.engine.decision import decide
from station.engine.method import Method
from station.engine.probe import Probe
from station.engine.result import Decision, Result
from station.engine.watchlist import Watchlist
from station.evaluation.corpus import CorpusEntry
from station.evaluation.measures.rates import Rate, rate
from station.evaluation.protocol.trials import EnrolledCorpus, map_with_progress
from station.live.recorded import is_video, walk_up_with
from station.media.takes import TakeFiles


@dataclass(frozen=True)
class WalkUps:
    """The walk-up's first decision on each probe that is a video."""

    named: Rate
    """Takes of enrolled people that got the right name."""
    wrong_name: Rate
    """Takes of enrolled people that got another's name."""
    strangers_named: Rate
    retry: Rate
    """Takes of anyone that ended in a request to try again."""
    reasons: Mapping[Code, int]
    """How often each reason left an enrolled person without a name."""


@dataclass(frozen=True, eq=False)
class _Searcher:
    watchlist: Watchlist
    fpir: float

    @property
    def method(self) -> Method:
        return self.watchlist.method

    def identify(self, probe: Probe, *, share: float = 1.0) -> Result:
        return decide(self.method, self.watchlist.compare(probe), fpir=self.fpir * share)


def walk_ups(
    enrollment: EnrolledCorpus,
    entries: Sequence[CorpusEntry],
    *,
    fpir: float,
    progress: Progress = silent,
) -> WalkUps | None:
    """Measure the walk-up on those of `entries` that are videos. None if there is no such take.

    Args:
        enrollment: The people to search among.
        entries: The probes.
        fpir: The share of strangers who may be named.
        progress: Told of each take that is done.
    """
    videos = [(s.subject, s.files) for s in entries if s.files and is_video(s.files)]
    if not videos:
        return None
    searcher = _Searcher(enrollment.watchlist, fpir)

    def play(video: tuple[str, TakeFiles]) -> tuple[str, str | None, Decision, Code | None]:
        result = walk_up_with(searcher, video[1])
        name = result.subject.name if result.subject else None
        return video[0], name, result.decision, result.reason.code if result.reason else None

    played = map_with_progress(play, videos, "Playing the videos", progress)
    mated = [(who, name, code) for who, name, _, code in played if who in enrollment.reviews]
    strangers = [(who, name) for who, name, _, _ in played if who not in enrollment.reviews]
    people = [who for who, _, _ in mated]
    return WalkUps(
        named=rate([name == who for who, name, _ in mated], people),
        wrong_name=rate([name not in (None, who) for who, name, _ in mated], people),
        strangers_named=rate([bool(name) for _, name in strangers], [who for who, _ in strangers]),
        retry=rate([row[2] is Decision.RETRY for row in played], [row[0] for row in played]),
        reasons=dict(Counter(code for _, name, code in mated if code and not name).most_common()),
    )
