import threading
import weakref
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
import soundfile

from station.core.biometrics import RATE, Modality
from station.demo.people import CAST
from station.engine.acquisition import acquire
from station.engine.batches import BATCH, probe_all
from station.engine.method import Method
from station.engine.methods import load_method
from station.media.takes import TakeFiles, find_takes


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


def test_a_take_has_the_same_features_in_a_batch_as_alone(pretrained, corpora, monkeypatch):
    takes = find_takes(corpora / "wild" / "dev")[:14]
    for number, suffix in ((3, ".jpg"), (7, ".ogg")):
        own = tuple(path for path in takes[number].paths if path.suffix == suffix)
        takes[number] = replace(takes[number], paths=own)
    voice, sizes = pretrained.recognizers[1], set()
    embed_prepared = voice.embed_prepared

    def counted(samples, inputs):
        sizes.add(len(samples))
        embed_prepared(samples, inputs)

    monkeypatch.setattr(voice, "embed_prepared", counted)
    for take, together in zip(takes, probe_all(pretrained, takes), strict=True):
        alone = pretrained.probe(take.read())
        assert together.features.keys() == alone.features.keys()
        for modality, own in alone.features.items():
            for name, feature in own.items():
                # The tolerance is for bfloat16's rounding.
                np.testing.assert_allclose(together.features[modality][name], feature, atol=5e-3)
    assert sizes == {1, BATCH}


def test_a_take_that_fills_no_batch_holds_up_the_others_for_only_a_few_runs(
    pretrained, corpora, monkeypatch
):
    monkeypatch.setattr("station.engine.batches.FIRST_RUN", 2)
    monkeypatch.setattr("station.engine.batches.LONGEST_RUN", 2)
    photo, sound = find_takes(corpora / "wild" / "dev")[0].paths
    takes = [TakeFiles("rare", (sound,)), *(TakeFiles(str(n), (photo,)) for n in range(40))]
    read, unpatched = [], TakeFiles.read
    monkeypatch.setattr(TakeFiles, "read", lambda take: read.append(take) or unpatched(take))

    with closing(probe_all(pretrained, takes)) as probes:
        assert next(probes).presentation.name == "rare"
    assert len(read) <= 8


def test_a_thread_holds_the_decoded_files_of_only_one_group(tmp_path, monkeypatch):
    monkeypatch.setattr("station.engine.batches.WORKERS", 1)
    for number in range(3 * BATCH):
        soundfile.write(tmp_path / f"{number}.wav", np.zeros(RATE), RATE)
    sounds, held, unpatched = [], [], TakeFiles.read

    def read(files):
        take = unpatched(files)
        sounds.append(weakref.ref(take.audio))
        held.append(sum(sound() is not None for sound in sounds))
        return take

    monkeypatch.setattr(TakeFiles, "read", read)
    list(probe_all(load_method("standard", None), find_takes(tmp_path)))
    assert max(held) <= BATCH


@pytest.mark.parametrize("step", ["acquire", "extract"])
def test_an_error_in_a_worker_reaches_the_caller_and_ends_the_threads(tmp_path, monkeypatch, step):
    for number in range(20):
        soundfile.write(tmp_path / f"{number:02}.wav", np.zeros(RATE), RATE)
    unpatched = getattr(Method, step)

    def failing(method, take, **options):
        if take.name == "15":
            raise RuntimeError("broken")
        return unpatched(method, take, **options)

    monkeypatch.setattr(Method, step, failing)
    before = set(threading.enumerate())
    with pytest.raises(RuntimeError, match="broken"):
        list(probe_all(load_method("standard", None), find_takes(tmp_path)))
    assert set(threading.enumerate()) <= before
