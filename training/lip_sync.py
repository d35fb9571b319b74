"""Fit the link between mouth and sound, station/engine/liveness.json, and report on it.

    python -m training.lip_sync CORPORA MODELS

CORPORA holds talking-heads/ and walk-up/, whose probe/ is never read. Every figure printed comes
from a fit that left the person out. What is kept is a few hundred weights, and nobody's face.
"""

import json
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from station.core.biometrics import Array
from station.engine.lip_sync import LAGS, REACH, Link, mouth_signals, sound_signals
from station.engine.liveness import MODEL, Measures, SyncModel, find_speaker, measure
from station.voice.speech import find_speech
from training.mouths import Clip, track_clips

FOLDS = 5
COMPONENTS = 3
SHRINKAGE = 0.2
"""Times the mean variance, added in every direction before whitening."""
SPEAKING = ("as filmed", "slow", "dim")
SWAPS = 6
"""Other people's soundtracks that are tried under each video."""


def main(corpora: Path, models: Path) -> None:
    clips = list(track_clips(corpora, models))
    report(clips)
    save(fit(clips))


def save(model: SyncModel) -> None:
    arrays = {**vars(model.link), "in_step": model.in_step, "speaking": model.speaking}
    lines = (
        f' "{name}": {json.dumps(x.astype(float).round(4).tolist())}' for name, x in arrays.items()
    )
    MODEL.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def fit(clips: Sequence[Clip]) -> SyncModel:
    """Fit the link, and turn its measures of people it has not seen into evidence."""
    own, swapped, silent = [], [], []
    for fitted, left_out in folds(clips, 3):
        link = fit_link(fitted)
        for clip in left_out:
            own += _measures(clip, SPEAKING, clip, link)
            for other in _others(clip, clips):
                swapped += _measures(clip, SPEAKING[:1], other, link)
                silent += _measures(clip, ["silent"], other, link)
    in_step = _evidence_weights(*([m.sync_terms() for m in kind] for kind in (own, swapped)))
    speaking = _evidence_weights(*([m.speaking_terms for m in kind] for kind in (own, silent)))
    return SyncModel(fit_link(clips), in_step, speaking)


def fit_link(clips: Sequence[Clip]) -> Link:
    """Canonical correlation analysis, twice: the first fit finds each video's own lag."""
    pairs = [
        (mouth_signals(lips, len(clip.speech), start=0), sound_signals(clip.audio, clip.speech))
        for clip in clips
        for lips in _longest_tracks(clip, SPEAKING)
    ]
    lags = np.zeros(len(pairs), int)
    for _ in range(2):
        mouths, sounds = [], []
        for (mouth, sound), lag in zip(pairs, lags, strict=True):
            frames = np.flatnonzero(sound.valid)
            frames = frames[mouth.valid[frames + REACH + lag]]
            mouths.append(mouth.values[frames + REACH + lag])
            sounds.append(sound.values[frames])
        link = _canonical(np.vstack(mouths), np.vstack(sounds))
        # Most files are nearly in step, so a long lag must fit clearly better.
        lags = LAGS[[(link.agreement(*pair)[0] - (LAGS / 35) ** 2).argmax() for pair in pairs]]
    return link


def report(clips: Sequence[Clip]) -> None:
    """Print how many videos of each kind are judged live."""
    verdicts = defaultdict(list)
    for fitted, left_out in folds(clips, FOLDS):
        model = fit(fitted)
        for clip in left_out:
            for condition, finder, lips, audio, speech, start in _trials(clip, clips):
                speaker = find_speaker(lips, audio, speech, start=start, model=model)
                verdicts[clip.corpus, condition, finder].append(speaker.live)
    for key, live in sorted(verdicts.items()):
        print(
            "{:14} {:18} {:9}".format(*key), f"{sum(live):3} of {len(live):3} {np.mean(live):6.1%}"
        )


def folds(clips: Sequence[Clip], count: int) -> Iterator[tuple[list[Clip], list[Clip]]]:
    """The clips to fit on and the clips left out, with no person in both."""
    people = sorted({clip.person for clip in clips})
    for fold in range(count):
        out = people[fold::count]
        yield [c for c in clips if c.person not in out], [c for c in clips if c.person in out]


def _trials(clip: Clip, clips: Sequence[Clip]) -> Iterator[tuple]:
    """The condition, the finder, and what `find_speaker` is given."""
    grain = np.random.default_rng(0).normal(0, clip.audio.std() * 10 ** (-10 / 20), len(clip.audio))
    noisy = (clip.audio + grain).astype(np.float32)
    for (version, finder), lips in clip.versions.items():
        if version != "silent":
            yield version, finder, lips, clip.audio, clip.speech, 0
        if version == "as filmed":
            yield "sound 150 ms late", finder, lips, clip.audio, clip.speech, 0.15
            yield "picture 300 ms late", finder, lips, clip.audio, clip.speech, -0.3
            yield "noise at 10 dB", finder, lips, noisy, find_speech(noisy), 0
        if version in ("as filmed", "silent"):
            for other in _others(clip, clips):
                condition = "silent" if version == "silent" else "swapped sound"
                yield condition, finder, lips, other.audio, other.speech, 0


def _others(clip: Clip, clips: Sequence[Clip]) -> list[Clip]:
    others = [other for other in clips if other.person != clip.person]
    return list(np.random.default_rng(len(clip.audio)).choice(others, SWAPS, replace=False))


def _longest_tracks(clip: Clip, versions: Sequence[str]) -> list[list]:
    tracks = (t for (version, _), t in clip.versions.items() if version in versions)
    return [lips for own in tracks if (lips := max(own.values(), key=len, default=[]))]


def _measures(seen: Clip, versions: Sequence[str], heard: Clip, link: Link) -> list[Measures]:
    sound = sound_signals(heard.audio, heard.speech)
    return [
        found
        for lips in _longest_tracks(seen, versions)
        if (found := measure(lips, sound, heard.speech, start=0, link=link))
    ]


def _canonical(mouths: Array, sounds: Array) -> Link:
    def whitening(rows: Array) -> Array:
        variances, axes = np.linalg.eigh(rows.T @ rows / len(rows))
        return axes / np.sqrt(variances + SHRINKAGE * variances.mean())

    mouth, sound = whitening(mouths), whitening(sounds)
    left, correlations, right = np.linalg.svd(mouth.T @ (mouths.T @ sounds) @ sound)
    weights = correlations[:COMPONENTS] / np.linalg.norm(correlations[:COMPONENTS])
    return Link(mouth @ left[:, :COMPONENTS], sound @ right[:COMPONENTS].T, weights)


def _evidence_weights(true: list[Array], false: list[Array]) -> Array:
    """With the two kinds weighed equally, logistic regression gives a log-likelihood ratio."""
    regression = LogisticRegression(
        C=30, class_weight="balanced", fit_intercept=False, max_iter=1000
    )
    return regression.fit([*true, *false], [1] * len(true) + [0] * len(false)).coef_[0]


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
