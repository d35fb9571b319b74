"""A method names its face finder, its recognizers and its fusion."""

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from station.core.biometrics import NO_TEMPLATE, Array, Modality, Recognizer, Sample, Take
from station.core.reasons import Code, Reason
from station.core.subspace import spread
from station.engine.comparison import Fusion
from station.engine.one_person import one_person
from station.engine.one_voice import acquire_one_voice
from station.engine.probe import Presentation, Probe
from station.engine.video import SpeakingFace, is_unbroken, judge_video
from station.errors import AcquisitionError
from station.face.geometry import FaceFinder
from station.face.sample import FaceSample, acquire_faces
from station.fusion.ranks import Rule
from station.iris.sample import acquire_iris
from station.voice.digits import DigitRecognizer
from station.voice.sample import acquire_voice

MOST_FRAMES = 24
"""Frames of a take that are searched for a face, evenly spread. More add time and no accuracy."""


@dataclass(frozen=True, eq=False)
class Method:
    """One way to recognize people, from a take to features and templates."""

    name: str
    description: str
    """Which recognizers these are, for the status bar."""
    finder: FaceFinder
    recognizers: tuple[Recognizer[Any], ...]
    fusion: Fusion
    rule: Rule | None = None
    """What orders the candidates. None is the SVM's score."""
    pretrained: bool = False
    digits: DigitRecognizer | None = None
    """Checks that a prompt was said. None if the digit model is not installed."""

    @property
    def modalities(self) -> list[Modality]:
        return [m for m in Modality if any(r.modality is m for r in self.recognizers)]

    @property
    def profile_name(self) -> str:
        """The name under which the quality and amount of a person's samples are cached."""
        return f"profile-{self.name}{'-pretrained' if self.pretrained else ''}/1"

    @property
    def template_names(self) -> list[str]:
        return [*(recognizer.name for recognizer in self.recognizers), self.profile_name]

    def acquire(self, take: Take, *, enrolling: bool = False) -> Presentation:
        """Find the samples in a take, and judge whether it is live and says its prompt.

        The samples are the ones that were judged: of a video, only the face that speaks and the
        sound heard with it; with a prompt, only the sound in which the digits were said.

        Args:
            take: A trait that it offers in vain becomes a problem of the result, not an error.
            enrolling: Keep even a modality that only other methods use, ignore any prompt, and
                refuse a face or voice that may be a bystander's.
        """
        video = judge_video(take, self.finder)
        audio = take.audio[video.span] if video and take.audio is not None else take.audio
        digits = None
        if take.prompt and self.digits and not enrolling:
            check = None if audio is None else self.digits.check(audio, take.prompt)
            digits = check is not None and check.said
            audio = check.audio if check and digits else audio

        problems = _unattributed(video, enrolling=enrolling) if video else {}
        offered = {
            Modality.FACE: spread(take.frames, MOST_FRAMES),
            Modality.VOICE: [] if take.audio is None else [take.audio],
            Modality.IRIS: list(take.irises),
        }
        samples, origins = {}, {}
        for modality, data in offered.items():
            if not data or modality in problems:
                continue
            if enrolling:
                origins[modality] = digest(data)
            elif modality not in self.modalities:
                problems[modality] = Reason.of(
                    Code.UNUSED_MODALITY, method=self.name, modality=modality
                )
                continue
            try:
                if modality is Modality.FACE:
                    found: Sequence[Sample] = self._faces(take, video)
                elif modality is Modality.VOICE and audio is not None:
                    found = [acquire_one_voice(audio, self.recognizers, enrolling=enrolling)]
                else:
                    found = self._find(modality, data)
                samples[modality] = tuple(sorted(found, key=lambda sample: -sample.quality.value))
            except AcquisitionError as error:
                problems[modality] = error.reason
        live = video.live if video and not enrolling and Modality.FACE in samples else None
        return Presentation(take.name, samples, problems, live, origins, self.finder, digits)

    def reacquire(self, modality: Modality, data: Array) -> tuple[Sample, ...]:
        """The sample in stored data, as this method finds it: one, or none."""
        try:
            return tuple(self._find(modality, [data]))
        except AcquisitionError:
            return ()

    def adopt(self, presentation: Presentation) -> Presentation:
        """The same take as this method finds it, should another have acquired it."""
        faces = presentation.samples.get(Modality.FACE)
        if not faces or presentation.finder in (None, self.finder):
            return presentation
        found = tuple(again for face in faces for again in self.reacquire(Modality.FACE, face.data))
        samples = {
            m: own for m, own in {**presentation.samples, Modality.FACE: found}.items() if own
        }
        problems = {
            **presentation.problems,
            **({} if found else {Modality.FACE: Reason(Code.NO_FACE)}),
        }
        return replace(presentation, samples=samples, problems=problems, finder=self.finder)

    def extract(self, presentation: Presentation) -> Probe:
        """Compute each recognizer's feature from the samples."""
        presentation = self.adopt(presentation)
        features = {
            modality: {
                r.name: r.feature(samples) for r in self.recognizers if r.modality is modality
            }
            for modality, samples in presentation.samples.items()
            if modality in self.modalities
        }
        return Probe(presentation, features)

    def probe(self, take: Take) -> Probe:
        """`acquire`, then `extract`."""
        return self.extract(self.acquire(take))

    def templates(self, samples: Sequence[Sample]) -> dict[str, Array]:
        """One person's templates and profile, by name."""
        own = {m: [sample for sample in samples if sample.modality is m] for m in Modality}
        templates = {
            r.name: r.template(own[r.modality]) if own[r.modality] else NO_TEMPLATE
            for r in self.recognizers
        }
        return {**templates, self.profile_name: _profile(own)}

    def _faces(self, take: Take, video: SpeakingFace | None) -> list[FaceSample]:
        """The faces of a take's subject, once it is plain that it has only one."""
        if video:
            own, in_turn = spread(video.faces, MOST_FRAMES), spread(video.in_turn, MOST_FRAMES)
        else:
            own, in_turn = acquire_faces(spread(take.frames, MOST_FRAMES), self.finder), []
        kept = one_person(
            [*own, *in_turn],
            self.recognizers,
            self.fusion,
            pretrained=self.pretrained,
            is_unbroken=lambda: not in_turn if video else is_unbroken(take, self.finder),
        )
        # Only the face that was judged for liveness may be matched.
        if not (judged := [face for face in kept if face in own]):
            raise AcquisitionError(Reason.of(Code.TWO_PEOPLE, modality=Modality.FACE))
        return judged

    def _find(self, modality: Modality, data: list[Array]) -> Sequence[Sample]:
        """The samples in data that is known to be of one person."""
        match modality:
            case Modality.FACE:
                return acquire_faces(data, self.finder, stored=True)
            case Modality.VOICE:
                return [acquire_voice(audio) for audio in data]
            case Modality.IRIS:
                return _acquire_irises(data)


def digest(arrays: Sequence[Array]) -> str:
    """A hash by which the same pictures or sound are known when they are offered again."""
    hasher = hashlib.sha256()
    for array in arrays:
        hasher.update(array.tobytes())
    return hasher.hexdigest()


def _unattributed(video: SpeakingFace, *, enrolling: bool) -> dict[Modality, Reason]:
    """Why the face or the voice of a video cannot be taken for its subject's."""
    if not video.clear and (video.live or enrolling):
        return dict.fromkeys([Modality.FACE, Modality.VOICE], Reason(Code.SEVERAL_FACES))
    return {Modality.VOICE: Reason(Code.NOT_SPEAKING)} if enrolling and not video.live else {}


def _acquire_irises(images: Sequence[Array]) -> list[Sample]:
    """Each image that shows an iris. If none does, the last one's reason stands for all."""
    found: list[Sample] = []
    for image in images[:-1]:
        with suppress(AcquisitionError):
            found.append(acquire_iris(image))
    try:
        return [*found, acquire_iris(images[-1])]
    except AcquisitionError:
        if not found:
            raise
        return found


def _profile(samples: Mapping[Modality, Sequence[Sample]]) -> Array:
    """(2, 3): for each modality the mean quality, then the amount, in samples or seconds."""
    qualities = [[sample.quality for sample in own] for own in samples.values()]
    means = [sum(q.value for q in own) / max(len(own), 1) for own in qualities]
    amounts = [sum(q.measures.get("seconds", 1) for q in own) for own in qualities]
    return np.array([means, amounts], np.float16)
