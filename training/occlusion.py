"""Rebuild the model that tells a covered face, station/face/occlusion.npz.

    python -m training.occlusion CORPORA MODELS

It is fitted on the faces in enroll/ and dev/, bare and with drawn coverings, and on the demo's
people. First it prints how often it calls a face covered, for people left out of the fit. What is
kept describes coverings, and nobody's face.
"""

import sys
import warnings
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from station.core.biometrics import Array, Image
from station.demo.people import CAST, STRANGERS
from station.evaluation.protocol.degradation import blurred, dimmed, with_white_noise
from station.face.alignment import alignment
from station.face.cascade import CascadeFinder
from station.face.coverings import COVERINGS
from station.face.geometry import Face, FaceFinder, similarity
from station.face.occlusion import COVERED, describe, predict
from station.face.sample import choose
from station.face.warp import warp
from station.face.yunet import YuNet
from station.media.takes import find_subjects

WEIGHTS = Path(__file__).parents[1] / "station" / "face" / "occlusion.npz"
CORPORA = ("wild", "crowd", "desk", "webcam", "walk-up")
ON_MOUTH = ("mask", "scarf", "hand on mouth")
FOLDS = 3
HIDDEN = 64
TESTED = 25
"""One photo in so many is also tested with each covering, and searched again by each finder."""


@dataclass(frozen=True, eq=False)
class Photo:
    corpus: str
    fold: int
    image: Image
    faces: dict[str, Face]
    """By the name of each finder that saw it. YuNet's comes first."""


def read_photos(corpora: Path, finders: dict[str, FaceFinder]) -> Iterator[Photo]:
    """The middle frame of each take. All of one person's are in the same fold."""
    subjects = [
        (corpus, name, (files.read() for files in takes))
        for corpus in CORPORA
        for part in ("enroll", "dev")
        if (corpora / corpus / part).is_dir()
        for name, takes in find_subjects(corpora / corpus / part).items()
    ]
    subjects += [("demo", one.name, map(one.take, range(3))) for one in (*CAST, *STRANGERS)]
    for corpus, name, takes in subjects:
        for take in takes:
            image = take.frames[len(take.frames) // 2]
            if "YuNet" in (faces := _find(image, finders)):
                yield Photo(corpus, zlib.crc32(name.encode()) % FOLDS, image, faces)


def examples(photo: Photo, rng: Generator) -> Iterator[tuple[Array, tuple[bool, bool]]]:
    """Descriptions of a photo, half of them covered, with whether the mouth and the eyes are."""
    matrix = 0.75 * (alignment(photo.faces["YuNet"]) + np.array([[0, 0, 24], [0, 0, 24]]))
    bare = warp(photo.image, matrix, (120, 120))
    faces = [face.transformed(matrix) for face in photo.faces.values()]
    for name in [*COVERINGS, *[""] * len(COVERINGS)]:
        worn = [name] if name else []
        if name in ON_MOUTH and rng.random() < 0.1:
            worn.append("dark glasses")
        image = bare
        for covering in worn:
            image = COVERINGS[covering](image, _shaken(faces[0], 0.04, rng), rng)
        labels = any(c in ON_MOUTH for c in worn), any(c not in ON_MOUTH for c in worn)
        for face in (faces[0], faces[-1]):
            shaken = _shaken(face, rng.uniform(0, 0.12), rng)
            yield describe(*_varied(image, shaken, rng)), labels


def fit(descriptions: Array, labels: Array) -> dict[str, Array]:
    """The weights that `predict` takes."""
    mean = descriptions.mean(axis=0)
    model = MLPClassifier((HIDDEN,), alpha=0.05, batch_size=256, max_iter=15, random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit(descriptions - mean, labels)
        model.set_params(warm_start=True, learning_rate_init=1e-4, max_iter=4)
        model.fit(descriptions - mean, labels)
    (hidden, output), (hidden_bias, bias) = model.coefs_, model.intercepts_
    hidden_bias = hidden_bias - mean @ hidden
    return {"hidden": hidden, "hidden_bias": hidden_bias, "output": output, "bias": bias}


def in_dark_glasses(photos: list[Photo], by_fold: list[dict[str, Array]]) -> Array:
    """Which photos may show real dark glasses, and so must not be taught as bare."""
    chances = [predict(by_fold[p.fold], describe(p.image, p.faces["YuNet"])) for p in photos]
    return np.array(chances)[:, 1] > 0.4


def report(
    photos: list[Photo], by_fold: list[dict[str, Array]], finders: dict[str, FaceFinder]
) -> None:
    """Print the share of faces called covered, each by the model that never saw its person."""
    rng, called = np.random.default_rng(1), defaultdict(list)
    for index, photo in enumerate(photos):
        cases = {f"bare, {photo.corpus}": (photo.image, photo.faces)}
        if index % TESTED == 0:
            face = photo.faces["YuNet"]
            changed = {name: draw(photo.image, face, rng) for name, draw in COVERINGS.items()}
            changed["bare, blurred"] = blurred(photo.image, rng.uniform(0.015, 0.05) * face.width)
            changed["bare, dimmed"] = dimmed(photo.image, rng.uniform(0.05, 0.35), rng)
            cases |= {name: (image, _find(image, finders)) for name, image in changed.items()}
        for name, (image, faces) in cases.items():
            for finder, face in faces.items():
                chance = predict(by_fold[photo.fold], describe(image, face)).max()
                called[finder, name].append(chance > COVERED)
    for (finder, name), verdicts in sorted(called.items()):
        print(f"{finder:8} {name:14} {np.mean(verdicts):6.1%} of {len(verdicts)}")


def _find(image: Image, finders: dict[str, FaceFinder]) -> dict[str, Face]:
    found = {name: finder(image) for name, finder in finders.items()}
    return {name: choose(faces, image)[0] for name, faces in found.items() if faces}


def _shaken(face: Face, amount: float, rng: Generator) -> Face:
    """Misplaced by about `amount` of the distance between the eyes, as finders misplace it."""
    eyes = face.eyes @ [1, 1j]
    turn, shift = rng.normal(0, amount, (2, 2)) @ [1, 1j]
    turn = 0.7 * turn
    return face.transformed(similarity(1 + turn, shift * (eyes[1] - eyes[0]) - turn * eyes.mean()))


def _varied(image: Image, face: Face, rng: Generator) -> tuple[Image, Face]:
    """In other tones, perhaps mirrored, and perhaps blurred, dim or grainy."""
    tones = 255 * np.linspace(0, 1, 256) ** np.exp(rng.normal(0.1, 0.35))
    image = cv2.LUT(image, (tones * rng.uniform(0.6, 1.3)).clip(0, 255).astype(np.uint8))
    if rng.random() < 0.5:
        points = face.points[[1, 0, 2, 4, 3][: len(face.points)]] * (-1, 1) + (len(image) - 1, 0)
        image, face = cv2.flip(image, 1), Face(face.box, points)
    match rng.integers(8):
        case 0 | 1:
            image = blurred(image, rng.uniform(0.5, 3.5))
        case 2:
            image = dimmed(image, rng.uniform(0.08, 0.5), rng)
        case 3:
            image = with_white_noise(image, 10 ** rng.uniform(-3.5, -1.3), rng)
    return image, face


def main(corpora: Path, models: Path) -> None:
    finders: dict[str, FaceFinder] = {"YuNet": YuNet(models), "cascade": CascadeFinder()}
    photos, rng = list(read_photos(corpora, finders)), np.random.default_rng(0)
    rows = [(*example, i) for i, photo in enumerate(photos) for example in examples(photo, rng)]
    descriptions, labels, owners = map(np.array, zip(*rows, strict=True))
    folds = np.array([photo.fold for photo in photos])[owners]
    by_fold = [fit(descriptions[folds != fold], labels[folds != fold]) for fold in range(FOLDS)]
    report(photos, by_fold, finders)
    kept = ~in_dark_glasses(photos, by_fold)[owners]
    weights = fit(descriptions[kept], labels[kept])
    np.savez_compressed(WEIGHTS, **{name: w.astype(np.float16) for name, w in weights.items()})


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
