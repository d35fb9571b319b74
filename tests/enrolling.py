"""Enrolls people for tests that have an engine and no desk."""

import pytest

from station.app.enrollment import Enrollment
from station.engine.review import Review

# A known shortfall. Apply it after the check for wrong names, so that a wrong name still fails.
BUILT_IN_MISSES = pytest.mark.xfail(
    reason="thresholds that keep strangers out cost the built-in recognizers more misses than this",
    raises=AssertionError,
)


def enroll(engine, name, takes, consent=None):
    """`takes` are presentations, or their review."""
    steps = Enrollment(engine)
    review = takes if isinstance(takes, Review) else steps.review(takes)
    return steps.save_new(name, review, consent, new=True).person
