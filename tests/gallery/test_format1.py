"""A gallery and an export of format 1, which every later version must open whole.

They hold only drawn patterns and tones. Never write them again: add a folder for each new format.
"""

import shutil
from pathlib import Path

import numpy as np
import pytest

from station.gallery.archive import Restored, restore
from station.gallery.keys import recover
from station.gallery.store import Gallery
from tests.gallery.drawn import CONSENT, assert_same_samples, take, voice

FILES = Path(__file__).parent / "format1"
RECOVERY_KEY = "M4W4-U22D-57LJ-CRCK-PDOM-E5V6-GYTA-KAFI-DMEW-TN5W-56WU-4RX6-THQM-OIX5"
PASSPHRASE = "format one"


@pytest.fixture
def old(tmp_path):
    shutil.copy(FILES / "gallery.db", tmp_path)
    recover(tmp_path, RECOVERY_KEY)
    with Gallery.open(tmp_path) as gallery:
        yield gallery


def assert_whole(gallery):
    assert [(p.id, p.name, p.reference, p.notes) for p in gallery.people()] == [
        (1, "Pattern Ä", "B-1", "Drawn.\nNobody real."),
        (2, "Tone 二", "", ""),
    ]
    assert gallery.find("pattern ä").id == 1
    assert (gallery.consent(1), gallery.consent(2)) == (CONSENT, None)
    assert_same_samples(gallery.samples(1), take(1))
    assert_same_samples(gallery.samples(2), [voice(2)])
    history = [(a.decision, a.name, a.score, a.disputed) for a in gallery.history.recent(9)]
    assert history == [("unknown", "", -1.5, False), ("match", "Pattern Ä", -1.5, True)]
    assert gallery.setting("fpir", "") == "0.001"


def test_the_gallery_opens_whole(old):
    assert_whole(old)
    assert np.array_equal(old.templates("drawn/1")[1], np.eye(3, dtype=np.float16))
    assert old.add_person("New", take(4)).id == 4  # The third was removed.


def test_the_export_restores_whole(old, other):
    assert restore(other, FILES / "export.station", PASSPHRASE) == Restored(added=2)
    assert_whole(other)
    assert restore(old, FILES / "export.station", PASSPHRASE) == Restored(unchanged=2)
