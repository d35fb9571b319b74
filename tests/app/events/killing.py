"""`python -m tests.app.events.killing FOLDER`: a desk that records visits, and is killed 20 times.

It forks from this process, which has its imports done and, unlike pytest, has no threads.
"""

import os
import random
import signal
import sys
import time

import station
from station.app.events import mqtt, sender, webhook  # noqa: F401
from station.gallery import outbox
from tests.app.events.visitors import visit
from tests.gallery.forking import ending, fork

EVENTS, KILLS = 1000, 20


def work(folder, report):
    with station.open(folder, warn=lambda message: None) as desk:
        desk._gallery.database.run("PRAGMA synchronous = OFF")  # A kill is not a power cut.
        desk.events.start()
        person = desk.people.find("Ada")
        for number in range(len(desk.history.recent(EVENTS)), EVENTS):
            visit(desk, person if number % 2 else None)
            os.write(report, b".")
            time.sleep(0.002)
        while desk.events.flush():
            pass


def main(folder):
    outbox.CLAIM_SECONDS, sender.POLL_SECONDS, sender.LONGEST_PAUSE_SECONDS = 0.1, 0.02, 0.02
    chance = random.Random(0)
    for _ in range(KILLS):
        reader, writer = os.pipe()
        child = fork(work, folder, writer)
        os.close(writer)
        for _ in range(chance.randrange(25, 45)):
            os.read(reader, 1)
        time.sleep(chance.uniform(0, 0.004))
        os.kill(child, signal.SIGKILL)
        assert ending(child) == -signal.SIGKILL
        os.close(reader)
        print("killed", flush=True)
    assert ending(fork(work, folder, os.pipe()[1])) == 0


if __name__ == "__main__":
    main(sys.argv[1])
