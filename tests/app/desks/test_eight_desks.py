"""Eight desk processes at work on one gallery, while desks are killed and the server crashes."""

import json
import multiprocessing
import time
from collections import Counter
from contextlib import ExitStack, contextmanager
from itertools import product

import pytest

import station
from tests.app.desks import worker
from tests.app.desks.cast import enroll, probe, review, templates
from tests.receivers import WebServer, eventually

DESKS = 8
PRELOADED = [
    *("tests.app.desks.worker", "tests.app.desks.cast", "station.app.desk", "keyring"),
    *("station.app.events.webhook", "station.gallery.postgres", "sqlalchemy.dialects.postgresql"),
]


class Site:
    """The processes. A fork server, where there is one, saves each from importing the engine."""

    def __init__(self, folder, url, key):
        can_fork = "forkserver" in multiprocessing.get_all_start_methods()
        self._context = multiprocessing.get_context("forkserver" if can_fork else "spawn")
        self._context.set_forkserver_preload(PRELOADED)
        self.homes = [folder / f"desk {number}" for number in range(DESKS)]
        newcomer = {"review": review(2), "templates": templates(2)}
        self._given = (url, key, newcomer, [probe(n) for n in range(worker.REGULARS)])
        self.processes, self.kills = {}, 0

    def start(self, numbers):
        for number in numbers:
            arguments = (self.homes[number], *self._given, number + DESKS * self.kills)
            process = self._context.Process(target=worker.run, args=arguments)
            process.start()
            self.processes[number] = process

    def kill(self, numbers):
        for process in map(self.processes.pop, list(numbers)):
            process.kill()
            process.join()
            self.kills += 1

    def notes(self, word, numbers=range(DESKS)):
        """What follows `word` in the journals."""
        journals = [self.homes[number] / "journal" for number in numbers]
        lines = [line for j in journals if j.exists() for line in j.read_text().split("\n")[:-1]]
        return [json.loads(line)[1:] for line in lines if line.startswith(f'["{word}"')]

    @contextmanager
    def at_work(self, turns, busy=0):
        """Each desk takes so many turns. The block runs once desk `busy` is in the midst of one."""
        before = len(self.notes("attempting", [busy]))
        for home, turn in product(self.homes, range(turns)):
            home.mkdir(exist_ok=True)
            (home / f"turn {turn}").touch()
        eventually(lambda: len(self.notes("attempting", [busy])) > before, seconds=180)
        yield
        self.wait(lambda: not any(any(self.homes[n].glob("turn *")) for n in self.processes))

    def work(self, turns):
        with self.at_work(turns):
            pass

    def wait(self, condition):
        def is_met():
            time.sleep(0.1)
            assert all(process.is_alive() for process in self.processes.values()), "A desk failed."
            return condition()

        eventually(is_met, seconds=180)


@pytest.fixture
def web():
    with WebServer() as web:
        yield web


@pytest.fixture
def site(server_url, web, tmp_path):
    with station.open(server_url) as desk:
        for number in range(worker.REGULARS):
            enroll(desk, f"Regular {number}", number)
        desk.configure(webhook=web.url)
        site = Site(tmp_path, server_url, desk.storage.recovery_key())
    yield site
    site.kill(site.processes)


def test_all_end_with_one_whole_gallery_and_each_attempt_once(site, postgres, server_url, web):
    site.start(range(DESKS))
    site.work(2)
    with site.at_work(4):
        site.kill([0, 1])
        site.start([0, 1])
    with ExitStack() as outage:
        with site.at_work(2):
            postgres.stop()
            outage.callback(postgres.start)
        site.work(2)
        site.kill([2, 3])  # They have attempts that only their disks know of.
    site.kill([4])  # It may be delivering its own.
    site.start([2, 3, 4])
    with site.at_work(4, busy=2):
        postgres.restart()
    site.work(2)

    with station.open(server_url) as desk:
        desk.engine()
        at_rest = [[worker.view(desk), 0]]
        site.wait(lambda: all(site.notes("view", [n])[-1:] == at_rest for n in range(DESKS)))
        site.wait(lambda: not desk.events.statuses()["webhook"].waiting)
        people, history = list(desk.people), list(desk.history.find())
        assert [person.id for person in people] == [id for id, *_ in worker.view(desk)]
        for person in people:
            assert len(desk.people.samples(person)) == len(review(2).samples)
            assert desk.people.consent(person)
            assert person.reference == person.notes
    assert len({person.name for person in people}) == len(people)

    def noted(word):
        return {first for first, *_ in site.notes(word)}

    ids = {person.id for person in people}
    assert noted("enrolled") - noted("removing") <= ids
    assert not noted("removed") & ids

    stored = Counter(attempt.reason.arguments["message"] for attempt in history)
    assert set(stored.values()) == {1}
    # One that a kill cut short was never shown to its visitor, and may be there or not.
    assert noted("attempted") <= stored.keys() <= noted("attempting")
    desks = {
        tag: home.name
        for n, home in enumerate(site.homes)
        for (tag,) in site.notes("attempting", [n])
    }
    assert all(attempt.desk == desks[attempt.reason.arguments["message"]] for attempt in history)

    sent = Counter((event["id"], event["desk"]) for event in web.events)
    assert sent.keys() == {(attempt.uuid, attempt.desk) for attempt in history}
    # Only a desk that dies after the receiver has taken an event leaves it to be sent again.
    assert sent.total() - len(sent) <= site.kills

    kept = sum(attempt_id is None for _, attempt_id in site.notes("attempted"))
    assert kept >= 2 * DESKS
    assert all(map(site.notes, ["enrolled", "edited", "removed", "refused"]))
    print(f"{len(history)} attempts, {kept} kept, {sent.total() - len(sent)} events repeated")
