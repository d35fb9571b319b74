"""Other systems' scores in the lab: the report of `station fuse`, and any one probe's standings."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from station.core.biometrics import Array
from station.core.progress import Progress, silent
from station.evaluation.report.benchmark import benchmark_report
from station.evaluation.report.charts import styles_for
from station.evaluation.scores.benchmark import PIPELINE, SUM, System, benchmark
from station.evaluation.scores.files import read_scores
from station.fusion.confidence import confidence
from station.fusion.ranks import Rule
from station.lab.formula import Formula, rule_formula
from station.lab.orders import Order, OrderName
from station.lab.standings import Standings, Voter

SUFFIXES = (".csv", ".tsv", ".txt", "-dev", "-eval")
"""How the name of a file of scores ends. bob calls its own scores-dev and scores-eval."""
_PIPELINES = {
    SUM: (
        "S = mean(s)",
        "Each system's score s is normalized, aligned and weighted first. Higher wins.",
    ),
    PIPELINE: (
        "S = π × e + arctan(f)",
        "Elimination's verdict e (−1, 0 or 1) comes first, then the SVM's score f. Higher wins.",
    ),
}


def score_files_in(paths: Sequence[Path]) -> list[Path]:
    """`paths` if all are named as files of scores, or those in a folder that holds no folder."""
    if len(paths) == 1 and paths[0].is_dir():
        inside = sorted(paths[0].glob("[!.]*"))
        return [] if any(map(Path.is_dir, inside)) else [*filter(_is_scores, inside)]
    return [*paths] if all(map(_is_scores, paths)) else []


def _is_scores(path: Path) -> bool:
    return path.name.lower().endswith(SUFFIXES)


class ScoreFiles:
    """Read and fuse the files at `paths`, as `station fuse` does. It tells `progress` of its work.

    Raises:
        StationError: If a file cannot be read, or the files do not describe the same probes.
    """

    def __init__(self, paths: Sequence[Path], progress: Progress = silent) -> None:
        self._found = benchmark(read_scores(paths, progress=progress), progress=progress)
        self.report = benchmark_report(self._found)
        ranks = np.transpose([self._mate_ranks(system) for system in self._found.systems])
        # The probes on which the systems disagree are the ones that have something to teach.
        trouble = np.log(np.nan_to_num(ranks, nan=self._found.gallery)).sum(axis=1)
        self.probes = {
            probe: f"Ranked {_listed(ranks[probe])}: {self._found.probe_names[probe]}"
            for probe in np.argsort(-trouble, stable=True).tolist()
        }
        """A label for each mated probe, with its person's rank in each system. Hardest first."""

    def standings(self, probe: int) -> Standings:
        """How `probe`, a key of `probes`, was fused, with the parameters of its own fold."""
        own, voters = self._found.inspect(probe), list[Voter]()
        for name, (colour, _) in styles_for(own.scores).items():
            scores = own.scores[name]
            is_distance, widest = own.is_distance[name], own.weights[name].widest_margin
            sure = confidence(scores, is_distance=is_distance, widest=widest)
            voters.append(Voter(name, len(voters), colour, scores, is_distance, sure, widest))

        def formula(order: OrderName, row: int) -> Formula:
            if order in _PIPELINES:
                symbols, meaning = _PIPELINES[order]
                value = -float(own.costs[order][row])
                return Formula(symbols, [(symbols.partition(" = ")[2], None)], value, meaning)
            return rule_formula(own.ballot, [v.colour for v in voters], Rule(str(order)), row)

        return Standings(
            name=self._found.people.__getitem__,
            voters=voters,
            orders={name: Order.of(own.costs[name]) for name in (*Rule, *_PIPELINES)},
            formula=formula,
            mate=int(self._found.mates[probe]),
        )

    def _mate_ranks(self, system: System) -> Array:
        """(probes,) the rank that `system` gives each probe's own person, NaN where it failed."""
        scores = self._found.scores[system.name]
        own = np.take_along_axis(scores, self._found.mates[:, None], axis=1)
        better = scores < own if system.is_distance else scores > own
        return np.where(np.isnan(own[:, 0]), np.nan, better.sum(axis=1) + 1)


def _listed(ranks: Array) -> str:
    return ", ".join("–" if np.isnan(rank) else f"{rank:.0f}" for rank in ranks)
