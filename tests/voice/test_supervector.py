import numpy as np
import pytest
from click.testing import CliRunner
from scipy.special import softmax
from scipy.stats import norm
from soundfile import write

from station.core.biometrics import RATE
from station.demo.people import CAST
from station.media.files import read_audio
from station.voice import background
from station.voice.sample import acquire_voice
from station.voice.supervector import RANK, SupervectorLrc
from training import background_model

LRC = SupervectorLrc()


def say(speaker, take, digits=4):
    return acquire_voice(CAST[speaker].speak(("4902175386" * 3)[:digits], take))


def describe(sample):
    return background.describe(sample.data, sample.speech)


@pytest.mark.parametrize("takes", [1, 3])
def test_speakers_are_told_apart(takes):
    match = LRC.matcher([LRC.template([say(who, n) for n in range(takes)]) for who in range(4)])
    assert [match(LRC.feature([say(who, 9)])).argmin() for who in range(4)] == [0, 1, 2, 3]


def test_rank_is_capped():
    assert LRC.template([say(0, take) for take in range(RANK + 2)]).shape == (RANK, 7680)


def test_a_probe_is_pooled_and_divided_into_pieces():
    assert len(LRC.feature([say(0, 0), say(0, 1)])) == 1
    lengths = np.linalg.norm(LRC.feature([say(0, 0, digits=30)]), axis=1)
    assert lengths == pytest.approx([1, 1, 1], abs=1e-4)


def test_posteriors_follow_bayes_rule():
    mixture, features = background.load().mixture, describe(say(1, 0))[:20]
    densities = norm.logpdf(features[:, None], mixture.means, np.sqrt(mixture.variances))
    expected = softmax(densities.sum(axis=2) + np.log(mixture.weights), axis=1)
    np.testing.assert_allclose(mixture.posteriors(features), expected, atol=1e-3)


def test_training_recovers_a_known_mixture():
    rng = np.random.default_rng(1)
    features = np.r_[rng.normal(-3, 1, (1000, 2)), rng.normal(3, 0.5, (3000, 2))]
    mixture = background_model.fit_mixture(features, components=2)
    order = mixture.means[:, 0].argsort()
    assert mixture.weights[order] == pytest.approx([0.25, 0.75], abs=0.01)
    assert mixture.means[order, 0] == pytest.approx([-3, 3], abs=0.1)
    assert mixture.variances[order, 0] == pytest.approx([1, 0.25], abs=0.1)


def test_the_training_script_is_reproducible(tmp_path):
    for who in range(4):
        (folder := tmp_path / "speech" / str(who)).mkdir(parents=True)
        write(folder / "1.wav", say(who, 0, digits=10).data, RATE)
    for name in ("a.npz", "b.npz"):
        arguments = [str(tmp_path), "--output", str(tmp_path / name)]
        assert CliRunner().invoke(background_model.main, arguments).exit_code == 0
    features = describe(say(0, 1))
    a, b = (background.load(tmp_path / name).supervector(features) for name in ("a.npz", "b.npz"))
    assert a @ b == pytest.approx(1, abs=1e-5)


def test_real_speakers_are_told_apart(corpora):
    def samples(folder):
        return [acquire_voice(read_audio(path)) for path in sorted(folder.glob("*.ogg"))]

    people = sorted((corpora / "desk/enroll").iterdir())[:30]
    match = LRC.matcher([LRC.template(samples(person)) for person in people])
    right = [
        match(LRC.feature([sample])).argmin() == index
        for index, person in enumerate(people)
        for sample in samples(corpora / "desk/dev" / person.name)
    ]
    assert np.mean(right) >= 0.93
