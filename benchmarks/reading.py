"""The time and memory that reading a take costs. It needs Linux, and `ffmpeg` to make the files."""

import re
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from benchmarks.bench import Bench, Figure, cpu_seconds, timed
from station.media.files import read_take

PICTURE, SOUND = "-f lavfi -i testsrc2=size=", "-f lavfi -i anoisesrc=color=pink:seed=0"
FILES = {
    "a 3 s MPEG video, 360 x 288": ("small.mpg", f"{PICTURE}360x288 {SOUND} -t 3"),
    "a 48-megapixel JPEG": ("large.jpg", f"{PICTURE}8000x6000 -frames:v 1 -q:v 3"),
    "a 30 s H.264 video, 1920 x 1080": (
        "large.mp4",
        f"{PICTURE}1920x1080 {SOUND} -t 30 -c:v libx264 -preset superfast",
    ),
    "10 minutes of stereo FLAC at 48 kHz": ("long.flac", f"{SOUND} -t 600 -ac 2 -sample_fmt s16"),
    "a 79-megapixel PNG with alpha": ("large.png", f"{PICTURE}10240x7680,format=rgba -frames:v 1"),
}
"""The name of each, and the arguments with which `ffmpeg` generates it."""


def reading(bench: Bench) -> Iterator[Figure]:
    small = sorted(min((bench.corpora / "wild" / "enroll").iterdir()).glob("01.*"))
    takes = {"a small JPEG and a short Ogg Vorbis recording, from wild": small}
    for what, (name, arguments) in FILES.items():
        timed("ffmpeg", "-v", "error", "-y", *arguments.split(), bench.scratch / name)
        takes[what] = [bench.scratch / name]
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as process:
        for what, paths in takes.items():
            seconds, megabytes = process.submit(_measure, paths).result()
            yield Figure(what, 1000 * seconds, "ms CPU")
            yield Figure("  the process's peak memory", megabytes, "MB")


def _measure(paths: list[Path]) -> tuple[float, float]:
    read_take(paths)  # It also loads the libraries, so the second reading is the one timed.
    # The peak that `resource` gives is inherited from the parent process.
    [kilobytes] = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return cpu_seconds(lambda: read_take(paths)), int(kilobytes) / 1024
