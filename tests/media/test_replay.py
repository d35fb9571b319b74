import math
import time
from types import SimpleNamespace

import numpy as np
import pytest

from station.core.biometrics import RATE, Take
from station.media import replay as replay_module
from station.media.replay import Replay
from station.media.scenes import empty_room
from tests.media.makers import burst, chirp, grey

START = 1000.0


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=START, monotonic=lambda: clock.now)
    clock.sleep = lambda seconds: setattr(clock, "now", clock.now + max(seconds, 1e-6))
    monkeypatch.setattr(replay_module, "time", clock)
    return clock


def watch(replay, seconds):
    """Each frame's time and level, or None for the empty room, and all the sound."""
    replay.camera.start()
    replay.microphone.start()
    began = replay.now()
    seen, sounds, after = {}, [], -math.inf
    while replay.now() < began + seconds:
        frame = replay.camera.wait(after, 1)
        assert frame.image.shape == (480, 640, 3)
        assert after < frame.time <= replay.now()
        after = frame.time
        level = None if frame.image is empty_room() else int(frame.image[240, 320, 0])
        seen[round(after - began, 4)] = level
        sounds.append(replay.microphone.read())
    lengths = np.cumsum([0] + [len(sound.audio) for sound in sounds[:-1]])
    assert [s.time - began for s in sounds] == pytest.approx(lengths / RATE, abs=1e-6)
    return seen, np.concatenate([sound.audio for sound in sounds])


def changes(seen):
    levels = list(seen.items())
    return [now for now, then in zip(levels, [(0, -1), *levels], strict=False) if now[1] != then[1]]


@pytest.mark.parametrize("speed", [1, 8])
def test_a_queue_plays_in_order_on_the_clock_of_the_media(clock, speed):
    replay = Replay(speed)
    replay.play(Take(frames=(grey(10), grey(20)), audio=chirp()), lead=0.5, tail=0.25)
    replay.pause(1)
    replay.play(Take(frames=(grey(30),)), lead=0, tail=0)
    assert not replay.idle
    seen, audio = watch(replay, 6)
    assert changes(seen) == [(0, 10), (1, 20), (1.75, None), (2.75, 30), (4.75, None)]
    assert len(seen) == pytest.approx(180, abs=10)
    assert np.array_equal(audio[8000:24000], chirp())
    assert 0 < audio[24000:].std() < 1e-3
    assert clock.now - START == pytest.approx(6 / speed, abs=0.1)
    assert replay.idle


def test_video_frames_keep_their_times_against_the_sound(clock):
    times = (-0.2, 0.0, 0.04, 0.08, 0.12, 0.6)
    take = Take(frames=tuple(map(grey, range(6))), times=times, audio=burst(1, 0.6, 1))
    replay = Replay()
    replay.play(take, lead=0.3)
    seen, audio = watch(replay, 2)
    assert changes(seen) == [(0, 0), (0.5, 1), (0.54, 2), (0.58, 3), (0.62, 4), (1.1, 5)]
    assert [t for t in seen if 0.5 <= t <= 0.62] == [0.5, 0.54, 0.58, 0.62]
    assert np.argmax(np.abs(audio) > 0.05) / RATE == pytest.approx(1.1, abs=1e-3)


@pytest.mark.parametrize("shape", [(200, 180), (1500, 400), (300, 2000)])
def test_a_still_is_not_distorted(clock, shape):
    image = np.zeros((*shape, 3), np.uint8)
    y, x = shape[0] // 2, shape[1] // 2
    image[y - 80 : y + 80, x - 80 : x + 80] = 255
    replay = Replay()
    replay.play(Take(frames=(image,)))
    replay.camera.start()
    rows, columns = np.nonzero(replay.camera.latest().image[..., 0] > 128)
    assert np.ptp(rows) == pytest.approx(np.ptp(columns), abs=1)
    assert (rows.mean(), columns.mean()) == pytest.approx((240, 320), abs=1.5)


def test_the_queue_waits_for_a_device(clock):
    replay = Replay()
    replay.play(Take(frames=(grey(10),), audio=chirp()), lead=0, tail=0)
    clock.sleep(60)
    assert replay.camera.latest() is None
    assert replay.camera.wait(-math.inf, 0.5) is None
    assert len(replay.microphone.read().audio) == 0
    assert np.array_equal(watch(replay, 1.1)[1][:RATE], chirp())


def test_a_slow_reader_loses_no_sound(clock):
    replay = Replay()
    replay.camera.start()
    replay.microphone.start()
    replay.play(Take(audio=chirp()), lead=0)
    clock.sleep(10)
    assert replay.camera.latest().image is empty_room()
    assert np.array_equal(replay.microphone.read().audio[:RATE], chirp())


def test_clear_empties_the_room_at_once(clock):
    replay = Replay()
    for _ in range(2):
        replay.play(Take(frames=(grey(10),), audio=chirp()), lead=0)
    watch(replay, 0.5)
    replay.clear()
    assert replay.idle
    assert replay.camera.latest().image is empty_room()
    clock.sleep(3)
    assert np.abs(replay.microphone.read().audio[1:]).max() < 0.01


def test_at_its_own_speed_it_keeps_the_time_of_real_devices():
    replay = Replay()
    replay.camera.start()
    before = time.monotonic()
    assert before < replay.camera.wait(before, 20).time <= time.monotonic()
