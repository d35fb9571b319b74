import threading

import soundfile

from station.core.biometrics import RATE, Modality
from station.demo.people import CAST
from station.engine.acquisition import acquire, probe_all
from station.engine.methods import load_method
from station.media.takes import find_takes


def test_probes_come_in_their_takes_order_whatever_their_length(tmp_path, monkeypatch):
    monkeypatch.setattr("station.engine.acquisition.RUN", 3)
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
