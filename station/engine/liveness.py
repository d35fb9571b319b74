"""Decide which face in view is speaking, if any.

The prompted digits prove that a person is present. The lips only tie the voice to a face, so a
face is refused only on evidence against it: its mouth was still, or clearly moved to other words.
docs/methods.md gives the method and the limits, and docs/results.md the figures.
"""

import json
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

import numpy as np

from station.core.biometrics import Array, Audio
from station.engine.lip_sync import LAGS, Link, Signals, frame_times, mouth_signals, sound_signals
from station.face.motion import Lips
from station.voice.spectrum import FRAMES_PER_SECOND

MODEL = Path(__file__).with_suffix(".json")

LONGEST_STEP = 0.25
"""Seconds. Frames further apart say nothing of syllables."""
FEWEST_STEPS = 3
"""Readings of a mouth that are needed during the speech."""
LEAST_MOVEMENT = 0.06
"""A mouth whose `movement` is less is still, however well it fits the sound."""
MOVEMENT_PER_JAW = 7.0
"""So is one with less `movement` than this times its `jaw`. Tipping a photo shifts its chin and
hardly changes its mouth. Real speakers give 9 or more."""
SILENT_BELOW = -2.0
"""Evidence for speaking, against a silent face, below which a face is silent."""
OUT_OF_STEP_BELOW = -3.0
"""Evidence for this speech, against other speech, below which a face is refused: 20 to 1."""
CLEAR_LEAD = 1.5
"""The evidence by which the speaker must lead another face that moves its mouth meanwhile."""
SHARPNESS = 8.0
"""Turns `Link.agreement` into the log-likelihood of a lag."""

OPENINGS = 2
"""Without speech, a mouth must be seen to open so many times, and to close as many."""
CLEAR_MOVEMENT = 0.14
"""A reading counts only if its `movement` is at least this, and at least its `noise`."""
LEAST_OPENING = 0.004
"""In face heights, between two readings."""


@dataclass(frozen=True, eq=False)
class Speaker:
    """Which of the faces in view said what was heard."""

    track: int | None = None
    """None if every mouth was still."""
    live: bool = False
    """False if the mouth was still, or clearly did not move with this sound."""
    clear: bool = True
    """False if a second face fits the speech about as well."""
    evidence: float = 0.0
    """The log-likelihood ratio that this mouth said this speech, and not some other."""
    agreement: Array = field(default_factory=lambda: np.zeros(len(LAGS)))
    """At each of `LAGS`."""

    @property
    def still(self) -> bool:
        """Whether every mouth was still, so that the speech was someone else's."""
        return self.track is None


class Delay:
    """Learns how long the picture trails the sound, for one camera and one microphone."""

    VISITS = 12
    """Older visits are forgotten."""
    SPREAD = 6
    """Frames of sound by which one visit's best lag differs from the devices' delay."""
    DOUBT = 0.3
    """The share of belief that stays spread over all lags, in case the delay has changed."""

    def __init__(self) -> None:
        self._visits: deque[Array] = deque(maxlen=self.VISITS)

    def learn(self, speaker: Speaker) -> None:
        """Take in the speaker of a visit that ended in a match."""
        self._visits.append(self._blurred(np.exp(SHARPNESS * speaker.agreement)))

    @property
    def seconds(self) -> float:
        """The expected delay, which is negative if the sound trails the picture."""
        return float(self._belief() @ LAGS) / FRAMES_PER_SECOND

    @property
    def prior(self) -> Array:
        """The probability of each of `LAGS` at the next visit."""
        return self._blurred(self._belief()) if self._visits else self._belief()

    def _belief(self) -> Array:
        belief: Array = np.prod([np.ones(len(LAGS)), *self._visits], axis=0)
        return belief / float(belief.sum())

    def _blurred(self, weights: Array) -> Array:
        near: Array = np.exp(-0.5 * ((LAGS - LAGS[:, None]) / self.SPREAD) ** 2) @ weights
        return (1 - self.DOUBT) * near / float(near.sum()) + self.DOUBT / len(LAGS)


@dataclass(frozen=True, eq=False)
class Measures:
    """What one mouth did during some speech."""

    agreement: Array
    """At each of `LAGS`."""
    seconds: float
    """For how long mouth and sound were compared."""
    movement: float
    """The median of the mouth's change between readings, beyond what noise explains."""
    jaw: float
    """The geometric mean of the jaw's travel between readings, in face heights."""
    contrast: float
    """How many times more the mouth changed during the speech than outside it."""

    def sync_terms(self, delay: Delay | None = None) -> Array:
        """What `SyncModel.in_step` weighs: the agreement, pooled over the lags that `delay` makes
        likely or over all alike, and the root of the time, with which a true speaker's grows."""
        likelihood = (delay or Delay()).prior @ np.exp(SHARPNESS * self.agreement)
        return np.array([np.log(likelihood) / SHARPNESS, min(self.seconds, 4) ** 0.5, 1])

    @property
    def speaking_terms(self) -> Array:
        """What `SyncModel.speaking` weighs."""
        sizes = [self.movement + 0.03, self.jaw / 0.005, self.contrast]
        return np.concatenate([np.log(sizes), self.sync_terms()])


@dataclass(frozen=True, eq=False)
class SyncModel:
    """The numbers that training/lip_sync.py fits."""

    link: Link
    in_step: Array
    """Weights that give the evidence for this speech against other speech."""
    speaking: Array
    """Weights that give the evidence for this speech against a silent face."""

    @staticmethod
    @cache
    def shipped() -> "SyncModel":
        arrays = {
            name: np.array(x, np.float32) for name, x in json.loads(MODEL.read_bytes()).items()
        }
        in_step, speaking = arrays.pop("in_step"), arrays.pop("speaking")
        return SyncModel(Link(**arrays), in_step, speaking)


def find_speaker(
    lips: Mapping[int, Sequence[Lips]],
    audio: Audio,
    speech: Array,
    *,
    start: float,
    delay: Delay | None = None,
    model: SyncModel | None = None,
) -> Speaker:
    """Find the track whose mouth said the speech in `audio`.

    Args:
        lips: Each track's readings in order of time, with those from just before and after.
        audio: The sound.
        speech: (frames,) bool: which frames of `audio` hold speech.
        start: When `audio` begins, on the clock of `lips`.
        delay: What is known of the devices' delay. Without it, all of `LAGS` are equally likely.
        model: Other fitted numbers than those that ship.
    """
    if not speech.any():
        return Speaker()
    model, sound, moving = model or SyncModel.shipped(), sound_signals(audio, speech), []
    for track, own in lips.items():
        found = measure(own, sound, speech, start=start, link=model.link)
        if (
            found
            and found.movement >= max(LEAST_MOVEMENT, MOVEMENT_PER_JAW * found.jaw)
            and found.speaking_terms @ model.speaking >= SILENT_BELOW
        ):
            evidence = float(found.sync_terms(delay) @ model.in_step)
            # A learned delay may be out of date, so it alone never refuses anyone.
            live = max(evidence, float(found.sync_terms() @ model.in_step)) >= OUT_OF_STEP_BELOW
            moving.append(Speaker(track, live, True, evidence, found.agreement))
    if not moving:
        return Speaker()
    best = max(moving, key=lambda speaker: (speaker.live, speaker.evidence))
    together = [s for s in moving if s is not best and _overlap(lips, s.track, best.track)]
    return replace(best, clear=all(best.evidence - s.evidence >= CLEAR_LEAD for s in together))


def measure(
    lips: Sequence[Lips], sound: Signals, speech: Array, *, start: float, link: Link
) -> Measures | None:
    """Compare one mouth with `sound`. None if it was hardly seen during the speech."""
    first, last = frame_times(np.array([-100, len(sound.valid) + 100]), start)
    lips = [step for step in lips if first <= step.time <= last and step.seconds <= LONGEST_STEP]
    if len(lips) < FEWEST_STEPS:
        return None
    agreement, seconds = link.agreement(mouth_signals(lips, len(sound.valid), start=start), sound)
    spoken = frame_times(np.flatnonzero(speech) + LAGS[agreement.argmax()], start)
    middles = np.array([step.time - step.seconds / 2 for step in lips])
    before, after = np.searchsorted(spoken, [middles - 0.1, middles + 0.1])
    if (during := after > before).sum() < FEWEST_STEPS:
        return None
    movements, jaw = np.abs([(step.movement, step.jaw) for step in lips]).T
    busy = movements[during].mean()
    # Where little was seen outside the speech, the contrast stays near 1.
    idle = np.mean([*movements[~during], busy, busy, busy])
    return Measures(
        agreement,
        seconds=seconds,
        movement=float(np.median(movements[during])),
        jaw=float(np.exp(np.log(jaw[during] + 0.001).mean())),
        contrast=float((busy + 0.03) / (idle + 0.03)),
    )


def mouth_moves(lips: Sequence[Lips]) -> bool:
    """Whether a mouth opened and closed as no picture can. For people enrolled without a voice."""
    clear = [step for step in lips if step.movement >= max(CLEAR_MOVEMENT, step.noise)]
    openings = np.array([step.opening for step in clear])
    return all((sign * openings >= LEAST_OPENING).sum() >= OPENINGS for sign in (1, -1))


def _overlap(lips: Mapping[int, Sequence[Lips]], *tracks: int | None) -> bool:
    """Whether tracks were in view together. One after another, they may well be one face."""
    own = [steps for track, steps in lips.items() if track in tracks]
    return max(steps[0].time for steps in own) < min(steps[-1].time for steps in own)
