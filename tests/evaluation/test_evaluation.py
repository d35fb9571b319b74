import shutil
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from station.core.biometrics import Modality
from station.engine.decision import decide
from station.engine.search import Engine
from station.errors import CancelledError, StationError
from station.evaluation.corpus import open_corpus
from station.evaluation.evaluation import Counts, evaluate
from station.evaluation.measures.ranking import NoiseCell
from station.evaluation.measures.rates import Rate
from station.evaluation.papers.agrawal2007 import Stage
from station.evaluation.papers.alam2014 import ALAM_FIGURES, claims
from station.fusion.ranks import Rule
from station.gallery.store import Gallery
from tests.enrolling import enroll

FACE, VOICE = Modality.FACE, Modality.VOICE


@pytest.fixture(scope="module")
def real(alam, folder):
    """The station itself with the corpus enrolled, and each probe with its subject."""
    corpus = open_corpus(folder)
    with Gallery.temporary() as gallery:
        station = Engine(gallery, alam)
        for name, entries in corpus.enroll.items():
            takes = [alam.acquire(entry.read(), enrolling=True) for entry in entries]
            enroll(station, name, takes)
        yield station, [(entry.subject, alam.probe(entry.read())) for entry in corpus.probes]


def test_scores_are_those_of_the_station(in_noise, real):
    station, probes = real
    fused = in_noise.scores[-1]
    assert in_noise.counts == Counts(4, 4, 4, 2, 2, 0)
    for (_, probe), row in zip(probes, fused.scores, strict=True):
        expected = {c.person.name: c.score for c in station.identify(probe).candidates}
        assert dict(zip(fused.columns, row, strict=True)) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("view", ["fused", "face", "voice"])
def test_decisions_are_those_of_the_station(in_noise, real, view):
    station, probes = real
    kept = [m for m in (FACE, VOICE) if view in ("fused", m)]
    results = [(name, station.identify(probe.only(*kept))) for name, probe in probes]
    mated, strangers = results[:4], results[4:]
    found = in_noise.decisions[view]
    assert found.fnir.count == sum(not r.subject or r.subject.name != name for name, r in mated)
    assert found.fpir.count == sum(r.subject is not None for _, r in strangers)
    assert found.first.count == sum(r.candidates[0].person.name == name for name, r in mated)
    assert +Counter(found.outcomes["mated"]) == Counter(r.decision for _, r in mated)


def test_joining_comparisons_is_comparing_joined_probes(alam, real):
    station, ((_, one), (_, other), *_) = real
    compare = station.watchlist().compare
    ours = decide(alam, compare(other).only(VOICE) | compare(one).only(FACE))
    theirs = station.identify(one.only(FACE) | other.only(VOICE))
    assert (ours.decision, ours.reason) == (theirs.decision, theirs.reason)
    np.testing.assert_array_equal(ours.ranking.scores, theirs.ranking.scores)
    np.testing.assert_array_equal(ours.ranking.ballot.ranks, theirs.ranking.ballot.ranks)


def test_where_everyone_is_accepted_every_false_positive_is_counted(alam, folder):
    class Lax:
        rank_weights, read, eliminate = (
            getattr(alam.fusion, name) for name in ("rank_weights", "read", "eliminate")
        )

        def boundary(self, readings, *, fmr):
            strict = alam.fusion.boundary(readings, fmr=fmr)
            return replace(strict, threshold=-np.inf, veto=-np.inf)

    found = evaluate(replace(alam, fusion=Lax()), open_corpus(folder))
    fused = found.decisions["fused"]
    rates = [fused.fpir, fused.fpir_left_out, *fused.fpir_by_size.values(), *found.swaps.values()]
    assert [(r.count, r.total) for r in rates] == [(n, n) for n in (2, 4, 12, 12, 4, 4, 4)]
    assert fused.fnir.count == fused.wrong_name.count == 4 - fused.first.count


def test_failures_to_enroll_and_to_acquire_are_misses(alam, copy):
    for path in [*(copy / "enroll" / "ada").iterdir(), *(copy / "probe" / "007").iterdir()]:
        path.write_bytes(b"damaged")
    (copy / "probe" / "=cy" / "3.wav").unlink()
    found = evaluate(alam, open_corpus(copy))
    assert found.counts == Counts(3, 4, 4, 2, 2, 0)
    assert found.failed_to_enroll["fused"].value == 1 / 4
    assert [rate.count for rate in found.failed_to_acquire.values()] == [1, 1, 2]
    within_ten = {order: rates[-1].count for order, rates in found.cmc.items()}
    assert within_ten == dict.fromkeys(found.cmc, 2) | {"voice": 1}
    assert found.decisions["fused"].fnir.count >= 2
    assert found.decisions["fused"].det.false_negative.min() == 0.5
    assert [take for take, _ in found.problems] == ["ada/0", "ada/1", "007/3"]


def test_a_gallery_of_one_with_one_modality(alam, copy):
    for name in ("007", "=cy", "b&amp;b"):
        shutil.rmtree(copy / "enroll" / name)
    for path in copy.rglob("*.wav"):
        path.unlink()
    found = evaluate(alam, open_corpus(copy), noise_grid=True)
    assert (list(found.cmc), list(found.decisions), found.swaps) == (
        ["fused", "face"],
        ["fused"],
        {},
    )
    assert found.decisions["fused"].fpir_left_out.total == 0
    assert [cell.snr for cell in found.noise] == [None] * 6


def test_probes_of_nobody_enrolled_are_refused_with_the_cause(alam, copy):
    for own in list((copy / "probe").iterdir()):
        own.rename(own.with_name(f"other {own.name}"))
    with pytest.raises(StationError, match="same name"):
        evaluate(alam, open_corpus(copy))


def test_past_the_limit_a_sample_of_the_probes_is_searched_for(alam, folder, monkeypatch):
    monkeypatch.setattr("station.evaluation.evaluation.MOST_COMPARISONS", 16)
    found = evaluate(alam, open_corpus(folder))
    assert (found.scores[0].scores.shape, found.counts.unsampled_probes) == ((4, 4), 2)


@pytest.mark.parametrize("fpir", [0, 1, np.nan])
def test_a_target_that_is_no_share_is_refused(alam, folder, fpir):
    with pytest.raises(StationError, match="between 0 and 1"):
        evaluate(alam, open_corpus(folder), fpir=fpir)


def test_cancelling_stops_the_work(alam, folder):
    stages = []

    def cancel(stage, done, total):
        stages.append(stage)
        if done:
            raise CancelledError

    with pytest.raises(CancelledError):
        evaluate(alam, open_corpus(folder), progress=cancel)
    assert set(stages) == {"Enrolling"}


def test_noise_in_one_modality_leaves_the_other_as_it_was(in_noise):
    assert len(in_noise.noise) == 36
    assert in_noise.noise[0].cmc == in_noise.cmc
    for cell in in_noise.noise:
        assert cell.snr or cell.cmc["voice"] == in_noise.cmc["voice"]
        assert cell.variance or cell.cmc["face"] == in_noise.cmc["face"]


def test_a_claim_at_every_rank_is_judged_by_its_worst_rank():
    def rates(*counts):
        return tuple(Rate(count, 100, count / 100, 0, 1) for count in counts)

    cmc = dict.fromkeys(Rule, rates(*[50] * 10))
    cmc |= {Rule.CONFIDENCE_BORDA: rates(*[80] * 9, 69), Rule.CONFIDENCE_HIGHEST: rates(*[65] * 10)}
    judged = claims([NoiseCell(*levels, cmc) for levels in ALAM_FIGURES.values()])
    assert [(c.points, c.gain, c.held) for c in judged if c.figure == 7] == [
        (15, 15, True),
        (15, 30, True),
        (15, 15, True),
        (20, 19, False),
    ]


def test_the_stage_table_has_every_stage_and_counts_every_claim(staged):
    rows = staged.stages.rows
    assert Counter(row.stage for row in rows) == dict(zip(Stage, (3, 3, 2, 1), strict=True))
    assert {(row.far.total, row.frr.total) for row in rows} == {(20, 4)}
    assert staged.stages.fitted_on == (12, 36)
    assert rows[0].accuracies[50] == pytest.approx(rows[0].accuracy)
    assert rows[-1].accuracy > 0.8
