"""The order of the candidates, on made-up scores."""

from dataclasses import replace

import numpy as np
import pytest

from station.core.biometrics import Modality
from station.demo.people import STRANGERS
from station.engine.comparison import Comparison
from station.engine.decision import decide
from station.engine.methods import NAMES, load_method
from station.engine.result import Decision
from station.engine.watchlist import stand_in
from station.fusion.ranks import Rule, best_first

FACE, VOICE, IRIS = Modality
COUNT = 12


@pytest.fixture(scope="module")
def stranger(built_in):
    return built_in.acquire(STRANGERS[0].take(7))


def compared(method, presentation, *, far=False):
    """Nobody is alike. In both modalities, person 0 is the nearest and person 11 the furthest."""
    scores = {FACE: {}, VOICE: {}}
    for recognizer in (r for r in method.recognizers if r.modality in scores):
        steps = np.linspace(0, 1, COUNT, dtype=np.float32)
        if known := method.fusion.calibration.score_maps.get(recognizer.name):
            worst, best = (known.high, known.low) if known.is_distance else (known.low, known.high)
            own = worst + (best - worst) * (-0.1 - steps if far else 0.1 * (1 - steps))
        else:
            cohort = method.fusion.calibration.curves[recognizer.modality].cohort
            own = cohort.mean - cohort.deviation * (steps + 20 * far)
            own = np.exp(-own) if recognizer.is_distance else own
        scores[recognizer.modality][recognizer.name] = own
    people = [stand_in(row, f"person {(5 * row + 3) % COUNT:02}") for row in range(COUNT)]
    return Comparison(presentation, people, scores, np.ones((COUNT, 3)), np.full((COUNT, 3), 3.0))


def without(comparison, modality, rows):
    for own in comparison.scores[modality].values():
        own[rows] = np.nan
    comparison.enrolled_quality[rows, modality.axis] = 0
    return comparison


def names(candidates):
    return [candidate.person.name for candidate in candidates]


@pytest.mark.parametrize("name", NAMES)
def test_lacking_a_voice_does_not_put_a_poor_face_first(name, stranger):
    method = load_method(name, None)
    result = decide(method, without(compared(method, stranger), VOICE, [9, 10, 11]))
    assert result.decision is Decision.UNKNOWN
    assert [candidate.row for candidate in result.candidates[:4]] == [0, 1, 2, 3]


def test_nor_does_a_poor_enrollment(built_in, stranger):
    comparison = compared(built_in, stranger)
    comparison.enrolled_quality[10, FACE.axis] = comparison.enrolled_quality[11, VOICE.axis] = 0.2
    assert [candidate.row for candidate in decide(built_in, comparison).candidates] == [*range(10)]


def test_a_voice_that_was_heard_is_reported_though_the_leader_has_none(built_in, stranger):
    result = decide(built_in, without(compared(built_in, stranger), VOICE, slice(None)))
    assert result.candidates[0].row == 0
    assert [sure.is_enrolled for sure in result.confidence.values()] == [True, False]
    # No evidence for anyone: half goes to a stranger, and the rest is shared.
    assert result.to_dict()["confidence"]["voice"] == round(0.5 / COUNT, 4)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("far", [False, True])
def test_the_order_of_enrollment_changes_no_list(name, far, stranger):
    method = load_method(name, None)
    comparison = compared(method, stranger, far=far)
    comparison = without(without(comparison, VOICE, [2, 6, 7, 8]), FACE, [6, 7, 8])
    shuffled = comparison.among(np.random.default_rng(0).permutation(COUNT))
    one, other = (decide(method, each).ranking for each in (comparison, shuffled))
    for rule in (None, *Rule):
        assert names(one.candidates(rule)) == names(other.candidates(rule))
    listed = one.candidates(None, count=COUNT)
    assert [c.score for c in listed] == sorted((c.score for c in listed), reverse=True)
    assert names(listed[-3:]) == sorted(comparison.people[row].name for row in (6, 7, 8))
    assert all(candidate.tied for candidate in listed[-3:])


def test_far_candidates_at_the_limit_of_evidence_keep_their_ranks(built_in, stranger):
    comparison = compared(built_in, stranger)
    ranking = decide(built_in, comparison.among(range(COUNT - 1, -1, -1))).ranking
    floor = np.full(COUNT, -12, np.float32)
    readings = {m: replace(r, coordinates=floor) for m, r in ranking.readings.items()}
    listed = replace(ranking, readings=readings).candidates(None)
    assert [(c.modalities[FACE].rank, c.tied) for c in listed] == [(n, False) for n in range(1, 11)]


def test_each_key_settles_the_ties_of_the_one_before_and_the_name_the_rest():
    costs = np.array([[1, 1, 0, 1, 1, 0], [5, 5, 9, 4, 5, 9]])
    assert best_first(costs, "edcbfa".__getitem__, count=4) == [5, 2, 3, 1]
