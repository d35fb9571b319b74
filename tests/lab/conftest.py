from dataclasses import replace
from functools import cache

import pytest

from station.demo.eyes import draw_eye
from station.demo.people import CAST
from station.engine.methods import load_method
from station.engine.watchlist import Watchlist, stand_in
from station.lab.experiment import Experiment
from tests.lab.corpus import write_corpus


@cache
def _found(person, take):
    whole = replace(CAST[person].take(take), irises=(draw_eye(person, take),))
    return load_method("standard", None).acquire(whole)


@pytest.fixture(scope="session")
def experiment():
    """Makes one on the first of the cast, among four people. The last enrolled only a face."""

    @cache
    def watchlist(name):
        subjects = {
            stand_in(i, f"P{i}"): [own[0] for own in _found(i, 0).samples.values()]
            for i in range(4)
        }
        del list(subjects.values())[-1][1:]
        return Watchlist.of(load_method(name, None), subjects)

    def make(name="standard", *modalities):
        found = watchlist(name)
        clean = _found(0, 1).only(*(modalities or found.method.modalities))
        return Experiment(found, clean, fpir=0.01), found

    return make


@pytest.fixture(scope="session")
def small_corpus(tmp_path_factory):
    return write_corpus(tmp_path_factory.mktemp("lab") / "trees")
