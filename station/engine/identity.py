"""Whether samples of one modality are of one person: the measure behind every enrollment check."""

from collections.abc import Sequence

import numpy as np

from station.core.biometrics import Array, Modality, Sample
from station.core.subspace import spread
from station.engine.comparison import Comparison
from station.engine.evidence_fusion import VETO
from station.engine.method import Method
from station.engine.probe import Presentation
from station.engine.watchlist import Watchlist, stand_in

CONFIRMED = 3.0
"""The evidence, about twenty to one, from which a sample is taken to be the same person's."""
CONFIRMED_BUILT_IN = {Modality.FACE: 7.0, Modality.VOICE: 1.5}
"""The same without the pretrained models. Those face recognizers also score the room and the light,
so that two people before one camera can pass `CONFIRMED`. The voice recognizer seldom reaches it
between single takes: it would leave out 9% of people's own, and keep hardly fewer of others'."""
REFUTED = VETO
"""The evidence below which it is plainly someone else's."""
MOST_REFERENCES = 12
"""So many takes, evenly spread, stand for all of a group. It keeps the work linear."""
MOST_GROUPS = 3


def needed_to_confirm(method: Method, modality: Modality) -> float:
    """The evidence from which `method` takes a sample of `modality` to be the same person's."""
    return CONFIRMED if method.pretrained else CONFIRMED_BUILT_IN.get(modality, CONFIRMED)


def evidence_for(method: Method, comparison: Comparison) -> dict[Modality, float]:
    """That the probe is the one person compared, from each modality that both have."""
    readings = method.fusion.read(comparison).items() if comparison.people else ()
    return {m: float(r.evidence[0]) for m, r in readings if not np.isnan(r.evidence[0])}


def evidence_between(
    method: Method, probes: Sequence[Presentation], references: Sequence[Sequence[Presentation]]
) -> Array:
    """(probes, references) evidence that each probe is of the person in each group of takes.

    All the takes have one modality, and the same one. Where the method has no recognizer for it,
    or can make no template of a group, the evidence is zero.
    """
    if probes[0].samples.keys().isdisjoint(method.modalities):
        return np.zeros((len(probes), len(references)))
    people = {
        stand_in(id): [s for take in spread(group, MOST_REFERENCES) for s in _samples(take)]
        for id, group in enumerate(references)
    }
    watchlist = Watchlist.of(method, people)
    evidence = np.zeros((len(probes), len(references)))
    for row, probe in enumerate(probes):
        comparison = watchlist.compare(method.extract(probe))
        for column in range(len(references)):
            # One at a time, since the other groups may be this very person and are no cohort.
            evidence[row, column] = sum(evidence_for(method, comparison.among([column])).values())
    return evidence


def agreeing_groups(method: Method, takes: Sequence[Presentation]) -> list[list[int]]:
    """Sort takes of one modality into groups that confirm one another, the largest first.

    A group starts from the take that confirms most others. It then grows by each take that the
    group as a whole confirms, since several takes together say more than any one of them. Past
    `MOST_GROUPS`, each take is a group of its own.

    Returns:
        The indices of each group's takes. Of equal groups, the one with the earliest take leads.
    """
    anchors = spread(range(len(takes)), MOST_REFERENCES)
    pairs = evidence_between(method, takes, [[takes[anchor]] for anchor in anchors])
    # Either of two takes may be the better reference, so a pair gets the mean of both ways.
    pairs[anchors] = (pairs[anchors] + pairs[anchors].T) / 2
    [modality] = takes[0].samples
    needed = needed_to_confirm(method, modality)
    confirms = pairs >= needed
    confirms[anchors, range(len(anchors))] = True
    left, groups = np.ones(len(takes), bool), list[list[int]]()
    while left[anchors].any() and len(groups) < MOST_GROUPS:
        joining = left & confirms[:, (confirms[left].sum(axis=0) * left[anchors]).argmax()]
        group: list[int] = []
        while joining.any():
            group = sorted([*group, *np.flatnonzero(joining).tolist()])
            left &= ~joining
            joining = np.zeros_like(left)
            if len(group) > 1 and left.any():
                rest = [takes[index] for index in np.flatnonzero(left).tolist()]
                evidence = evidence_between(method, rest, [[takes[index] for index in group]])
                joining[left] = evidence[:, 0] >= needed
        groups.append(group)
    groups += [[index] for index in np.flatnonzero(left).tolist()]
    return sorted(groups, key=lambda group: (-len(group), group[0]))


def _samples(take: Presentation) -> tuple[Sample, ...]:
    [samples] = take.samples.values()
    return samples
