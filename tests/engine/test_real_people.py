"""The shipped methods on real people. These guard against regressions, so they use dev/."""

from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest

from station.core.biometrics import Modality
from station.core.reasons import Code
from station.engine.decision import decide
from station.engine.enrollment import check_enrollment
from station.engine.methods import load_method
from station.engine.result import Decision
from station.engine.watchlist import Watchlist, stand_in
from station.media.takes import find_subjects
from station.voice.rooms import noisy
from tests.enrolling import BUILT_IN_MISSES

FACE, VOICE, _ = Modality
ENROLLED, VISITING = 24, 32


def takes_of(folder, count):
    subjects = list(find_subjects(folder).items())[:count]
    return {name: [files.read() for files in takes] for name, takes in subjects}


def watchlist(method, corpus):
    subjects = {
        stand_in(id, name): check_enrollment(
            method, [method.acquire(t, enrolling=True) for t in takes]
        ).samples
        for id, (name, takes) in enumerate(takes_of(corpus / "enroll", ENROLLED).items())
    }
    return Watchlist.of(method, subjects)


def named(people, probe):
    subject = decide(people.method, people.compare(probe)).subject
    return subject.name if subject else None


@pytest.fixture(scope="module")
def desk(pretrained, corpora):
    return watchlist(pretrained, corpora / "desk")


@pytest.fixture(scope="module")
def visitors(corpora):
    return {name: takes[0] for name, takes in takes_of(corpora / "desk" / "dev", VISITING).items()}


@pytest.mark.parametrize(
    ("name", "corpus", "misses"),
    [("pretrained", "wild", 1), ("standard", "desk", 2), ("alam2014", "desk", 2)],
)
def test_the_enrolled_are_named_and_nobody_wrongly(request, corpora, name, corpus, misses):
    method = request.getfixturevalue(name) if name == "pretrained" else load_method(name, None)
    people = watchlist(method, corpora / corpus)
    dev = takes_of(corpora / corpus / "dev", VISITING)
    said = {truth: named(people, method.probe(takes[0])) for truth, takes in dev.items()}
    assert all(name in (truth, None) for truth, name in said.items())
    if name != "pretrained":
        request.applymarker(BUILT_IN_MISSES)
    assert sum(map(bool, said.values())) >= ENROLLED - misses


def test_one_persons_face_with_anothers_voice_is_a_conflict(desk, visitors):
    probes = [desk.method.probe(take) for take in list(visitors.values())[:ENROLLED]]
    swapped = [a.only(FACE) | b.only(VOICE) for a, b in permutations(probes, 2)]
    decisions = [decide(desk.method, desk.compare(probe)).decision for probe in swapped]
    # A few voices are alike: of these 552 pairs, one passes.
    assert decisions.count(Decision.CONFLICT) >= 0.99 * len(decisions)


def test_a_drowned_voice_does_not_cost_a_good_face_its_match(desk, visitors):
    rng = np.random.default_rng(0)
    for name, take in list(visitors.items())[:12]:
        drowned = replace(take, audio=noisy(take.audio, -5, rng))
        assert named(desk, desk.method.probe(drowned)) == name


def test_enrollment_leaves_out_another_persons_take(pretrained, visitors, corpora):
    [own] = takes_of(corpora / "desk" / "enroll", 1).values()
    intruder = replace(list(visitors.values())[5], name="intruder")
    takes = [pretrained.acquire(take, enrolling=True) for take in (intruder, *own[:3])]
    review = check_enrollment(pretrained, takes)
    assert [take.name for take in review.kept] == [take.name for take in own[:3]]
    assert [name for name, why in review.skipped if why.code is Code.OTHER_PERSON] == ["intruder"]
