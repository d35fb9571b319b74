import numpy as np
import pytest

from station.core.biometrics import Modality
from station.core.reasons import Code, Flaw, Reason
from station.gallery.records import Source
from tests.gallery.drawn import attempt


def test_attempts_follow_the_person(other):
    ada = other.add_person("Ada", [])
    first, second = attempt(other, ada.id), attempt(other, None, Reason.of(Code.NO_FACE))
    other.history.dispute(first)
    other.update(ada.id, name="Grace")
    seen = [(a.id, a.name, a.reason, a.disputed) for a in other.history.recent(5)]
    assert seen == [(second, "", Reason.of(Code.NO_FACE), False), (first, "Grace", None, True)]
    assert [a.id for a in other.history.recent(1)] == [second]
    other.remove(ada.id)
    assert [a.id for a in other.history.recent(5)] == [second]
    attempt(other, ada.id)
    assert other.history.recent(1)[0].person_id is None


def test_an_attempt_keeps_its_reason_and_circumstances(other):
    flaw = Reason.of(Code.FLAWED, modality=Modality.FACE, flaw=Flaw.DIM)
    reason = Reason.of(Code.SHORT_SPEECH, flaw, seconds=np.float32(0.25))
    attempt(other, None, reason, live=np.True_, digits=False)
    [past] = other.history.recent(-1)
    assert (past.reason, past.source, past.desk) == (reason, Source.WALK_UP, "front")
    assert (past.live, past.digits, past.score) == (True, False, -1.5)


@pytest.mark.parametrize(("score", "kept"), [(-0.0, 0), (np.nan, None), (-np.inf, -np.inf), (3, 3)])
def test_any_score_can_be_read_back(other, score, kept):
    ada = other.add_person("Ada", [])
    other.history.record(
        decision="match",
        reason=None,
        method="m",
        person_id=np.int64(ada.id),
        score=score,
        source="file",
        desk="é",
    )
    assert [(past.name, past.score) for past in other.history.recent(1)] == [("Ada", kept)]
