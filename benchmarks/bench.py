"""What every benchmark is given, and what it gives back."""

import os
import subprocess
import sys
import time
import venv
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

HERE = Path(__file__).parent
PEERS = HERE.parent / "build" / "peers"
LINEAR = 12
"""Ten times the job may take this many times as long."""


@dataclass(frozen=True)
class Figure:
    what: str
    value: float
    unit: str
    at_most: float | None = None
    at_least: float | None = None

    def __str__(self) -> str:
        verdict = ""
        if self.at_most is not None:
            verdict = (
                f"{'met' if self.value <= self.at_most else 'MISSED'}: at most {self.at_most:g}"
            )
        if self.at_least is not None:
            met = self.value >= self.at_least
            verdict = f"{'met' if met else 'MISSED'}: at least {self.at_least:g}"
        return f"{self.what:68} {self.value:9.2f} {self.unit:8} {verdict}".rstrip()


@dataclass(frozen=True)
class Bench:
    corpora: Path
    models: Path
    scratch: Path

    def station(self, *arguments: object) -> tuple[float, str]:
        """Seconds for the whole process, and what it printed."""
        return timed(sys.executable, "-m", "station", *arguments)

    def peer(self, action: str, system: str, source: Path) -> tuple[float, str]:
        state = self.scratch / f"{system}-{source.name}.npy"
        return timed(self._peers, HERE / "peers.py", action, system, source, self.models, state)

    def gallery(self, corpus: str) -> Path:
        """The corpus's enroll/, imported once under the default method."""
        if not (folder := self.scratch / f"gallery-{corpus}").exists():
            self.station("import", self.corpora / corpus / "enroll", "--gallery", folder)
        return folder

    @cached_property
    def _peers(self) -> Path:
        python = PEERS / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
        if not python.exists():
            venv.create(PEERS, with_pip=True)
        timed(python, "-m", "pip", "install", "--quiet", "-r", HERE / "peers.txt")
        return python


def timed(*command: object) -> tuple[float, str]:
    start = time.perf_counter()
    ran = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    if ran.returncode and ran.stderr:
        raise SystemExit(ran.stderr)
    return time.perf_counter() - start, ran.stdout


def cpu_seconds(work: Callable[[], object]) -> float:
    """Of all this process's threads. Other programs disturb that less than the clock."""
    start = time.process_time()
    work()
    return time.process_time() - start
