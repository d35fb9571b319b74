"""Galleries and exports of released formats, which every later version must open whole.

They hold only drawn patterns and tones. Never write them again: add a folder for each new format.
"""

import shutil
from pathlib import Path

from station.core.biometrics import Modality
from station.core.reasons import Code, Reason
from station.gallery.keys import recover
from station.gallery.records import Consent
from station.gallery.settings import Settings
from tests.gallery.drawn import CONSENT, NOON, assert_same_samples, face, take, voice

HERE = Path(__file__).parent
RECOVERY_KEYS = {
    "format1": "M4W4-U22D-57LJ-CRCK-PDOM-E5V6-GYTA-KAFI-DMEW-TN5W-56WU-4RX6-THQM-OIX5",
    "format1/busy": "Z4LU-JWZE-EZVD-7QM6-ZHO4-6I4T-TW3Z-5KEK-QRUM-6CBG-HK6N-6XGS-WSFZ-Q56Q",
    "format2": "42L4-YQMX-IS62-6OOK-C4RJ-GUMF-APHT-TXJ7-6HP7-5LKY-BUZD-PQ2P-X7S6-KFVE",
}


def install(name, folder):
    """Copy a released gallery into `folder`, and give this machine its key."""
    folder.mkdir(parents=True)
    shutil.copyfile(HERE / name / "gallery.db", folder / "gallery.db")
    recover(folder, RECOVERY_KEYS[name])
    return folder


def assert_busy(gallery, *, offered=True):
    """format1/busy had seven people. 2 and 7 were removed, and 5 was merged into 4."""
    assert [(p.id, p.name, p.reference, p.notes) for p in gallery.people()] == [
        (1, "Pattern", "B-1", "Drawn."),
        (3, "pattern", "B-1", ""),
        (4, "Kept", "K", "Also M"),
        (6, "Listed only", "", ""),
    ]
    assert [person.id for person in gallery.named("PATTERN")] == [1, 3]
    for person_id, samples in {1: take(1), 3: [face(3)], 4: [face(4), voice(5)], 6: []}.items():
        assert_same_samples(gallery.samples(person_id), samples)
    assert (gallery.consent(1), gallery.consent(6)) == (CONSENT, None)
    assert gallery.consent(3) == Consent("No voice, please.", NOON, None, {Modality.FACE})
    assert gallery.consent(4).modalities == {Modality.FACE, Modality.VOICE}
    assert gallery.person(4).expires_at == CONSENT.expires_at
    dim = Reason.of(Code.UNCODED, message="Nobody enrolled is enough alike; the face is dim.")
    conflict = Reason.of(Code.CONFLICT, sure="face", against="voice")
    assert [(a.name, a.reason, a.score, a.disputed) for a in gallery.history.recent(9)] == [
        ("", Reason.of(Code.NO_SPEECH), None, False),
        ("", dim, 2.5, False),
        ("", conflict, 2.5, False),
        ("Kept", Reason.of(Code.ENROLLED_TWICE), 2.5, False),
        ("Pattern", None, 2.5, True),
    ]
    # Its `fpir` was 1e9, and it had a `colour`.
    assert gallery.settings() == Settings(
        retention_days=30,
        history_days=0,
        consent_text="Our own words.",
        recovery_key_offered=offered,
    )
