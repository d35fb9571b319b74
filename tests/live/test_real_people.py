import pytest

from station.engine.enrollment import check_enrollment
from station.engine.methods import load_method
from station.engine.search import Engine
from station.gallery.store import Gallery
from station.live.guidance import Cue
from station.live.walkup import WalkUp
from station.media.files import read_audio
from station.media.takes import find_subjects
from tests.enrolling import BUILT_IN_MISSES, enroll
from tests.live.photos import held
from tests.live.stage import Stage, decisions


def enrolled(gallery, method, subjects, takes):
    engine = Engine(gallery, method)
    for name, own in subjects.items():
        found = [method.acquire(take.read(), enrolling=True) for take in own[:takes]]
        enroll(engine, name, check_enrollment(method, found))
    return engine


def test_a_queue_of_thirty_without_the_models(request, corpora):
    subjects = dict(list(find_subjects(corpora / "desk/enroll").items())[:24])
    probes = find_subjects(corpora / "desk/probe")
    queue = list(subjects)
    for place, stranger in enumerate(list(probes)[-6:]):
        queue.insert(5 * place + 2, stranger)
    with Gallery.temporary() as gallery:
        engine = enrolled(gallery, load_method("standard", None), subjects, 3)
        stage = Stage(engine, WalkUp(engine, check_liveness=False), rate=10)
        results = [
            (name, r) for name in queue for r in decisions(stage.play(probes[name][0].read()))
        ]
    matches = [(name, result) for name, result in results if result.subject]
    assert all(result.subject.name == name for name, result in matches)
    request.applymarker(BUILT_IN_MISSES)
    assert len(matches) >= 22


@pytest.mark.parametrize("sound", [True, False], ids=["with sound", "silent"])
def test_printed_photos_of_enrolled_people_are_not_matched(corpora, models, sound):
    audio = read_audio(corpora / "clips/lbax4n.mpg") if sound else None
    attacks = find_subjects(corpora / "webcam/photo-attack")
    with Gallery.temporary() as gallery:
        subjects = find_subjects(corpora / "webcam/enroll")
        engine = enrolled(gallery, load_method("standard", models), subjects, 2)
        stage = Stage(engine, WalkUp(engine), rate=12)
        states = []
        for takes in attacks.values():
            take = held(takes[sound].read().frames[0], audio, "all", rate=12)
            states += stage.play(take, lead=0, tail=0.5)
    assert sum(state.prompt.cue is Cue.MOVE_MOUTH for state in states) >= len(attacks)
    assert not any(result.subject for result in decisions(states))
