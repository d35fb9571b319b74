"""Samples of nobody: drawn patterns and tones, each fixed by a number."""

from datetime import UTC, datetime, timedelta
from uuid import uuid4

import numpy as np

from station.core.biometrics import RATE, Modality
from station.gallery import attempts
from station.gallery.records import Consent, NewSample, Source

NOON = datetime(2026, 3, 1, 12, tzinfo=UTC)
CONSENT = Consent("Door access, for a year.", NOON, NOON + timedelta(days=365), frozenset(Modality))
RAW_PASSPHRASE = f"x'{'ab' * 32}'"
"""SQLCipher derives no key from this spelling, which spares each test a third of a second."""


def face(number, quality=0.5):
    y, x = np.mgrid[:48, :40]
    planes = [128 + 100 * np.sin((x + k * y) / 20 + number + k) for k in range(3)]
    return NewSample(Modality.FACE, np.dstack(planes).astype(np.uint8), quality, f"take {number}")


def voice(number, level=0.5):
    tone = level * np.sin(2 * np.pi * (200 + 10 * number) * np.arange(1600) / RATE)
    return NewSample(Modality.VOICE, tone.astype(np.float32), 0.75, f"take {number}")


def iris(number):
    y, x = np.mgrid[-16:16, -16:16]
    return NewSample(
        Modality.IRIS, ((x * x + y * y + number) % 256).astype(np.uint8), 1, f"take {number}"
    )


def take(number):
    return [face(number), voice(number), iris(number)]


def assert_same_samples(stored, given):
    tolerance = {Modality.FACE: 8, Modality.VOICE: 2**-22, Modality.IRIS: 0}
    assert len(stored) == len(given)
    for got, sent in zip(stored, given, strict=True):
        assert (got.modality, got.quality, got.take) == (sent.modality, sent.quality, sent.take)
        assert (got.data.dtype, got.data.shape) == (sent.data.dtype, sent.data.shape)
        assert np.abs(got.data.astype(float) - sent.data).max() <= tolerance[sent.modality]


def attempt(gallery, person_id, reason=None, **more):
    decision = "match" if person_id else "unknown"
    return gallery.history.record(
        decision=decision,
        reason=reason,
        method="standard",
        person_id=person_id,
        score=-1.5,
        source=Source.WALK_UP,
        desk="front",
        **more,
    )


def past(gallery, person_id, at, source=Source.WALK_UP, **more):
    """Add an attempt at the time `at`, and return its ID."""
    fields = dict.fromkeys(attempts.EncodedAttempt._fields) | {
        "uuid": uuid4().bytes,
        "at": at,
        "decision": "match" if person_id else "unknown",
        "method": "standard",
        "source": source and source.value,
        "desk": "front",
        "disputed": False,
        "disputed_at": 0.0,
        "reason": "",
    }
    with gallery.transaction():
        made = attempts.EncodedAttempt(**fields | more)
        return attempts.insert(gallery.database, person_id, [made])[0]
