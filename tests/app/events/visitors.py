"""Decisions without the cost of recognizing anyone."""

from types import SimpleNamespace

from station.core.reasons import Code, Reason
from station.engine.result import Decision
from station.gallery.records import Source


def visit(desk, person=None, source=Source.WALK_UP):
    """Records a match of `person`, or a stranger, and returns the attempt's ID."""
    result = SimpleNamespace(
        decision=Decision.MATCH if person else Decision.UNKNOWN,
        reason=None if person else Reason.of(Code.NOBODY_ALIKE),
        ranking=SimpleNamespace(method=SimpleNamespace(name="standard")),
        subject=person,
        candidates=(),
        live=True,
        digits=None,
    )
    return desk.history.record(result, source)
