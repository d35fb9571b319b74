"""Which recognizers a desk uses: choosing the method, fetching models, and falling back."""

import math
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from station.app.link import Link
from station.core.progress import Progress, silent
from station.engine.method import Method
from station.engine.methods import load_method
from station.engine.search import Engine
from station.engine.warm_up import run_finder, run_recognizers
from station.errors import ModelError
from station.networks.catalogue import is_installed, missing
from station.networks.download import download

WITHOUT_MODELS = (
    "Without the models, people are recognized only in the light and the room where they "
    "enrolled: on another day, most of them are missed."
)

Warn = Callable[[str], None]
"""Told, in a sentence, of a fault that the work went on in spite of."""


class Models:
    """The method in use, and the folder of pretrained models that it draws on.

    A damaged model is a `ModelError` for a single search. A desk that must keep serving visitors
    calls `warm_up` first, which falls back on the built-in recognizers and warns.
    """

    def __init__(self, link: Link, folder: Path, method: str, warn: Warn) -> None:
        self.folder, self._link = folder, link
        self._name, self._warn = method, warn
        self._engine: Engine | None = None
        self._lock = threading.RLock()

    @property
    def method(self) -> Method:
        """The method in use."""
        return self.engine().method

    @property
    def are_installed(self) -> bool:
        """Whether the folder has the face and voice models."""
        return is_installed(self.folder)

    @property
    def megabytes_missing(self) -> int:
        """How much `download` would fetch. Zero if there is nothing to fetch."""
        return math.ceil(sum(model.size for model in missing(self.folder)) / 1e6)

    def engine(self, progress: Progress = silent, *, loaded: Method | None = None) -> Engine:
        """Started on first use, since listing or erasing people needs no recognizer.

        Args:
            progress: Told of any templates that are built.
            loaded: This desk's method, if the caller has loaded it already.
        """
        if self._engine is None:
            with self._lock:
                if self._engine is None:
                    self._start(loaded or load_method(self._name, self.folder), progress)
        assert self._engine is not None
        return self._engine

    def warm_up(self, *, finder_only: bool = False, progress: Progress = silent) -> None:
        """Load the networks now, so that the first visitor does not wait for them.

        Args:
            finder_only: Load only the face finder, which is enough to show a live picture.
            progress: Told of any templates that are built.
        """
        with self._lock:
            loaded = self._engine.method if self._engine else None
            self._adopt(self._name, loaded, finder_only, progress)

    def use(self, name: str, *, progress: Progress = silent) -> None:
        """Change to the method of this name. The present one serves until it is ready."""
        with self._lock:
            self._adopt(name, None, False, progress)

    def download(self, *, progress: Progress = silent) -> None:
        """Fetch the models that the folder lacks from huggingface.co, and start to use them."""
        download(self.folder, progress=progress)
        self.use(self._name, progress=progress)

    def _adopt(
        self, name: str, loaded: Method | None, finder_only: bool, progress: Progress
    ) -> None:
        try:
            method = loaded or load_method(name, self.folder)
            if method.pretrained:
                run_finder(method)
            self._start(method if finder_only else self._warmed(method), progress)
        except ModelError as error:
            self._start(load_method(name, None), progress)
            self._warn(f"{error} The built-in recognizers are in use meanwhile.")
        self._name = name

    def _warmed(self, method: Method) -> Method:
        with ThreadPoolExecutor(1) as pool:  # Loading a network leaves the interpreter free.
            digits = pool.submit(method.digits.warm_up if method.digits else lambda: None)
            if method.pretrained:
                run_recognizers(method)
        try:
            digits.result()
        except ModelError as error:
            self._warn(f"{error} The digits are not checked meanwhile.")
            return replace(method, digits=None)
        return method

    def _start(self, method: Method, progress: Progress) -> None:
        if self._engine is None:
            self._engine = self._link.engine(method, progress)
        elif method is not self._engine.method:
            self._engine.use(method, progress=progress)
