import numpy as np
import pytest

from station.core.biometrics import Modality, Take
from station.errors import StationError
from station.evaluation.corpus import CorpusEntry, gallery_corpus, open_corpus, split
from station.gallery.records import NewSample
from station.gallery.store import Gallery


def subjects(*counts):
    return {
        f"p{i}": [CorpusEntry(f"p{i}", f"p{i}/{n}", Take) for n in range(count)]
        for i, count in enumerate(counts)
    }


def names(entries):
    return sorted(entry.name for entry in entries)


def test_a_split_uses_every_take_once_and_holds_out_strangers():
    everyone = subjects(*[6] * 10)
    corpus = split("x", everyone)
    enrolled = [entry for own in corpus.enroll.values() for entry in own]
    assert names(enrolled + corpus.probes) == names(s for own in everyone.values() for s in own)
    assert [len(own) for own in corpus.enroll.values()] == [4] * 8


def test_a_split_follows_its_seed():
    first, again, other = (split("x", subjects(*[3] * 10), seed=seed) for seed in (1, 1, 2))
    assert names(first.probes) == names(again.probes) != names(other.probes)


def test_people_with_one_take_are_the_first_to_be_strangers():
    corpus = split("x", subjects(2, 2, 1, 2, 2))
    assert list(corpus.enroll) == ["p0", "p1", "p3", "p4"]
    assert len(corpus.probes) == 5


@pytest.mark.parametrize("counts", [(), (1, 1, 1)])
def test_a_split_needs_a_second_take(counts):
    with pytest.raises(StationError, match="two takes"):
        split("x", subjects(*counts))


def test_on_dev_nothing_is_left_to_fit_on_but_enroll(folder):
    usual, on_dev = open_corpus(folder), open_corpus(folder, on="dev")
    assert names(on_dev.probes) == names(usual.dev) != names(usual.probes)
    assert not on_dev.dev


def test_a_lacking_part_is_named(tmp_path):
    (tmp_path / "enroll" / "ada").mkdir(parents=True)
    (tmp_path / "enroll" / "ada" / "1.jpg").touch()
    with pytest.raises(StationError, match="probe must hold"):
        open_corpus(tmp_path)


def test_a_gallery_s_takes_are_left_out_whole_and_namesakes_stay_apart():
    def faces(take):
        return [
            NewSample(Modality.FACE, np.full((8, 8, 3), 80 * take, np.uint8), 1, f"f{take}")
        ] * 2

    voice = NewSample(Modality.VOICE, np.zeros(800, np.float32), 1, "v")
    with Gallery.temporary() as gallery:
        gallery.add_person("Ada", [*faces(0), *faces(1), *faces(2), voice])
        gallery.add_person("Ada", faces(3))
        corpus = gallery_corpus(gallery)
        [probe] = (entry.read() for entry in corpus.probes)
        enrolled = [entry.read() for entry in corpus.enroll["Ada #1"]]
    assert list(corpus.enroll) == ["Ada #1", "Ada #2"]
    assert (len(probe.frames), probe.audio) == (2, None)
    shades = [{round(frame.mean() / 80) for frame in take.frames} for take in (probe, *enrolled)]
    assert sorted(map(tuple, shades)) == [(0,), (1,), (2,)]
    assert sum(take.audio is not None for take in enrolled) == 1
