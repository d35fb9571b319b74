"""Real videos through the real window."""

import shutil
import time

import station
from station.live.walkup import Phase
from station.media.takes import find_subjects


def miss_no_frame(replay):
    """Let time pass only as frames are asked for, so that a busy machine sees the same video."""
    now, wait = replay.now(), replay.camera.wait

    def step(after, timeout):
        nonlocal now
        time.sleep(0.02)
        now += 1 / 30
        return wait(after, 0)

    replay.now, replay.camera.wait = lambda: now, step


def test_people_who_speak_are_named_at_the_first_try(start, replay, corpora, models, tmp_path):
    corpus = corpora / "walk-up"
    visitors = find_subjects(corpus / "dev")
    known, stranger = list(find_subjects(corpus / "enroll"))[:4], list(visitors)[-1]
    for name in known:
        shutil.copytree(corpus / "enroll" / name, tmp_path / "people" / name)
    with station.open(tmp_path / "gallery", models=models) as opened:
        list(opened.import_people(opened.plan_import(tmp_path / "people")))
    miss_no_frame(replay)
    driver = start(models=models)
    page, named = driver.page, []
    driver.until(lambda: replay.camera.is_on)
    driver.settle()
    for name in [*known, stranger]:
        replay.play(visitors[name][0].read(), lead=0.6, tail=30)
        driver.until(lambda: page.walk_up.state.phase is Phase.DECIDED)
        result = driver.until(
            lambda: page.shown.decided is page.walk_up.state.result and page.shown
        )
        decided = result.decided
        named.append(decided.subject.name if decided.subject else decided.reason.code)
        if decided.subject:
            driver.see("The digits were not checked")
        replay.clear()
        driver.until(lambda: page.walk_up.state.phase is Phase.WAITING)
    assert named[:-1] == known
    assert decided.subject is None
