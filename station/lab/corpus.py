"""A corpus in the lab, with a gallery of its own that exists only in memory."""

import threading
from pathlib import Path

from station.core.progress import Progress, silent
from station.engine.method import Method
from station.evaluation.corpus import CorpusEntry, open_corpus
from station.evaluation.protocol.trials import EnrolledCorpus, enroll, present
from station.lab.experiment import Experiment


class LabCorpus:
    """The corpus in `folder`, divided as `station evaluate` divides it. Any thread may use it.

    Raises:
        StationError: If there is nothing to enroll or to search for.
    """

    def __init__(self, folder: Path) -> None:
        corpus = open_corpus(folder)
        self.name, self._subjects = corpus.name, corpus.enroll
        self.mated = [entry for entry in corpus.probes if entry.subject in corpus.enroll]
        """The probes of people whom the corpus enrolls."""
        self.probes = [*self.mated, *(p for p in corpus.probes if p.subject not in corpus.enroll)]
        """Those, and then the strangers' probes."""
        self._enrolled: EnrolledCorpus | None = None
        self._enrolling = threading.Lock()

    def label(self, probe: CorpusEntry) -> str:
        """The name of `probe`, which says if it is a stranger's."""
        return probe.name if probe.subject in self._subjects else f"{probe.name}, a stranger"

    def enrolled(self, method: Method, progress: Progress = silent) -> EnrolledCorpus:
        """The corpus's people, enrolled for `method`. They are kept until the method changes."""
        with self._enrolling:
            if self._enrolled is None or self._enrolled.watchlist.method is not method:
                self._enrolled = enroll(method, self._subjects, progress=progress)
            return self._enrolled


def experiment_on(probe: CorpusEntry, gallery: EnrolledCorpus, *, fpir: float) -> Experiment:
    """Read `probe`, and search for it in `gallery` at the target `fpir`."""
    _, clean = present(gallery.watchlist.method, probe)
    return Experiment(gallery.watchlist, clean, fpir=fpir, mate=gallery.rows.get(probe.subject))
