"""Enrolls people for tests that have an engine and no desk."""

from station.app.enrollment import Enrollment
from station.engine.review import Review


def enroll(engine, name, takes, consent=None):
    """`takes` are presentations, or their review."""
    steps = Enrollment(engine)
    review = takes if isinstance(takes, Review) else steps.review(takes)
    return steps.save_new(name, review, consent, new=True).person
