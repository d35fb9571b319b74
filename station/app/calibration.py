"""Calibrate the recognizers of a models folder on the operator's own corpus."""

from dataclasses import dataclass
from pathlib import Path

from station.app.guard import Ask
from station.app.inputs import PathLike
from station.app.storage import Where, require_operator
from station.core.biometrics import Modality
from station.core.folders import models_folder
from station.core.progress import Progress, silent
from station.engine.calibration import own_path, shipped
from station.engine.warm_up import run_recognizers
from station.errors import StationError
from station.evaluation.calibration.degrader import Degrader
from station.evaluation.calibration.development import development_trials
from station.evaluation.calibration.fitting import people_measured, refit, uncalibrated
from station.evaluation.corpus import entries_in
from station.gallery.files import replacing

FEWEST_PEOPLE = 40
"""With fewer, a corpus has too few pairs of people to show how alike two strangers can be."""


@dataclass(frozen=True)
class Calibrated:
    """What `calibrate` made."""

    path: Path
    """The new calibration. Deleting this file undoes it."""
    people: dict[Modality, int]
    """How many people each modality was fitted on. The others keep their shipped calibration."""


def calibrate(
    corpus: PathLike,
    *,
    models: PathLike | None = None,
    gallery: Where = None,
    ask: Ask | None = None,
    progress: Progress = silent,
) -> Calibrated:
    """Fit the standard method on a corpus, and store the result in the models folder.

    Every desk that is opened with that folder afterwards uses it.

    Args:
        corpus: Holds enroll/ and perhaps dev/, each with a folder a person. probe/ is never read.
        models: The models folder, if not the usual one. Without the pretrained models in it, the
            built-in recognizers are calibrated.
        gallery: A gallery whose operator must agree, as that of the user's own must.
        ask: Returns the operator's passphrase, if either gallery has one.
        progress: Called with (stage, done, total). It cancels by raising `CancelledError`.

    Raises:
        StationError: The corpus is too small, or a model cannot be run. Nothing is stored.
        LockedError: The operator's passphrase was not given.
    """
    require_operator(gallery, ask)
    corpus, folder = Path(corpus), Path(models or models_folder())
    if not (corpus / "enroll").is_dir():
        raise StationError(f"{corpus / 'enroll'} must hold a folder of takes for each person.")
    if (count := len(entries_in(corpus / "enroll"))) < FEWEST_PEOPLE:
        raise _too_small(corpus, "two takes", count)
    method, blank = uncalibrated("standard", folder)
    if method.pretrained:
        run_recognizers(method)
    base = shipped(blank.name)
    # Other weights cannot fall back on the shipped calibration. The finder's come last.
    changed = [own != usual for own, usual in zip(blank.recognizers, base.recognizers, strict=True)]
    needed = {r.modality for r, new in zip(method.recognizers, changed, strict=False) if new}
    needed |= {Modality.FACE} if any(changed[len(method.recognizers) :]) else set()

    folder.mkdir(parents=True, exist_ok=True)
    path = own_path(folder, blank.name)
    with replacing(path) as draft:  # First, so that a read-only folder costs no waiting.
        trials = development_trials(method, corpus, Degrader(), progress=progress)
        people = people_measured(trials)
        enough = {modality: count for modality, count in people.items() if count >= FEWEST_PEOPLE}
        if lacking := sorted(needed - enough.keys()):
            raise _too_small(corpus, f"two usable {lacking[0]} takes", people.get(lacking[0], 0))
        if not enough:
            raise _too_small(corpus, "two usable takes of a kind", max(people.values(), default=0))
        progress("Fitting", 0, 1)
        draft.write_text(refit(method, blank, trials, enough).to_json(), "utf-8")
        draft.chmod(0o644)  # It holds nothing personal, and other users may share the folder.
        progress("Fitting", 1, 1)
    return Calibrated(path, enough)


def _too_small(corpus: Path, takes: str, count: int) -> StationError:
    return StationError(
        f"Safe thresholds need {FEWEST_PEOPLE} enrolled people with {takes} each, in enroll/ and "
        f"dev/ together, and {corpus} has {count}."
    )
