import cv2
import numpy as np
import pytest

from station.core.subspace import unit
from station.errors import AcquisitionError
from station.evaluation.protocol.degradation import blurred, dimmed
from station.face.geometry import Face
from station.face.restore import restore
from station.face.sample import acquire_faces, choose, cut_out
from station.face.sface import SFace, align
from station.face.yunet import YuNet
from station.media.files import read_image
from station.networks.catalogue import SFACE, YUNET


@pytest.fixture(scope="module")
def finder(models):
    return YuNet(models)


@pytest.fixture(scope="module")
def sface(models):
    return SFace(models)


@pytest.fixture(scope="module")
def photos(corpora):
    return [read_image(path) for path in sorted(corpora.glob("desk/enroll/*/01.jpg"))[:3]]


def turned(image, degrees):
    image = cv2.copyMakeBorder(image, 50, 50, 60, 60, cv2.BORDER_REPLICATE)
    return cv2.warpAffine(image, cv2.getRotationMatrix2D((150, 150), degrees, 1), (300, 300))


SPOILED = {
    "dim": lambda image: dimmed(image, 0.15, np.random.default_rng(0)),
    "blurred": lambda image: blurred(image, 3),
    "leaning": lambda image: turned(image, -22),
    "tilted": lambda image: turned(image, 50),
    "on its side": lambda image: turned(image, 90),
    "upside down": lambda image: turned(image, 180),
    "very large": lambda image: cv2.resize(image, None, fx=10, fy=10),
    "tightly cropped": lambda image: cv2.resize(image[60:180, 40:140], None, fx=4, fy=4),
    "far away": lambda image: cv2.copyMakeBorder(image, 400, 480, 1200, 540, cv2.BORDER_CONSTANT),
}


def test_landmarks_and_embeddings_agree_with_opencv(finder, sface, photos, models):
    reference = cv2.FaceRecognizerSF.create(str(models / SFACE.file), "")
    for photo in photos:
        frame = restore(cv2.resize(photo, (160, 192), interpolation=cv2.INTER_AREA))
        [row] = cv2.FaceDetectorYN.create(str(models / YUNET.file), "", (160, 192)).detect(frame)[1]
        [face] = finder.glance(frame)
        assert np.abs(face.points - row[4:14].reshape(5, 2)).max() < 0.06 * face.width
        aligned = align(acquire_faces([photo], finder)[0])
        aligned = cv2.normalize(aligned, None, 0, 400, cv2.NORM_MINMAX)  # Nothing left to restore.
        expected = reference.feature(aligned)[0]
        assert unit(sface.embed(aligned)) @ unit(expected) > 0.99


@pytest.mark.parametrize("how", SPOILED)
def test_a_hard_picture_is_still_its_owners(finder, sface, photos, how):
    match = sface.matcher([sface.template(acquire_faces([photo], finder)) for photo in photos])
    for index, photo in enumerate(photos):
        scores = match(sface.feature(acquire_faces([SPOILED[how](photo)], finder)))
        assert scores.argmax() == index
        assert scores[index] > 0.55


@pytest.mark.parametrize("how", ["dim", "blurred"])
def test_quality_names_the_flaw(finder, photos, how):
    clean, spoiled = (acquire_faces([p], finder)[0] for p in (photos[0], SPOILED[how](photos[0])))
    assert (clean.quality.flaw, spoiled.quality.flaw) == (None, how)


def test_the_central_face_is_taken_and_equal_faces_are_refused(finder, photos):
    [sample] = acquire_faces([np.hstack(photos)], finder)
    [alone] = acquire_faces([photos[1]], finder)
    assert np.abs(align(sample).astype(int) - align(alone)).mean() < 8
    with pytest.raises(AcquisitionError, match="none is clearly"):
        acquire_faces([np.hstack([photos[0], photos[0][:, ::-1]])], finder)


def test_a_thumbnail_shows_a_rival_of_any_size(finder, photos, monkeypatch):
    """Two faces, at every size from a close-up to specks, are judged as a full search does."""
    pairs = [
        cv2.copyMakeBorder(np.hstack([photos[0], other]), *[border] * 4, cv2.BORDER_CONSTANT)
        for other in (photos[1], blurred(dimmed(photos[1], 0.4, np.random.default_rng(0)), 2))
        for border in (0, 40, 100, 200)
    ]
    quick = [choose(finder(pair), pair)[1] for pair in pairs]
    monkeypatch.setattr("station.face.yunet.PLAINLY_SEEN", np.inf)
    assert quick == [choose(finder(pair), pair)[1] for pair in pairs] == [False] * len(pairs)


def test_only_a_hard_face_is_mirrored_for_its_template(finder, sface, photos):
    hard = acquire_faces([blurred(photos[0], 6)], finder)
    easy = max(
        (acquire_faces([photo], finder) for photo in photos),
        key=lambda own: np.linalg.norm(sface.embed(align(*own))),
    )
    assert unit(sface.template(easy).astype(float)) @ sface.feature(easy) > 0.9999
    both = unit(sum(unit(sface.embed(face)) for face in (align(*hard), cv2.flip(align(*hard), 1))))
    assert unit(sface.template(hard).astype(float)) @ both > 0.9999 > both @ sface.feature(hard)


@pytest.mark.parametrize("shape", [(1, 1), (3, 2000), (480, 640)])
def test_noise_holds_no_face(finder, shape):
    assert finder(np.random.default_rng(0).integers(256, size=(*shape, 3), dtype=np.uint8)) == []


def smiley(eye, smile):
    image = np.full((300, 300, 3), 225, np.uint8)
    cv2.ellipse(image, (150, 112), (68, 70), 0, 0, 360, (40, 40, 60), cv2.FILLED)
    cv2.ellipse(image, (150, 140), (62, 72), 0, 0, 360, (150, 180, 225), cv2.FILLED)
    cv2.ellipse(image, (150, 175), (22, smile), 0, 0, 180, (60, 60, 150), 3)
    for x in (124, 176):
        cv2.circle(image, (x, 130), eye, (30, 30, 40), cv2.FILLED)
    points = np.array([[124.0, 130], [176, 130], [150, 155], [128, 178], [172, 178]])
    return cut_out(image, Face(np.array([90.0, 80, 120, 130]), points))


def test_an_avatar_does_not_attract_other_avatars(sface):
    one, other = smiley(5, 12), smiley(7, 5)
    assert sface.feature([one]) @ sface.feature([other]) > 0.6
    assert sface.matcher([sface.template([one])])(sface.feature([other]))[0] < 0.35
