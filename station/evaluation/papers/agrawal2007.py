"""Table 1 of Agrawal et al.: verification errors after each stage of two-level fusion.

Every parameter is fitted here, on the corpus's own enroll/ and dev/.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain

import numpy as np

from station.core.biometrics import Array, Modality
from station.core.progress import Progress
from station.evaluation.measures.rates import Rate, rate
from station.evaluation.papers.two_level import FirstLevel, Scores, fit_svm, svm_scores
from station.evaluation.protocol.trials import EnrolledCorpus, Trial, map_with_progress, raw_scores
from station.fusion.pipeline import CENTRE, GENUINE, UNDECIDED, best_threshold
from station.fusion.svm import Svm

FOLDS = 3
"""How many of each person's enrolled takes serve in turn as a development probe."""
THRESHOLDS = np.linspace(0, 1, 101)


class Stage(StrEnum):
    """The stages of two-level fusion, in order."""

    ALONE = "alone"
    ELIMINATED = "after elimination"
    MODALITY = "per modality"
    SVM = "SVM"


AGRAWAL_TABLE = {
    (Stage.ALONE, "face-haar"): (88.09, 7.93, 15.87),
    (Stage.ALONE, "face-kdda"): (75.79, 30.95, 17.46),
    (Stage.ALONE, "iris-haar"): (92.46, 1.58, 13.49),
    (Stage.ALONE, "iris-mellin"): (87.69, 2.38, 22.22),
    (Stage.ELIMINATED, "face-haar"): (90.47, 6.34, 12.69),
    (Stage.ELIMINATED, "face-kdda"): (86.51, 13.49, 13.49),
    (Stage.ELIMINATED, "iris-haar"): (95.05, 0.85, 7.01),
    (Stage.ELIMINATED, "iris-mellin"): (94.84, 2.38, 7.93),
    (Stage.MODALITY, "face"): (90.87, 5.56, 12.69),
    (Stage.MODALITY, "iris"): (95.62, 0.79, 5.97),
    (Stage.SVM, "face + iris"): (98.42, 0.79, 2.38),
}
"""Accuracy, FAR and FRR in percent on 200 people, as printed."""


@dataclass(frozen=True, eq=False)
class StageRow:
    """The verification errors of one recognizer or modality after one stage."""

    stage: Stage
    name: str
    """A recognizer without its version, a modality, or the modalities joined by " + "."""
    modality: Modality | None
    far: Rate
    frr: Rate
    accuracies: Array | None
    """The accuracy at each of `THRESHOLDS`. None for the SVM, which has no threshold."""

    @property
    def accuracy(self) -> float:
        return 1 - (self.far.value + self.frr.value) / 2


@dataclass(frozen=True, eq=False)
class StageTable:
    """The measured table, and the points behind the SVM's map."""

    rows: tuple[StageRow, ...]
    fitted_on: tuple[int, int]
    """How many genuine and impostor comparisons."""
    eliminated: float
    """The share of the comparisons that never reached the SVM."""
    modalities: tuple[Modality, ...]
    svm: Svm
    points: Array
    """(comparisons, modalities)"""
    genuine: Array
    """(comparisons,) bool"""
    accepted: Array


def stage_table(
    enrollment: EnrolledCorpus,
    dev: Sequence[Trial],
    trials: Sequence[Trial],
    weights: Mapping[str, float],
    *,
    progress: Progress,
) -> StageTable | None:
    """Fit two-level fusion and measure each stage. Every probe claims to be every person.

    Args:
        enrollment: Made with `keep_samples`, since its takes are held out in turn for fitting.
        dev: Further trials to fit on.
        trials: The trials to measure on.
        weights: Each recognizer's static weight within its modality.
        progress: Told of each fold.

    Returns:
        The table, or None if there are too few scores to fit on or to measure.
    """
    recognizers, size = enrollment.watchlist.method.recognizers, len(enrollment.rows)
    known, mask = _matrices([*dev, *_held_out(enrollment, progress)])
    scores, genuine = _matrices(trials)
    used = [
        r
        for r in recognizers
        if r.name in known
        and r.name in scores
        and all(np.isfinite(known[r.name][kind]).any() for kind in (mask, ~mask))
    ]
    if not used or not genuine.any() or genuine.all():
        return None
    modalities = tuple(m for m in Modality if any(r.modality is m for r in used))
    first = FirstLevel.fit(
        {r.name: known[r.name] for r in used},
        mask,
        groups=[{r.name: weights[r.name] for r in used if r.modality is m} for m in modalities],
        is_distance={r.name: r.is_distance for r in used},
    )
    fitted, levels = first(known), first(scores)
    svm = fit_svm(fitted, mask)
    people = np.array([trial.subject for trial in trials])
    claimants = np.unique(people, return_inverse=True)[1][:, None].repeat(size, axis=1)
    mated = np.array([trial.mated for trial in trials])
    owners = {r.name: r.modality for r in used} | {str(m): m for m in modalities}

    def settled(values: Array) -> Array:
        verdicts = levels.verdicts
        return np.where(verdicts == UNDECIDED, values, np.where(verdicts == GENUINE, 2, -1))

    def errors(accepted: Array) -> tuple[Rate, Rate]:
        # Whoever failed to enroll has no genuine comparison, and so is rejected.
        rejected = (accepted & genuine).sum(axis=1) == 0
        far = rate(accepted[~genuine], claimants[~genuine], claims=max(size - 1, 1))
        return far, rate(rejected[mated], people[mated])

    def row(stage: Stage, name: str, values: Array, threshold: float = CENTRE) -> StageRow:
        wrong = [
            accepted[~genuine].mean() + 1 - accepted[genuine].sum() / mated.sum()
            for accepted in (values >= cut for cut in THRESHOLDS)
        ]
        far, frr = errors(values >= threshold)
        return StageRow(stage, name.split("/")[0], owners[name], far, frr, 1 - np.array(wrong) / 2)

    rows = [row(Stage.ALONE, name, own.aligned) for name, own in levels.stages.items()]
    rows += [
        row(Stage.ELIMINATED, name, settled(own.aligned)) for name, own in levels.stages.items()
    ]
    for axis, modality in enumerate(modalities):
        own = fitted.points[..., axis]
        threshold = best_threshold(*(own[kind & ~np.isnan(own)] for kind in (mask, ~mask)))
        rows.append(row(Stage.MODALITY, modality, settled(levels.points[..., axis]), threshold))
    accepted = settled(svm_scores(svm, levels.points)) >= 0
    rows.append(StageRow(Stage.SVM, " + ".join(modalities), None, *errors(accepted), None))
    return StageTable(
        rows=tuple(rows),
        fitted_on=(int(mask.sum()), int((~mask).sum())),
        eliminated=float(np.mean(levels.verdicts != UNDECIDED)),
        modalities=modalities,
        svm=svm,
        points=levels.points.reshape(-1, len(modalities)),
        genuine=genuine.ravel(),
        accepted=accepted.ravel(),
    )


def _held_out(enrollment: EnrolledCorpus, progress: Progress) -> list[Trial]:
    """Enrolled takes, each compared with a gallery that lacks it.

    The offsets of data elimination are extremes, and dev/ alone has too few scores to find them.
    """
    takes = {subject: enrollment.reviews[subject].kept for subject in enrollment.rows}
    extract = enrollment.watchlist.method.extract

    def fold(index: int) -> list[Trial]:
        held = {subject: own[index] for subject, own in takes.items() if len(own) > max(index, 1)}
        left_out = set(held.values())
        rest = enrollment.from_takes(lambda own: [take for take in own if take not in left_out])
        return [rest.trial(subject, extract(take)) for subject, take in held.items()]

    folds = range(min(FOLDS, max(map(len, takes.values()))))
    return [*chain(*map_with_progress(fold, folds, "Fitting the stages", progress))]


def _matrices(trials: Sequence[Trial]) -> tuple[Scores, Array]:
    """Each recognizer's (probes, people) scores, and the mask of the genuine ones."""
    return raw_scores([t.comparison for t in trials]), np.array([t.genuine for t in trials])
