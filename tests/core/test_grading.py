from station.core.biometrics import Quality
from station.core.grading import graded
from station.core.reasons import Flaw


def test_the_grades_multiply_and_the_worst_is_named():
    grades = {Flaw.DIM: 0.5, Flaw.SMALL: 0.25}
    assert graded(grades, {"size": 30}) == Quality(0.125, {"size": 30}, Flaw.SMALL)


def test_a_slight_flaw_is_not_named():
    assert graded({Flaw.DIM: 0.7}, {}) == Quality(0.7, {})
