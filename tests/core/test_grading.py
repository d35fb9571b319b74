from station.core.biometrics import Quality
from station.core.grading import graded


def test_the_grades_multiply_and_the_worst_is_named():
    grades = {("dim", "More light"): 0.5, ("small", "Closer"): 0.25}
    assert graded(grades, {"size": 30}) == Quality(0.125, {"size": 30}, "small", "Closer")


def test_a_slight_flaw_is_not_named():
    assert graded({("dim", "More light"): 0.7}, {}) == Quality(0.7, {})
