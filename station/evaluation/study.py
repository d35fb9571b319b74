"""One run of one or more methods on a corpus, for the window, the command line and Python."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from io import StringIO
from os import PathLike
from pathlib import Path
from typing import Any

from station.core.folders import models_folder
from station.core.progress import Progress, silent
from station.engine.decision import DEFAULT_FPIR
from station.engine.method import Method
from station.engine.methods import NAMES, load_method
from station.errors import StationError
from station.evaluation.charts.chart import Chart, Heatmap
from station.evaluation.charts.saving import save_chart
from station.evaluation.corpus import Corpus, open_corpus
from station.evaluation.evaluation import Evaluation, evaluate_each
from station.evaluation.report import evaluation_report, write_report
from station.evaluation.report.as_json import plain, to_json
from station.evaluation.report.content import Report
from station.evaluation.report.page import html
from station.evaluation.report.side_by_side import side_by_side_report
from station.evaluation.side_by_side import Contrast, contrasts

AnyPath = str | PathLike[str]


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """What `evaluate` measured. Printing it gives the tables, and `study[NAME]` one method's."""

    evaluations: Mapping[str, Evaluation]
    """By the method's name. Where two have the same, a number follows it: "standard 2"."""

    def __getitem__(self, method: str) -> Evaluation:
        return self.evaluations[method]

    def __repr__(self) -> str:
        from station.evaluation.report.terminal import print_report

        print_report(self.report, text := StringIO())
        return text.getvalue()

    @cached_property
    def report(self) -> Report:
        """The tables and charts: of the one method, or of all side by side."""
        if alone := self._alone:
            return evaluation_report(alone)
        return side_by_side_report(self.evaluations)

    @property
    def contrasts(self) -> list[Contrast]:
        """The paired difference of each two methods in each measure."""
        return contrasts(self.evaluations)

    @property
    def problems(self) -> list[tuple[str, str]]:
        """Each take that could not be used whole, and why. Where methods differ, they are named."""
        under: dict[tuple[str, str], list[str]] = {}
        for name, evaluation in self.evaluations.items():
            for problem in evaluation.problems:
                under.setdefault(problem, []).append(name)
        return [
            (take if len(names) >= len(self.evaluations) else f"{take} ({', '.join(names)})", why)
            for (take, why), names in under.items()
        ]

    def chart(self, title: str) -> Chart | Heatmap:
        """The chart called `title`, in any letter case, as data.

        Raises:
            StationError: If there is none. The message lists those that there are.
        """
        charts = self.report.charts
        for own, chart in charts.items():
            if own.casefold() == title.casefold():
                return chart
        raise StationError(f"There is no chart {title!r}; choose from: {'; '.join(charts)}.")

    def save_chart(self, title: str, path: AnyPath) -> None:
        """Write the chart called `title` to `path`: an .svg, .pdf or .png, or a .csv of numbers."""
        save_chart(self.chart(title), Path(path))

    def save_figures(self, folder: AnyPath, *, progress: Progress = silent) -> None:
        """Write every chart to `folder` in all four formats. `progress` is told of each."""
        self.report.save_figures(Path(folder), progress=progress)

    def save(self, folder: AnyPath, *, progress: Progress = silent) -> Path:
        """Write report.html, evaluation.json and the scores, and return the page's path.

        Args:
            folder: Created if need be. Of several methods, each gets its own folder in it too.
            progress: Told of each chart.
        """
        folder = Path(folder)
        if alone := self._alone:
            return write_report(alone, folder, progress=progress)
        page = html(self.report, seed=next(iter(self.evaluations.values())).seed, progress=progress)
        for name, evaluation in self.evaluations.items():
            write_report(evaluation, folder / re.sub(r"\W", "-", name), progress=progress)
        (folder / "evaluation.json").write_text(json.dumps(self.to_dict()) + "\n", "utf-8")
        (folder / "report.html").write_text(page, "utf-8")
        return folder / "report.html"

    def to_dict(self) -> dict[str, Any]:
        """What `station evaluate --json` prints."""
        if alone := self._alone:
            return to_json(alone)
        methods = {name: to_json(own) for name, own in self.evaluations.items()}
        return {"methods": methods, "contrasts": plain(self.contrasts)}

    @property
    def _alone(self) -> Evaluation | None:
        first, *others = self.evaluations.values()
        return None if others else first


def evaluate(
    corpus: AnyPath | Corpus,
    *methods: str | Method,
    models: AnyPath | None = None,
    fpir: float = DEFAULT_FPIR,
    noise_grid: bool = False,
    seed: int = 0,
    progress: Progress = silent,
) -> Study:
    """Measure how well one method recognizes people, or several on the same takes.

    Args:
        corpus: A folder with enroll/ and probe/, or with one folder a person. Or a `Corpus`.
        methods: "standard", which is the default, "alam2014" or "agrawal2007". Or a `Method`.
        models: The folder of the pretrained models, if not the usual one.
        fpir: The share of strangers who may be named, which sets each method's threshold.
        noise_grid: Also rank at every level of face and speech noise. This is slow.
        seed: Seeds the split, the sampling, the noise and the breaking of ties.
        progress: Called on the caller's thread. It cancels the work by raising `CancelledError`.

    Raises:
        StationError: If a method can enroll nobody, or no usable probe is of an enrolled person.
    """
    folder = models_folder() if models is None else Path(models)
    loaded = [
        load_method(method, folder) if isinstance(method, str) else method
        for method in dict.fromkeys(methods or NAMES[:1])
    ]
    if not isinstance(corpus, Corpus):
        corpus = open_corpus(Path(corpus), seed=seed)
    found = evaluate_each(
        loaded, corpus, fpir=fpir, noise_grid=noise_grid, seed=seed, progress=progress
    )
    return Study(dict(zip(_labels([method.name for method in loaded]), found, strict=True)))


def _labels(names: Sequence[str]) -> list[str]:
    return [
        f"{name} {names[: place + 1].count(name)}" if names.count(name) > 1 else name
        for place, name in enumerate(names)
    ]
