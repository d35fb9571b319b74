import shutil

import cv2
import pytest
import soundfile

from station.core.biometrics import RATE
from station.demo.people import CAST, STRANGERS
from station.engine.methods import load_method
from station.evaluation.corpus import open_corpus
from station.evaluation.evaluation import evaluate

NAMES = ["ada", "b&amp;b", "=cy", "007"]
"""Some would be markup, a formula or a number, if they were not kept as text."""


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    """A corpus of generated people: four enrolled from two takes, and two strangers."""
    root = tmp_path_factory.mktemp("corpus") / "R&D"
    plan = [(name, CAST[i], ["enroll"] * 2 + ["dev", "probe"]) for i, name in enumerate(NAMES)]
    plan += [(f"stranger{i}", STRANGERS[i], ["probe"]) for i in range(2)]
    for name, person, parts in plan:
        for number, part in enumerate(parts):
            take, own = person.take(number), root / part / name
            own.mkdir(parents=True, exist_ok=True)
            cv2.imwrite(str(own / f"{number}.jpg"), cv2.resize(take.frames[0], (400, 300)))
            soundfile.write(own / f"{number}.wav", take.audio, RATE)
    return root


@pytest.fixture
def copy(folder, tmp_path):
    return shutil.copytree(folder, tmp_path / "copy")


@pytest.fixture(scope="session")
def alam():
    return load_method("alam2014", None)


@pytest.fixture(scope="session")
def in_noise(alam, folder):
    return evaluate(alam, open_corpus(folder), noise_grid=True)


@pytest.fixture(scope="session")
def staged(folder):
    return evaluate(load_method("agrawal2007", None), open_corpus(folder))
