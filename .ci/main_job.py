"""The main job, through an installed `station`: fetch models, enroll people, then name them.

    python .ci/main_job.py [--few] [STATION]

STATION is the command to try, by default the one beside this Python. It uses the real people of
../shared/corpora/walk-up where they are at hand, and otherwise generated ones. --few takes
only four of the real people and one stranger.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
_PARSER = argparse.ArgumentParser(usage=__doc__)
_PARSER.add_argument("--few", action="store_true")
_PARSER.add_argument("station", nargs="?", default=Path(sys.executable).with_name("station"))
OPTIONS = _PARSER.parse_args()
STATION = Path(OPTIONS.station).absolute()
MISS_RATE = 0.03
"""The share of enrolled people's visits that may go unnamed at the first try."""


def main():
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        os.environ["STATION_HOME"] = folder
        os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
        os.environ["STATION_MODELS"] = str(home / "models")
        if SHARED.is_dir():
            shutil.copytree(SHARED / "models", home / "models")
            (home / "models").chmod(0o700)
        # With neither ../shared nor the hub, the built-in recognizers are what is tried.
        has_models = not subprocess.run([STATION, "models"], check=SHARED.is_dir()).returncode
        corpus = (real_people if SHARED.is_dir() else generate)(home / "corpus")
        station("import", corpus / "enroll")
        results = station("watch", "--replay", corpus / "probe")
        wrong_digits = check_digits(min(corpus.glob("probe/*/*"))) if has_models else None
        return check(corpus, results) or wrong_digits


def station(*arguments):
    """Run the command, and return its JSON objects."""
    command = [STATION, *arguments, "--json"]
    return [json.loads(line) for line in subprocess.check_output(command).splitlines()]


def real_people(corpus):
    """The walk-up corpus, or with --few, a part of it that is copied to `corpus`."""
    whole = SHARED / "corpora" / "walk-up"
    if not OPTIONS.few:
        return whole
    enrolled, seen = ({path.name for path in whole.glob(f"{p}/*")} for p in ("enroll", "probe"))
    for name in [*sorted(enrolled)[:4], min(seen - enrolled)]:
        for folder in whole.glob(f"*/{name}"):
            shutil.copytree(folder, corpus / folder.relative_to(whole))
    return corpus


def generate(corpus):
    """Write videos of four people who enroll and come back, and of one stranger."""
    # Last on the path, so that `station` is still the installed one.
    sys.path.append(str(ROOT))
    from station.demo.people import CAST, STRANGERS
    from tests.media.makers import write_video

    parts = {"enroll": (CAST[:4], (0, 1, 2)), "probe": ([*CAST[:4], STRANGERS[0]], (3, 4))}
    for part, (people, numbers) in parts.items():
        for person in people:
            folder = corpus / part / person.name
            folder.mkdir(parents=True)
            for number in numbers:
                take = person.take(number, video=True)
                images = [frame[..., ::-1].copy() for frame in take.frames]
                write_video(folder / f"{number}.mp4", images, take.times, audio=take.audio)
    return corpus


def check(corpus, results):
    """Print how the visits went. Returns what is wrong, or None."""
    enrolled = {folder.name for folder in (corpus / "enroll").iterdir()}
    visits = {
        f"{path.parent.name}/{path.stem}": path.parent.name for path in corpus.glob("probe/*/*")
    }
    first = {result["probe"]: result["subject"] for result in reversed(results)}
    mated = [probe for probe, name in visits.items() if name in enrolled]
    missed = [probe for probe in mated if first.get(probe) != visits[probe]]
    wrong = [r["probe"] for r in results if r["subject"] not in (None, visits[r["probe"]])]
    print(
        f"{len(mated) - len(missed)} of {len(mated)} visits by enrolled people named at the first "
        f"try; {len(wrong)} wrong names in all {len(visits)} visits"
    )
    # A part of the corpus may hold the one miss that the whole is allowed.
    allowed = 1 if OPTIONS.few else MISS_RATE * len(mated)
    if wrong or not mated or len(missed) > allowed:
        return f"Wrongly named: {wrong}. Not named: {missed}."
    return None


def check_digits(visit):
    """A visit must be refused for digits that it does not say. Returns what is wrong, or None."""
    command = [STATION, "identify", visit, "--prompt", "90210", "--json"]
    result = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)
    return None if result["digits"] is False else f"The digits were not checked: {result}"


if __name__ == "__main__":
    sys.exit(main())
