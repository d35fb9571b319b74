"""All that is seen and heard in one try."""

import math
from collections import defaultdict, deque

import numpy as np

from station.core.biometrics import Audio, Modality
from station.core.reasons import Code, Reason
from station.engine.liveness import Delay, Speaker, find_speaker, mouth_moves
from station.engine.method import Method
from station.engine.one_voice import acquire_one_voice
from station.engine.probe import Presentation
from station.errors import AcquisitionError
from station.face.motion import Lips
from station.face.sample import FaceSample
from station.live.audio import Speech
from station.live.video import VideoObservation
from station.media.prompts import new_prompt
from station.voice.spectrum import FRAMES_PER_SECOND, HOP

MOST_FACES = 12
MOST_LIPS = 600
KEPT_SECONDS = 12.0
"""When someone talks on and on, utterances older than this are forgotten."""
STALE_SECONDS = 3.0
"""A word, a cough or a twitch that nothing follows for this long is forgotten."""


class Visit:
    """The faces, lip movements and speech since a prompt went up.

    Args:
        seen: The frame in which the visitor was found.
        start: When the prompt went up. Earlier sound is never used.
        not_before: When the last visitor left. An utterance under way then is theirs to its end.
    """

    def __init__(
        self, seen: VideoObservation, *, start: float, not_before: float = -math.inf
    ) -> None:
        self.method = seen.method
        self.visitor = seen.visitor
        """The track of the most prominent face."""
        self.followed = seen.visitor
        """The track of the face to recognize: the most prominent, until another one speaks."""
        self.start = start
        self.last_seen = -math.inf
        """When the followed face was last in view."""
        self.digits = new_prompt()
        self.crowded = False
        """Whether, at the last search, two faces were about equally prominent."""
        self._not_before = not_before
        self._faces = defaultdict[int | None, deque[FaceSample]](lambda: deque(maxlen=MOST_FACES))
        self._lips = defaultdict[int, deque[Lips]](lambda: deque(maxlen=MOST_LIPS))
        self._said: list[Speech] = []

    def see(self, seen: VideoObservation) -> None:
        """Add a frame's samples and lip movements, and drop those of faces that have left."""
        for face in seen.tracking.faces:
            if face.face and face.track == self.followed:
                self.last_seen = seen.time
            if face.lips:
                self._lips[face.track].append(face.lips)
        for track, sample in seen.samples.items():
            self._faces[track].append(sample)
            self.crowded = not seen.tracking.clear
        for gone in {*self._faces, *self._lips} - {face.track for face in seen.tracking.faces}:
            self._faces.pop(gone, None)
            if gone is not None:
                self._lips.pop(gone, None)

    def hear(self, speech: Speech | None) -> None:
        """Replace the utterance under way with `speech`. None says that it was no speech."""
        said = [earlier for earlier in self._said if earlier.ended]
        if speech and speech.times[0] > self._not_before:
            if said and speech.times[0] - said[-1].times[-1] > STALE_SECONDS:
                said = []
            said = [earlier for earlier in said if speech.start - earlier.end < KEPT_SECONDS]
            if own := speech.since(said[-1].end if said else self.start):
                said.append(own)
        self._said = said

    def forget_speech(self) -> None:
        """Set aside all speech so far, which was somebody else's."""
        self._said = []

    @property
    def faces(self) -> deque[FaceSample]:
        """The newest samples of the followed face, oldest first."""
        return self._faces[self.followed]

    @property
    def faces_by_track(self) -> dict[int | None, tuple[FaceSample, ...]]:
        """The newest samples of everyone in view."""
        return {track: tuple(samples) for track, samples in self._faces.items()}

    @property
    def seconds(self) -> float:
        """Seconds of speech heard so far in this visit."""
        return sum(len(speech.times) for speech in self._said) / FRAMES_PER_SECOND

    @property
    def speaking(self) -> bool:
        """Whether an utterance is under way."""
        return bool(self._said) and not self._said[-1].ended

    @property
    def has_paused(self) -> bool:
        """Whether a pause between words was long enough to end an utterance."""
        return len(self._said) > 1

    @property
    def last_word(self) -> float:
        """The time of the last frame of speech."""
        return float(self._said[-1].times[-1]) if self._said else -math.inf

    @property
    def pause(self) -> float:
        """Seconds of silence that the endpointer has seen since the last word."""
        return self._said[-1].end - self.last_word if self._said else 0.0

    def audio(self) -> Audio:
        """All the utterances, joined."""
        return np.concatenate([np.zeros(0, np.float32), *(speech.audio for speech in self._said)])

    def mouth_moves(self) -> bool:
        """Whether the followed mouth has opened and closed in the last few seconds."""
        lips = () if self.followed is None else self._lips[self.followed]
        return mouth_moves([step for step in lips if step.time > self.last_seen - STALE_SECONDS])

    def follow_speaker(self, delay: Delay | None) -> Speaker | None:
        """Find the face that the speech came from, and follow it. None without speech.

        Args:
            delay: What is known of how far the camera and the microphone are out of step.
        """
        if not self._said:
            return None
        start = self._said[0].start
        firsts = [round((speech.start - start) * FRAMES_PER_SECOND) for speech in self._said]
        spoken = np.zeros(firsts[-1] + len(self._said[-1].spoken) + 1, bool)
        audio = np.zeros(len(spoken) * HOP, np.float32)
        for first, speech in zip(firsts, self._said, strict=True):
            spoken[first : first + len(speech.spoken)] = speech.spoken
            audio[first * HOP : first * HOP + len(speech.audio)] = speech.audio
        lips = {track: list(steps) for track, steps in self._lips.items()}
        speaker = find_speaker(lips, audio, spoken, start=start, delay=delay)
        if speaker.live:
            self.followed = speaker.track
        return speaker


def voice_in(audio: Audio, method: Method, *, enrolling: bool = False) -> Presentation:
    """The voice sample in `audio`, or the reason why there is none, as for a file."""
    if not len(audio):
        return Presentation(problems={Modality.VOICE: Reason(Code.NO_SPEECH)})
    try:
        sample = acquire_one_voice(audio, method.recognizers, enrolling=enrolling)
        return Presentation(samples={Modality.VOICE: (sample,)})
    except AcquisitionError as error:
        return Presentation(problems={Modality.VOICE: error.reason})
