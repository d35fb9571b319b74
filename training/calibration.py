"""Rebuild the calibrations that ship in station/engine/calibrations/.

    python -m training.calibration CORPORA MODELS [pretrained built-in alam2014 agrawal2007]

CORPORA holds background/, crowd/, desk/, wild/, webcam/ and iris/. Only numbers are kept: fitted
parameters, and a few hundred score pairs for the map.
"""

import sys
from pathlib import Path

from station.evaluation.calibration.degrader import Degrader
from station.evaluation.calibration.development import development_trials
from station.evaluation.calibration.fitting import fit, uncalibrated
from station.media.files import read_audio

FOLDER = Path(__file__).parents[1] / "station" / "engine" / "calibrations"
CORPORA = {
    "pretrained": ("iris", "webcam", "crowd", "wild", "desk"),
    "built-in": ("iris", "webcam", "wild", "desk"),
    "alam2014": ("webcam", "wild", "desk"),
    "agrawal2007": ("iris", "desk"),
}
"""Desk comes last, so that the rank weights are fitted on it, as in Alam et al."""


def main(corpora: Path, models: Path, names: list[str]) -> None:
    rooms, noises = (
        [read_audio(path) for path in sorted((corpora / "background" / kind).iterdir())]
        for kind in ("rooms", "noise")
    )
    for name in names:
        method, blank = uncalibrated(
            name if name in ("alam2014", "agrawal2007") else "standard",
            models if name == "pretrained" else None,
        )
        trials = [
            trial
            for corpus in CORPORA[name]
            for trial in development_trials(method, corpora / corpus, Degrader(rooms, noises))
        ]
        (FOLDER / f"{name}.json").write_text(fit(method, blank, trials).to_json())
        print(f"{name}: {len(trials)} trials", file=sys.stderr)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:] or list(CORPORA))
