"""A gallery with something in every table, and all that can be read from one."""

import numpy as np

from station.core.reasons import Code, Reason
from station.gallery import changes, people, tombstones
from station.gallery.listing import Selection
from station.gallery.outbox import Entry
from station.gallery.records import Source
from tests.gallery.drawn import CONSENT, attempt, take

TEMPLATES = {
    "a/1": np.random.default_rng(0).random((3, 16)).astype(np.float16),
    "b/1": np.empty(0, np.uint8),
}


def fill(gallery):
    """People 1 and 2 stay, 3 is erased, and attempt 3 corrects attempt 1."""
    gallery.audit.desk_name = lambda: "Porter's lodge"
    with gallery.transaction():
        for number, name in enumerate(["Lovelace", "Hopper", "Noether"], 1):
            gallery.add_person(
                name, take(number), consent=CONSENT, reference=f"4902-{number}", notes="left-handed"
            )
            gallery.store_templates(number, TEMPLATES)
        gallery.update(2, active=False)
        gallery.remove(3)
        gallery.configure(consent_text="Our own words", webhook="https://hooks.example/t0ken")
        attempt(gallery, 1, live=True)
        attempt(gallery, None, Reason.of(Code.UNREADABLE, message="dawn.jpg"))
        gallery.history.dispute(1)
        gallery.history.add_correction(1, 2, Source.BY_HAND, "Porter's lodge")
        gallery.outbox.add("webhook", Entry(bytes(16), 1e9, 1, 1, {"note": "came early"}))
    return gallery


def contents(gallery):
    database, everyone = gallery.database, gallery.people()
    return {
        "people": everyone,
        "found": [(gallery.find(p.name), gallery.find(p.reference or p.name)) for p in everyone],
        "uuids": [changes.uuid_of(database, p.id) for p in everyone],
        "edits": [people.edit_times(database, p.id) for p in everyone],
        "consents": gallery.consents(),
        "samples": [
            (s.id, s.person_id, s.modality, s.quality, s.take, s.added_at, s.data.tobytes())
            for person in everyone
            for s in gallery.samples(person.id)
        ],
        "templates": [
            {id: (t.dtype, t.shape, t.tobytes()) for id, t in gallery.templates(name).items()}
            for name in TEMPLATES
        ],
        "history": gallery.history.recent(-1),
        "rows": list(gallery.history.rows(Selection())),
        "last seen": gallery.last_seen(),
        "audit": gallery.audit.recent(-1),
        "settings": gallery.settings(),
        "events": gallery.outbox.read(1),
        "tombstones": sorted(tombstones.every(database)),
        "changes": gallery.changes(0),
        "key": gallery.recovery_key(),
    }
