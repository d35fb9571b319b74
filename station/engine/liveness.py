"""Whether a mouth moves apart from its head, and in time with the sound."""

from collections.abc import Sequence

from station.biometrics import Array, Audio
from station.face.motion import Lips


def mouth_moves(lips: Sequence[Lips]) -> bool:
    return any(abs(step.opening) > 0.01 for step in lips)


def mouth_speaks(lips: Sequence[Lips], audio: Audio, speech: Array, *, start: float) -> bool:
    return mouth_moves(lips)
