"""Fit a calibration on development trials. Each step is fitted on the output of the last."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import combinations, compress, permutations
from pathlib import Path

import numpy as np

from station.core.biometrics import Array, Modality
from station.engine.calibration import Calibration, shipped, subset_name
from station.engine.comparison import Comparison, Fusion
from station.engine.evidence_fusion import VETO, EvidenceFusion, say_of
from station.engine.method import Method
from station.engine.methods import load_method
from station.engine.two_level_fusion import TwoLevelFusion, first_level
from station.errors import StationError
from station.evaluation.calibration.development import DevelopmentTrial, GalleryKind
from station.fusion.evidence import GOOD, LIMITS, Cohort, EvidenceCurve, as_similarities, band_of
from station.fusion.impostor_tail import CAUTION, ImpostorTail, strictest
from station.fusion.pipeline import CENTRE, ScoreMap
from station.fusion.ranks import RankWeights, fit_rank_weights
from station.fusion.svm import Svm

Trials = Sequence[DevelopmentTrial]

SWAPS = 0.02
"""The share of other people's samples that may escape the veto."""
VOICE_SWAPS = {True: 0.003, False: 0.012}
"""The same for voices, with pretrained models and without: anybody can show a photo and speak."""
WRONG_VETOES = 0.04
"""The share of people's own poorer samples that may be vetoed to that end."""
FEWEST_PAIRS = 1000
"""A condition with fewer pairs of people shows no tail."""
NEAREST, DRAWN = 4, 4
"""A curve is fitted on each probe's nearest impostors, and on a few that stand for the rest."""


def uncalibrated(name: str, models: Path | None) -> tuple[Method, Calibration]:
    """The method `name` of the folder `models`, fit only to run development trials.

    Returns:
        The method, and its blank calibration, which says what is to be fitted. It takes all the
        frames of a take for one person's, as the corpus says that they are.
    """
    blanks: list[Calibration] = []

    def blank(calibration: str, recognizers: list[str]) -> Calibration:
        curves = dict.fromkeys(Modality, EvidenceCurve.constant(LIMITS[1]))
        least = dict.fromkeys(Modality, [VETO] * (GOOD + 1))
        base = shipped(calibration)
        blanks.append(replace(base, recognizers=recognizers, curves=curves, least_evidence=least))
        return blanks[0]

    return load_method(name, models, calibrations=blank), blanks[0]


def people_measured(trials: Trials) -> dict[Modality, int]:
    """For each modality, how many people were compared with another take of their own."""
    pairs = {
        (modality, trial.corpus, trial.subject)
        for trial in trials
        for modality, found in trial.comparison.scores.items()
        if any(np.isfinite(scores[trial.genuine]).any() for scores in found.values())
    }
    counts = Counter(modality for modality, *_ in pairs)
    return {modality: counts[modality] for modality in Modality if counts[modality]}


def fit(method: Method, blank: Calibration, trials: Trials) -> Calibration:
    """Fit every part of a calibration.

    Args:
        method: From `uncalibrated`, as is `blank`.
        blank: Gives the calibration's name and recognizers.
        trials: Of corpora that hold all of the method's modalities.
    """
    two_level = isinstance(method.fusion, TwoLevelFusion)
    if two_level:  # The paper has no notion of quality, so it is fitted on takes as they come.
        trials = [t for t in trials if not t.degraded and t.enrolled is not GalleryKind.POOR]
    maps = {
        r.name: _score_map(r.name, r.is_distance, trials) for r in method.recognizers if two_level
    }
    curves = {modality: _curve(method, maps, modality, trials) for modality in method.modalities}
    made = replace(blank, score_maps=maps, curves=curves)
    if not two_level:
        made = _with_vetoes(method, made, trials, method.modalities)
    fusion = _with_calibration(method, made)
    points = [_points(fusion, trial.comparison) for trial in trials]
    genuine, impostor = _draw(points, trials)
    strangers = [_as_stranger(fusion, trial) for trial in trials]
    if two_level:
        neutral, svm = CENTRE, _monotone_svm(genuine, impostor, 3, CENTRE, (0, 1))
    else:
        # Evidence is worth the same from any modality, so the SVM is shown it on every axis.
        shuffled = _on_every_axis(genuine), _on_every_axis(impostor)
        neutral, svm = 0, _monotone_svm(*shuffled, 1 if method.rule is None else 3, 0, LIMITS)
        svm = _levelled(svm, _tails(svm, neutral, strangers, trials), _clean(points, trials))
    return replace(
        made,
        rank_weights=_rank_weights(fusion, trials),
        svm=svm,
        impostor_tails=_tails(svm, neutral, strangers, trials, banded=not two_level),
        genuine=genuine[:400].round(2),
        impostor=impostor[:800].round(2),
    )


def refit(
    method: Method, blank: Calibration, trials: Trials, modalities: Collection[Modality]
) -> Calibration:
    """The shipped calibration, with new evidence curves and the impostor tails that they give.

    Evidence has one scale whatever the recognizer, so the shipped SVM still serves. The shipped
    tails stay beside the new ones: a corpus can raise the threshold, and never lower it.

    Args:
        method: From `uncalibrated`, as is `blank`.
        blank: Gives the calibration's name and recognizers.
        trials: Of the user's corpus.
        modalities: Those to fit. Any other must have the recognizer that ships.
    """
    base = shipped(blank.name)
    curves = base.curves | {m: _curve(method, {}, m, trials) for m in modalities}
    made = replace(base, recognizers=blank.recognizers, curves=curves)
    made = _with_vetoes(method, made, trials, modalities)
    fusion = _with_calibration(method, made)
    points = [_points(fusion, trial.comparison) for trial in trials]
    genuine, impostor = _draw(points, trials)
    measured = _tails(base.svm, 0, [_as_stranger(fusion, trial) for trial in trials], trials)
    # The shipped tails may be of other networks, so they must never stand in for these.
    own = {
        subset: [replace(tail, share=tail.share * CAUTION, pairs=most) for tail in tails]
        for subset, tails in measured.items()
        for most in [max(tail.pairs for tail in tails + base.impostor_tails.get(subset, []))]
    }
    return replace(
        made,
        rank_weights=base.rank_weights | _rank_weights(fusion, trials),
        impostor_tails={
            subset: base.impostor_tails.get(subset, []) + own.get(subset, [])
            for subset in base.impostor_tails | own
        },
        genuine=genuine[:400].round(2),
        impostor=impostor[:800].round(2),
    )


def _with_vetoes(
    method: Method, made: Calibration, trials: Trials, modalities: Collection[Modality]
) -> Calibration:
    fusion = _with_calibration(method, made)
    swaps = {Modality.VOICE: VOICE_SWAPS[method.pretrained]}
    # The built-in recognizers are too weak to give a middling sample the benefit of the doubt.
    fair = GOOD if method.pretrained else GOOD - 1
    least = {m: _least_evidence(fusion, m, trials, swaps.get(m, SWAPS), fair) for m in modalities}
    return replace(made, least_evidence=made.least_evidence | least)


def _with_calibration(method: Method, calibration: Calibration) -> Fusion:
    assert isinstance(method.fusion, EvidenceFusion | TwoLevelFusion)
    return replace(method.fusion, calibration=calibration)


def _score_map(name: str, is_distance: bool, trials: Trials) -> ScoreMap:
    pairs = [
        (s[name], t.genuine) for t in trials for s in t.comparison.scores.values() if name in s
    ]
    scores, genuine = (np.concatenate(column) for column in zip(*pairs, strict=True))
    return ScoreMap.fit(scores[genuine], scores[~genuine], is_distance=is_distance)


def _curve(
    method: Method, maps: dict[str, ScoreMap], modality: Modality, trials: Trials
) -> EvidenceCurve:
    def similarities(raw: Mapping[str, Array]) -> Array:
        if isinstance(method.fusion, TwoLevelFusion):
            return first_level(raw, maps, method.fusion.weights)[0]
        [own] = [r for r in method.recognizers if r.modality is modality]
        return as_similarities(raw[own.name], is_distance=own.is_distance)

    trials = [
        t for t in trials if modality in t.comparison.scores and t.enrolled is not GalleryKind.POOR
    ]
    rows = [similarities(trial.comparison.scores[modality]) for trial in trials]
    impostors = [row[~t.genuine & ~np.isnan(row)] for row, t in zip(rows, trials, strict=True)]
    cohort = Cohort.fit([row for row in impostors if len(row) > 1])
    # A subspace grows with each sample, and comes nearer to everybody. A mean embedding does not.
    by_amount = any(r.is_distance for r in method.recognizers if r.modality is modality)
    rng, table = np.random.default_rng(0), []
    for row, trial in zip(rows, trials, strict=True):
        people, weights = _sample(row, trial.genuine, rng)
        quality = trial.comparison.presentation.qualities[modality].value
        columns = (
            cohort.normalize(row)[people],
            trial.genuine[people],
            np.full(len(people), quality),
            trial.comparison.enrolled_amount[people, modality.axis] ** by_amount,
            weights,
        )
        table.append(np.array(columns))
    scores, genuine, qualities, amounts, weights = np.concatenate(table, axis=1)
    return EvidenceCurve.fit(scores, genuine, qualities, amounts, cohort=cohort, weights=weights)


def _sample(similarities: Array, genuine: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """The people of one trial to fit on, and weights by which its impostors add up to 1."""
    compared = ~np.isnan(similarities)
    others = np.flatnonzero(compared & ~genuine)
    nearest, rest = np.split(others[np.argsort(-similarities[others])], [NEAREST])
    drawn, own = rng.permutation(rest)[:DRAWN], np.flatnonzero(compared & genuine)
    stands_for = np.r_[np.ones(len(nearest)), np.full(len(drawn), len(rest) / max(len(drawn), 1))]
    return np.r_[own, nearest, drawn], np.r_[np.ones(len(own)), stands_for / max(len(others), 1)]


def _as_stranger(fusion: Fusion, trial: DevelopmentTrial) -> Array:
    """The points without the probe's own person, whose lead would lower everyone else's."""
    others = np.flatnonzero(~trial.genuine)
    return _points(fusion, trial.comparison.among(others))


def _points(fusion: Fusion, comparison: Comparison) -> Array:
    readings = fusion.read(comparison)
    absent = np.full(len(comparison.people), np.nan)
    return np.array([readings[m].coordinates if m in readings else absent for m in Modality]).T


def _draw(points: list[Array], trials: Trials) -> tuple[Array, Array]:
    """Shuffled genuine points, and impostor points: from each probe its nearest, and one more."""
    rng = np.random.default_rng(0)
    genuine, impostor = [], []
    for own, trial in zip(points, trials, strict=True):
        if not np.isnan(own).all():
            others = own[~trial.genuine]
            genuine += list(own[trial.genuine])
            impostor += [others[np.nansum(others, axis=1).argmax()], rng.choice(others)]
    return rng.permutation(genuine), rng.permutation(impostor)


def _on_every_axis(points: Array) -> Array:
    return np.concatenate([points[:400, order] for order in permutations(range(3))])


def _monotone_svm(
    genuine: Array, impostor: Array, degree: int, neutral: float, limits: tuple[float, float]
) -> Svm:
    """The most curved SVM for which a higher coordinate never lowers the score."""
    genuine, impostor = (np.nan_to_num(points, nan=neutral) for points in (genuine, impostor))
    grid = np.stack(np.meshgrid(*[np.linspace(*limits, 27)] * 3), axis=-1)
    for curvature in 4.0 ** np.arange(1, -6, -1):
        gamma = curvature / (limits[1] - limits[0]) ** 2
        svm = Svm.fit(genuine, impostor, degree=degree, gamma=gamma, cost=1 / curvature)
        if all(np.diff(svm(grid), axis=axis).min() >= -1e-9 for axis in range(3)):
            return svm
    raise StationError("No monotone SVM was found.")


def _clean(points: list[Array], trials: Trials) -> Array:
    """The genuine points of clean probes in clean galleries."""
    clean = (not trial.degraded and trial.enrolled is not GalleryKind.POOR for trial in trials)
    pairs = compress(zip(points, trials, strict=True), clean)
    return np.concatenate([own[trial.genuine] for own, trial in pairs])


def _levelled(svm: Svm, tails: dict[str, list[ImpostorTail]], genuine: Array) -> Svm:
    """Shrink the axis of any modality whose impostors reach higher than the face's do.

    A probe gets the strictest threshold of its parts, so a voice would else cost a face its match.
    A modality with room to spare, whose genuine scores all lie far higher, gives half of it to
    safety: a few hundred people cannot show how high its rarest impostors reach.
    """
    evidence = np.linspace(*LIMITS, 500)
    score = svm(np.outer(evidence, [1, 0, 0]))

    def reach(modality: Modality) -> float:
        return np.interp(strictest(tails[modality], 1e-4, band=GOOD), score, evidence)

    face, gains = reach(Modality.FACE), np.ones(3)
    for axis, modality in enumerate(Modality):
        if modality in tails:
            midway = (face + np.nanquantile(genuine[:, axis], 0.01)) / 2
            gains[axis] = face / max(face, reach(modality), midway)
    return replace(svm, support_vectors=svm.support_vectors * gains)


def _tails(
    svm: Svm, neutral: float, strangers: list[Array], trials: Trials, *, banded: bool = True
) -> dict[str, list[ImpostorTail]]:
    """A tail for each set of modalities, band of quality and kind of gallery.

    Good samples are plentiful and show each corpus's own people and rooms, so each corpus has its
    own tail of those. Poorer ones are pooled.
    """
    scores: dict[tuple[str, int, str, bool], list[Array]] = defaultdict(list)
    people: dict[tuple[str, int, str, bool], dict[tuple[str, str], int]] = defaultdict(dict)
    for own, trial in zip(strangers, trials, strict=True):
        present, qualities = list(trial.comparison.scores), trial.comparison.presentation.qualities
        for size in range(len(present)):
            for subset in combinations(present, size + 1):
                kept = np.where([m in subset for m in Modality], own, np.nan)
                band = min(band_of(qualities[m].value) for m in subset) if banded else GOOD
                corpus = trial.corpus if band == GOOD else ""
                key = subset_name(list(subset)), band, corpus, trial.enrolled is GalleryKind.POOR
                scores[key].append(svm(np.nan_to_num(kept, nan=neutral)))
                people[key][trial.corpus, trial.subject] = len(kept)
    tails = defaultdict(list)
    for key, rows in scores.items():
        if (pairs := sum(people[key].values())) >= FEWEST_PAIRS:
            tails[key[0]].append(ImpostorTail.fit(np.concatenate(rows), pairs=pairs, band=key[1]))
    return dict(tails)


def _least_evidence(
    fusion: Fusion, modality: Modality, trials: Trials, swaps: float, fair: int
) -> list[float]:
    """For each band: the evidence that all but `swaps` of other people's samples fall short of.

    Below the band `fair` it is never so high that over `WRONG_VETOES` of people's own do.
    """
    genuine, impostor = defaultdict(list), defaultdict(list)
    for trial in trials:
        if modality in trial.comparison.scores and trial.enrolled is not GalleryKind.POOR:
            comparison = trial.comparison.only(modality)
            reading = fusion.read(comparison)[modality]
            counted = (say_of(comparison, modality) == 1) & ~np.isnan(reading.evidence)
            genuine[reading.band].extend(reading.evidence[counted & trial.genuine])
            impostor[reading.band].append(reading.evidence[counted & ~trial.genuine][:100])
    least = [VETO] * (GOOD + 1)
    for band in range(GOOD + 1):
        if len(genuine[band]) >= 1 / WRONG_VETOES:
            wanted = np.quantile(np.concatenate(impostor[band]), 1 - swaps)
            most = np.inf if band >= fair else np.quantile(genuine[band], WRONG_VETOES)
            least[band] = round(max(VETO, float(min(wanted, most))), 3)
    return least


def _rank_weights(fusion: Fusion, trials: Trials) -> dict[Modality, RankWeights]:
    """As in the paper, from clean dev/ probes of two modalities. The last corpus's stand."""
    groups = defaultdict(list)
    for t in trials:
        is_plain = t.enrolled is GalleryKind.ALL and not t.degraded and t.genuine.any()
        if is_plain and len(t.comparison.scores) == 2:
            groups[t.corpus, *t.comparison.scores].append(t)
    weights: dict[Modality, RankWeights] = {}
    for mated in groups.values():
        readings = [fusion.read(trial.comparison) for trial in mated]
        fitted = fit_rank_weights(
            [np.array([found[m].scores for found in readings]) for m in readings[0]],
            np.array([trial.genuine.argmax() for trial in mated]),
            is_distance=[reading.is_distance for reading in readings[0].values()],
        )
        weights |= dict(zip(readings[0], fitted, strict=True))
    return weights
