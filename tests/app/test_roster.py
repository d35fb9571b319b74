import random
from dataclasses import fields
from datetime import UTC, datetime, timedelta

from station.app.roster import Roster
from station.core.biometrics import Modality
from station.gallery.records import Consent
from station.gallery.store import Gallery


def test_a_roster_that_follows_changes_equals_one_that_is_read_afresh():
    rng, now = random.Random(0), datetime.now(UTC)
    with Gallery.temporary() as gallery:
        roster = Roster.of(gallery)
        for step in range(90):
            name, ids = rng.choice(["Ada", "ada", "Émile", "Zoë"]), sorted(roster.ids)
            ends = rng.choice([None, now - timedelta(1), now + timedelta(1)])
            consent = Consent("yes", now - timedelta(2), ends, frozenset(Modality))
            reference = rng.choice(["", f"E{step}"])
            gallery.add_person(name, [], consent=consent, reference=reference)
            if ids and step % 2:
                gallery.update(rng.choice(ids), name=name, reference=reference and f"F{step}")
            if ids and step % 3 == 0:
                gallery.remove(rng.choice(ids))
            roster, afresh = Roster.of(gallery, roster), Roster.of(gallery)
            for name in {field.name for field in fields(Roster)} - {"changed"}:
                assert getattr(roster, name) == getattr(afresh, name), name
