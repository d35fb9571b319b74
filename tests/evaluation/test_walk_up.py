from station.demo.people import CAST, STRANGERS
from station.engine.methods import load_method
from station.evaluation.corpus import open_corpus
from station.evaluation.evaluation import evaluate
from station.evaluation.report.as_json import to_json
from station.evaluation.report.tables import decision_tables
from tests.media.makers import write_video
from tests.ui.driver import write_takes


def test_videos_are_played_to_the_walk_up(tmp_path):
    for name, person in (("a", CAST[0]), ("b", CAST[1])):
        write_takes(person, tmp_path / "enroll" / name)
    for name, person in (("a", CAST[0]), ("b", CAST[1]), ("c", STRANGERS[0])):
        take = person.take(3, video=True)
        frames = take.frames[:1] * len(take.times) if name == "b" else take.frames
        (folder := tmp_path / "probe" / name).mkdir(parents=True)
        images = [frame[::2, ::2, ::-1].copy() for frame in frames]
        write_video(folder / "1.mp4", images, take.times, audio=take.audio)
    found = evaluate(load_method("standard", None), open_corpus(tmp_path))
    walk_up = to_json(found)["walk_up"]
    rates = [walk_up[key] for key in ("named", "wrong_name", "strangers_named")]
    assert [(rate["count"], rate["total"]) for rate in rates] == [(1, 2), (0, 2), (0, 1)]
    assert walk_up["reasons"] == {"not_speaking": 1}
    assert decision_tables(found)[0].title == "The walk-up's own decisions"
