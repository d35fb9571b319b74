import threading

import numpy as np
import soundfile

from station.core.biometrics import RATE, Modality
from station.demo.people import CAST
from station.engine.acquisition import acquire
from station.engine.batches import probe_all
from station.engine.methods import load_method
from station.media.takes import find_takes


def test_probes_come_in_their_takes_order_whatever_their_length(tmp_path, monkeypatch):
    monkeypatch.setattr("station.engine.batches.FIRST_RUN", 1)
    speech = CAST[0].speak("490213")
    for number, seconds in enumerate([1.2, 2.4, 1.8, 2.2, 1.4]):
        soundfile.write(tmp_path / f"{number}.wav", speech[: int(seconds * RATE)], RATE)
    (tmp_path / "2a.wav").write_bytes(b"no sound")
    method, takes = load_method("standard", None), find_takes(tmp_path)

    def summary(take):
        return take.name, [len(sample.data) for sample in take.samples.get(Modality.VOICE, ())]

    found = [summary(probe.presentation) for probe in probe_all(method, takes)]
    assert found == [summary(acquire(method, take)) for take in takes]

    before, probes = set(threading.enumerate()), probe_all(method, takes)
    next(probes)
    probes.close()
    assert set(threading.enumerate()) <= before


def test_a_voice_has_the_same_feature_in_a_batch_as_alone(pretrained, corpora, monkeypatch):
    takes = find_takes(corpora / "wild" / "dev")[:11]
    voice, batched = pretrained.recognizers[1], []
    embed_batch = voice.embed_batch
    monkeypatch.setattr(voice, "embed_batch", lambda own: batched.append(embed_batch(own)))

    together = [
        probe.features[Modality.VOICE][voice.name] for probe in probe_all(pretrained, takes)
    ]
    alone = [pretrained.probe(take.read()).features[Modality.VOICE][voice.name] for take in takes]
    assert batched
    assert np.abs(np.subtract(together, alone)).max() < 5e-3  # bfloat16's rounding.
