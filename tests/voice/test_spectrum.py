import kaldi_native_fbank as kaldi
import numpy as np
import pytest
from scipy.signal import savgol_filter

from station.core.biometrics import RATE
from station.voice.mfcc import deltas, mfcc
from station.voice.spectrum import filter_banks, librosa_mel_weights, mel_weights
from tests.voice.sounds import join, noisy, silence, voice

AUDIO = join(noisy(voice(), 30) + 0.01, silence(0.1))


def run(computer, audio):
    computer.accept_waveform(RATE, audio.tolist())
    computer.input_finished()
    return np.array([computer.get_frame(index) for index in range(computer.num_frames_ready)])


def test_filter_banks_are_kaldis():
    options = kaldi.FbankOptions()
    options.frame_opts.dither, options.mel_opts.num_bins = 0, 80
    banks = filter_banks(AUDIO)
    assert banks.dtype == np.float32
    np.testing.assert_allclose(banks, run(kaldi.OnlineFbank(options), AUDIO), atol=5e-3)


def test_cepstra_are_kaldis():
    options = kaldi.MfccOptions()
    options.frame_opts.dither, options.mel_opts.num_bins = 0, 26
    options.use_energy, options.cepstral_lifter = False, 0
    np.testing.assert_allclose(mfcc(AUDIO), run(kaldi.OnlineMfcc(options), AUDIO), atol=5e-3)


def test_the_papers_bank_from_librosa_gives_the_features_that_the_model_was_fitted_on():
    np.testing.assert_allclose(librosa_mel_weights(60), mel_weights(60), atol=1e-7)
    own, papers = (mfcc(AUDIO, bands=60, weights=w) for w in (mel_weights, librosa_mel_weights))
    np.testing.assert_allclose(papers, own, atol=1e-5)


@pytest.mark.parametrize(("samples", "frames"), [(0, 0), (399, 0), (400, 1), (559, 1), (560, 2)])
def test_only_whole_frames_count(samples, frames):
    assert filter_banks(AUDIO[:samples]).shape == (frames, 80)
    assert mfcc(AUDIO[:samples]).shape == (frames, 13)


def test_deltas_are_fitted_slopes():
    cepstra = mfcc(AUDIO)
    slopes = savgol_filter(cepstra, 5, 1, deriv=1, axis=0, mode="nearest")
    np.testing.assert_allclose(deltas(cepstra), slopes, atol=1e-4)
