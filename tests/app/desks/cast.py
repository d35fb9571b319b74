"""Generated people's faces, found once, so that a test pays only for what the desks do."""

import copyreg
from functools import cache

from station.core.biometrics import Take
from station.demo.people import CAST
from station.engine.enrollment import check_enrollment
from station.engine.methods import load_method
from station.face.cascade import CascadeFinder
from station.gallery.records import Source


@cache
def _method():
    return load_method("standard", None)


def _photo(number, take):
    return Take(frames=(CAST[number].photo(take),))


@cache
def review(number):
    takes = [_method().acquire(_photo(number, take), enrolling=True) for take in (1, 2)]
    return check_enrollment(_method(), takes)


@cache
def templates(number):
    return _method().templates(review(number).samples)


@cache
def probe(number):
    return _method().probe(_photo(number, 1))


def enroll(desk, name, number, **more):
    return (
        desk.enrollment().save_new(name, review(number), templates=templates(number), **more).person
    )


def visit(desk, number):
    """As the walk-up does it."""
    return desk.record(desk.models.engine().identify(probe(number)), Source.WALK_UP)


def _finder():
    return _method().finder


# A sample remembers its finder. One that is sent to another process gets that process's.
copyreg.pickle(CascadeFinder, lambda finder: (_finder, ()))
