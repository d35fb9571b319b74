"""One of many desks, in a process of its own. Its journal says what it began and finished."""

import json
import os
import random
import time
from contextlib import contextmanager
from dataclasses import replace
from uuid import uuid4

import station
from station.app import link
from station.app.preferences import Preferences
from station.app.storage import recover_key
from station.core.reasons import Code, Reason
from station.errors import GalleryError, OutOfReachError
from station.gallery.records import Source

NAMES = [f"Temp {number}" for number in range(4)]
"""So few that desks often enroll the same one at once."""
REGULARS = 2
"""The first IDs, which nobody removes."""


def view(desk):
    """Whom it searches, as that is in its memory."""
    people = desk.models.engine().watchlist().people
    return sorted([p.id, p.name, p.reference, p.notes] for p in people)


def run(home, url, key, newcomer, probes, seed):
    """Until it is killed, identify someone and change someone for each file `turn *` in `home`."""
    os.environ["STATION_HOME"] = str(home)
    Preferences(desk=home.name).save()
    rng, desk = random.Random(seed), None
    while desk is None:
        try:
            recover_key(url, key)
            desk = station.open(url, warn=lambda sentence: None)
            desk.engine()
        except OutOfReachError:
            desk = desk and desk.close()
            time.sleep(0.1)
    desk.events.start()
    # An impatient desk keeps attempts that the server goes on to store, and so offers them twice.
    link.WALK_UP_PATIENCE_SECONDS = 5 if seed % 2 else 0.005
    with desk, (home / "journal").open("a", buffering=1) as journal:

        def note(*words):
            journal.write(json.dumps(words) + "\n")

        shown = None
        while True:
            for turn in home.glob("turn *"):
                _identify(desk, rng, probes, note)
                try:
                    rng.choice([_enroll, _enroll, _edit, _remove])(desk, rng, newcomer, note)
                except OutOfReachError:
                    note("refused")
                turn.unlink()
            if (now := (view(desk), desk.link.waiting)) != shown:
                note("view", *(shown := now))
            time.sleep(0.1)


def _identify(desk, rng, probes, note):
    number, tag = rng.randrange(len(probes)), uuid4().hex
    result = desk.models.engine().identify(probes[number])
    assert result.subject.id == number + 1
    note("attempting", tag)
    tagged = replace(result, reason=Reason.of(Code.UNCODED, message=tag))
    note("attempted", tag, desk.record(tagged, Source.WALK_UP).attempt_id)


def _enroll(desk, rng, newcomer, note):
    with _unless_another_was_first("enrolled already"):
        note("enrolled", desk.enrollment().save_new(rng.choice(NAMES), **newcomer).person.id)


def _edit(desk, rng, newcomer, note):
    with _unless_another_was_first("Nobody has"):
        tag = uuid4().hex
        note("edited", desk.people.edit(rng.choice(NAMES), reference=tag, notes=tag).id)


def _remove(desk, rng, newcomer, note):
    with _unless_another_was_first("Nobody has"):
        person = desk.people.find(rng.choice(NAMES))
        note("removing", person.id)
        note("removed", desk.people.remove(person).id)


@contextmanager
def _unless_another_was_first(words):
    try:
        yield
    except GalleryError as error:
        if words not in str(error):
            raise
