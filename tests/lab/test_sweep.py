import numpy as np
import pytest

from station.core.biometrics import Modality
from station.engine.methods import load_method
from station.errors import CancelledError
from station.evaluation.charts.saving import numbers
from station.evaluation.corpus import open_corpus
from station.evaluation.evaluation import evaluate
from station.fusion.ranks import Rule
from station.lab import sweep as sweeping
from station.lab.corpus import LabCorpus
from station.lab.degradation import CLEAN, Degradation
from station.lab.sweep import ORDERS, RAMPS, Sweep, sweep_corpus, sweep_probe
from station.lab.sweep_charts import sweep_grid, sweep_lines

FACE, VOICE, _ = Modality
FACE_NOISE, SPEECH_NOISE, *_ = RAMPS


@pytest.fixture
def few_levels(monkeypatch):
    monkeypatch.setattr(sweeping, "LEVELS", 3)


@pytest.mark.usefixtures("few_levels")
def test_a_probes_sweep_is_what_the_sliders_show(experiment):
    lab, _ = experiment("standard", FACE, VOICE)
    found = sweep_probe(lab, 1, SPEECH_NOISE, Degradation(blur=0.3, speech_noise=0.2))
    grid = sweep_grid(found)
    rows = dict(zip(grid.y.ticks.values(), grid.texts, strict=True))
    runs = [lab.run(Degradation(blur=0.3, speech_noise=share)) for share in (0, 0.5, 1)]
    assert rows["Nanson"] == [run.orders[Rule.NANSON].place_text(1) for run in runs]
    assert rows["SVM"] == [run.orders[None].place_text(1) for run in runs]
    assert rows["Named by the station"] == ["no"] * 3
    assert "Iris alone" not in rows
    assert grid.note.endswith("Throughout: σ 3.6% of the face.")
    saved = [row[1] for row in numbers(sweep_lines(found)) if row[0] == "Borda"]
    assert saved == ["clean", 15, -10]
    head, *cells = numbers(grid)
    assert head == ["Speech noise (SNR in dB)", "Series", "Outcome"]
    assert cells[-1] == [-10, "Named by the station", "no"]
    assert [x for _, name, x in cells if name == "SVM"] == [r.orders[None].place(1) for r in runs]


def test_a_tie_shares_first_place_and_no_place_is_a_miss():
    places = np.broadcast_to(np.array([1, 1, 2, np.nan])[:, None, None], (4, 1, len(ORDERS)))
    ties = np.broadcast_to(np.array([0, 3, 0, 0])[:, None, None], places.shape)
    found = Sweep(FACE_NOISE, [CLEAN], places, ties, np.zeros((4, 1), bool), "four")
    np.testing.assert_allclose(found.rank_one, (1 + 1 / 4) / 4)


@pytest.mark.usefixtures("few_levels")
def test_a_corpus_sweep_starts_at_the_evaluations_rates_and_can_be_cancelled(small_corpus):
    method, corpus = load_method("standard", None), LabCorpus(small_corpus)
    found = sweep_corpus(corpus, method, FACE_NOISE, CLEAN, fpir=0.01)
    rates = dict(zip(ORDERS, found.rank_one.T, strict=True))
    measured = evaluate(method, open_corpus(small_corpus)).cmc
    assert len(found.places) == measured[FACE][0].total == 3
    # The unreadable probe is the miss.
    assert rates[FACE][0] == measured[FACE][0].value == pytest.approx(2 / 3)
    assert rates[VOICE].tolist() == [measured[VOICE][0].value] * 3
    assert found.named[:, 0].tolist() == [True, True, False]

    def cancel(stage, done, total):
        raise CancelledError("Cancelled.")

    with pytest.raises(CancelledError):
        sweep_corpus(corpus, method, FACE_NOISE, CLEAN, fpir=0.01, progress=cancel)
