"""Generated people in front of an activity, on the media's own clock."""

import random
import zlib
from copy import copy
from functools import lru_cache

from station.face.cascade import CascadeFinder
from station.media.scenes import Scene
from tests.live.stage import Stage

READING_SECONDS = 0.8
"""How long someone looks at the digits before they begin to say them."""
QUIET_RATE, SPEAKING_RATE = 2.5, 10
"""Frames a second. While nobody speaks, fewer will do, and the sound is not analyzed."""

_find = CascadeFinder.__call__
_found = {}


def _find_once(finder, image):
    key = image.shape, zlib.crc32(image.tobytes())
    if key not in _found:
        _found[key] = _find(finder, image)
    return list(map(copy, _found[key]))


def prepare_visitors(monkeypatch):
    """Seed the prompts, paint only the frames that are shown, and search each picture once."""
    monkeypatch.setattr("station.demo.people.FRAME_RATE", SPEAKING_RATE)
    monkeypatch.setattr(CascadeFinder, "__call__", _find_once)
    rng = random.Random(0)
    new_prompt = lambda: "".join(rng.sample("0123456789", 4))  # noqa: E731
    monkeypatch.setattr("station.live.visit.new_prompt", new_prompt)


@lru_cache(maxsize=12)
def photo(person, sitting):
    return person.photo(sitting)


class Floor(Stage):
    """The space in front of a kiosk. A person keeps their place for as long as one `sitting`."""

    speaking_rate = SPEAKING_RATE

    def __init__(self, engine, activity):
        super().__init__(engine, activity, rate=QUIET_RATE)

    def hear(self, sound):
        return [] if self.rate == QUIET_RATE else super().hear(sound)

    def stand(self, person, seconds, sitting=0):
        self._show(Scene(seconds, picture=lambda _: photo(person, sitting)))

    def answer(self, person, sitting=0):
        """Say the digits on show, and wait until they are gone."""
        self.stand(person, READING_SECONDS, sitting)
        digits = self.activity.digits
        assert digits
        self.rate = self.speaking_rate
        self.play(self.film(person, digits, sitting), lead=0, tail=0)
        for _ in range(20):
            if self.activity.digits == digits:
                self.stand(person, 0.2, sitting)
        self.rate = QUIET_RATE

    def film(self, person, digits, sitting):
        return person.take(sitting, digits=digits, video=True)
