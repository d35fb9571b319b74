"""Track the mouths of the talking corpora, as filmed and in every altered version."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from station.core.biometrics import RATE, Array, Audio, Take
from station.engine.video import follow_faces
from station.face.cascade import CascadeFinder
from station.face.geometry import FaceFinder
from station.face.motion import Lips
from station.face.sample import choose
from station.face.yunet import YuNet
from station.media.files import read_take
from station.voice.speech import find_speech
from tests.live.photos import WAYS, held
from training import films

FOLDERS = ("talking-heads", "walk-up/enroll", "walk-up/dev")


@dataclass(frozen=True, eq=False)
class Clip:
    """One video of a person speaking."""

    corpus: str
    person: str
    audio: Audio
    speech: Array
    versions: Mapping[tuple[str, str], dict[int, list[Lips]]]
    """By version and face finder, then by track."""


def track_clips(corpora: Path, models: Path) -> Iterator[Clip]:
    """Every video in `FOLDERS`. This takes a few minutes."""
    finders: dict[str, FaceFinder] = {"YuNet": YuNet(models), "cascades": CascadeFinder()}
    paths = [path for folder in FOLDERS for path in sorted((corpora / folder).glob("*/*"))]
    for number, path in enumerate(paths):
        take, corpus = read_take([path]), path.relative_to(corpora).parts[0]
        versions = {}
        for version, film in _versions(take, number, corpus, finders["YuNet"]):
            both = version == "as filmed" or (corpus == FOLDERS[0] and version in ("slow", "dim"))
            for name in finders if both else [list(finders)[number % 2]]:
                tracks = follow_faces(film.frames, film.times, finders[name])
                versions[version, name] = {n: track.lips for n, track in tracks.items()}
        yield Clip(corpus, path.parent.name, take.audio, find_speech(take.audio), versions)


def _versions(
    take: Take, number: int, corpus: str, finder: FaceFinder
) -> Iterator[tuple[str, Take]]:
    """The face-swapped takes are many and alike, so only a third of them are altered."""
    yield "as filmed", take
    if pause := films.silent(take):
        yield "silent", (pause, films.slowed(pause), pause, films.dimmed(pause), pause)[number % 5]
    if corpus != FOLDERS[0] and number % 3:
        return
    yield "slow", films.slowed(take)
    yield "dim", films.dimmed(take)
    photo, audio = take.frames[len(take.frames) // 2], take.audio[: 3 * RATE]
    film = held(
        photo, audio, WAYS[number % len(WAYS)], rate=(10, 15, 25)[number // 3 % 3], seed=number
    )
    yield "photo", films.dimmed(film) if number % 4 == 0 else film
    if corpus == FOLDERS[0] and (faces := finder(photo)):
        yield "stretched", films.stretched(photo, choose(faces, photo)[0], audio)
