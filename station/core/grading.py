"""How face, voice and iris all turn their measures into one quality."""

from collections.abc import Mapping

import numpy as np

from station.core.biometrics import Quality
from station.core.reasons import Flaw

FLAWED = 0.7
"""A lower grade is worth telling the person of."""


def graded(grades: Mapping[Flaw, float], measures: Mapping[str, float]) -> Quality:
    """The product of grades in [0, 1], each keyed by the flaw that lowers it."""
    flaw, worst = min(grades.items(), key=lambda item: item[1])
    value = float(np.prod(list(grades.values())))
    return Quality(value, measures, flaw if worst < FLAWED else None)
