"""The open tools as their own examples use them, with two threads. Runs in the peers' environment.

peers.py enroll SYSTEM CORPUS MODELS STATE    write templates to STATE
peers.py each SYSTEM CORPUS MODELS STATE      truth, name and score for every probe take
peers.py latency glued CORPUS MODELS STATE    ms from a frame and an utterance to a name
peers.py frames opencv VIDEO.npy MODELS -     CPU ms to detect and embed one frame
"""

import sys
import time
from pathlib import Path

import numpy as np


def unit(vector):
    return vector / np.linalg.norm(vector)


class OpenCv:
    suffix, size = ".jpg", 128

    def __init__(self, models):
        import cv2

        cv2.setNumThreads(2)
        self.read = lambda path: cv2.imread(str(path))
        self.detector = cv2.FaceDetectorYN.create(str(*models.glob("*yunet*")), "", (320, 320), 0.6)
        self.recognizer = cv2.FaceRecognizerSF.create(str(*models.glob("*sface*")), "")

    def embed(self, image):
        self.detector.setInputSize(image.shape[1::-1])
        if (faces := self.detector.detect(image)[1]) is None:
            return np.zeros(self.size)
        largest = max(faces, key=lambda face: face[2] * face[3])
        return unit(self.recognizer.feature(self.recognizer.alignCrop(image, largest))[0])


class Sherpa:
    suffix = ".ogg"

    def __init__(self, models):
        import sherpa_onnx
        import soundfile

        self.read = lambda path: soundfile.read(path, dtype="float32")
        config = sherpa_onnx.SpeakerEmbeddingExtractorConfig(str(*models.glob("*campplus*")), 2)
        self.extractor = sherpa_onnx.SpeakerEmbeddingExtractor(config)

    def embed(self, sound):
        stream = self.extractor.create_stream()
        stream.accept_waveform(sound[1], sound[0])
        stream.input_finished()
        return unit(np.array(self.extractor.compute(stream)))


class Dlib:
    suffix = ".jpg"

    def __init__(self, models):
        import face_recognition

        self.read, self.library = face_recognition.load_image_file, face_recognition

    def embed(self, image):
        if not (boxes := self.library.face_locations(image)):
            return np.zeros(128)
        largest = max(boxes, key=lambda box: box[2] - box[0])
        return unit(self.library.face_encodings(image, [largest])[0])


SYSTEMS = {"opencv": [OpenCv], "sherpa": [Sherpa], "glued": [OpenCv, Sherpa], "dlib": [Dlib]}


def main(action, system, source, models, state):
    parts = [part(Path(models)) for part in SYSTEMS[system]]

    def read(photo):
        return [part.read(photo.with_suffix(part.suffix)) for part in parts]

    def embed(inputs):
        return [part.embed(one) for part, one in zip(parts, inputs, strict=True)]

    if action == "frames":
        frames, start = np.load(source), time.process_time()
        for frame in frames:
            embed([frame])
        print(1000 * (time.process_time() - start) / len(frames))
        return
    people = sorted(Path(source, "enroll").iterdir())
    if action == "enroll":
        own = ([embed(read(photo)) for photo in person.glob("*.jpg")] for person in people)
        sums = ([unit(sum(one) + 1e-9) for one in zip(*takes, strict=True)] for takes in own)
        np.save(state, [np.concatenate(template) for template in sums])
        return
    templates, photos = np.load(state), sorted(Path(source, "probe").glob("*/*.jpg"))

    def name(inputs):
        scores = templates @ np.concatenate(embed(inputs))
        return people[scores.argmax()].name, scores.max()

    if action == "each":
        for photo in photos:
            print(photo.parent.name, *name(read(photo)))
        return
    name(read(photos[0]))
    for photo in sorted(Path(state).parent.glob("visit-*.jpg")):
        inputs, start = read(photo), time.perf_counter()
        name(inputs)
        print(1000 * (time.perf_counter() - start))


if __name__ == "__main__":
    main(*sys.argv[1:])
