import numpy as np
import pytest

from station.core.biometrics import Modality
from station.engine.decision import decide
from station.fusion.pipeline import dynamic_weight
from station.fusion.ranks import Rule
from station.lab.degradation import CLEAN, Degradation
from station.lab.formula import formula
from station.lab.orders import Order, order_by
from station.lab.steps import evidence_trace, two_level_trace

FACE, VOICE, IRIS = Modality


def test_a_clean_look_is_the_stations_own_result(experiment):
    lab, watchlist = experiment()
    own = decide(watchlist.method, watchlist.compare(watchlist.method.extract(lab.clean)))
    lab.run(Degradation(0.5, 0.5, 0.5, 0.5))
    again = lab.run(CLEAN).result
    assert again.subject.name == own.subject.name == "P0"
    np.testing.assert_array_equal(again.ranking.points, own.ranking.points)


@pytest.mark.parametrize("key", ["noise", "blur", "dimness", "speech_noise"])
def test_each_slider_hurts_its_own_modality_and_compares_no_other(experiment, monkeypatch, key):
    lab, watchlist = experiment()
    hurt = VOICE if key == "speech_noise" else FACE
    other = {"noise" if hurt is VOICE else "speech_noise": 0.1}
    before = lab.run(Degradation(**other)).result.ranking.readings
    compared, compare = [], watchlist.compare
    monkeypatch.setattr(watchlist, "compare", lambda p: compared.extend(p.features) or compare(p))
    after = lab.run(Degradation(**other, **{key: 0.7})).result.ranking.readings
    assert compared == [hurt]
    assert after[hurt].scores[0] > before[hurt].scores[0]  # They are distances.
    for modality in set(Modality) - {hurt}:
        np.testing.assert_array_equal(after[modality].scores, before[modality].scores)


def test_the_speech_has_the_snr_on_the_label(experiment):
    lab, _ = experiment()
    run, clean = lab.run(Degradation(speech_noise=0.56)), lab.first.speech
    assert run.degradation.amounts == {"speech_noise": "SNR 12 dB"}
    snr = 10 * np.log10(np.mean(clean**2) / np.mean((run.speech - clean) ** 2))
    assert snr == pytest.approx(12, abs=0.01)


def test_the_trail_grows_with_the_noise_and_retreats_with_it(experiment):
    lab, _ = experiment("standard", FACE)
    for noise in (0.2, 0.4, 0.8, 0.3):
        trail = lab.run(Degradation(noise=noise)).trail
    assert [step.degradation.noise for step in trail] == [0, 0.2, 0.3]


@pytest.mark.parametrize("modalities", [(), (FACE,), (FACE, VOICE)])
@pytest.mark.parametrize("rule", [None, *Rule])
def test_a_filled_formula_works_out_to_the_engines_value(experiment, rule, modalities):
    ranking = experiment("standard", *modalities)[0].first.result.ranking
    for row in range(4):
        worked = formula(ranking, rule, row)
        text = "".join(text for text, _ in worked.filled).replace("×", "*").replace("−", "-")
        names = {"min": lambda *ranks: min(ranks), "max": max}
        assert eval(text, names) == pytest.approx(worked.value, abs=0.01)


def test_ties_share_a_place_and_the_absent_have_none(experiment):
    order = Order(np.array([2, 1, 2, np.nan, 3]), ())
    assert [order.place(row) for row in range(5)] == [2, 1, 2, None, 4]
    assert [order.tied_with(row) for row in range(5)] == [1, 0, 1, 0, 0]
    by_voice = order_by(experiment()[0].first.result.ranking, VOICE)
    assert (by_voice.leaders[0], sorted(by_voice.leaders)) == (0, [0, 1, 2])


def test_the_way_under_two_level_fusion_is_the_one_that_decides(experiment):
    ranking = experiment("agrawal2007")[0].first.result.ranking
    way = two_level_trace(ranking, 0)
    haar, kdda = way.lanes[:2]
    assert len(way.lanes) == 5
    assert 0.8 * haar.steps[3].value + 0.2 * kdda.steps[3].value == pytest.approx(
        ranking.points[0, 0]
    )
    assert way.fused.value == ranking.scores[0]
    for row in range(4):
        for step in (lane.steps[2] for lane in two_level_trace(ranking, row).lanes):
            assert step.verdict == (step.value > step.upper) - (step.value < step.lower)


def test_under_evidence_the_two_level_trace_is_only_an_illustration(experiment):
    ranking = experiment()[0].first.result.ranking
    real, shown = evidence_trace(ranking, 0), two_level_trace(ranking, 0)
    assert [lane.steps[-1].value for lane in real.lanes] == ranking.points[0].tolist()
    assert [lane.modality for lane in evidence_trace(ranking, 3).lanes] == [FACE]
    assert shown.fused is None
    assert "decides nothing" in shown.note
    aligned, weighted = shown.lanes[0].steps[2:4]
    assert weighted.value == dynamic_weight(np.array(aligned.value))


def test_a_mask_covers_the_mouth_and_leaves_the_eyes(experiment):
    lab, _ = experiment()
    run, clean = lab.run(Degradation(mask=True)), lab.clean.samples[FACE][0]
    changed = np.abs(run.face.astype(int) - clean.data).max(axis=2) > 20
    (x, y), width = clean.face.eyes.mean(axis=0).astype(int), clean.face.width
    assert not changed[: y + 1].any()
    assert changed[y + int(0.45 * width), x]
    before, after = (own.result.ranking.readings for own in (lab.first, run))
    assert after[FACE].scores[0] > before[FACE].scores[0]
    np.testing.assert_array_equal(after[VOICE].scores, before[VOICE].scores)


def test_a_pitch_on_the_other_side_of_zero_is_not_on_the_way():
    assert Degradation(pitch=-0.2).is_within(Degradation(pitch=-0.5, mask=True))
    assert not Degradation(pitch=-0.2).is_within(Degradation(pitch=0.5))
    assert not Degradation(pitch=-0.6).is_within(Degradation(pitch=-0.5))
