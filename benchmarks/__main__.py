"""python -m benchmarks CORPORA MODELS [PART...]"""

import os
import sys
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.bench import Bench

PARTS = (
    "batch",
    "start",
    "crowd",
    "live",
    "guests",
    "window",
    "memory",
    "events",
    "scale",
    "shared",
    "growth",
    "history",
    "office",
    "telephone",
    "two_people",
    "reading",
)
MODULES = {
    "start": "batch",
    "crowd": "batch",
    "hour": "window",
    "memory": "window",
    "imports": "growth",
}


def main(corpora: str, models: str, *parts: str) -> None:
    with TemporaryDirectory() as scratch:
        bench = Bench(Path(corpora).resolve(), Path(models).resolve(), Path(scratch))
        os.environ["STATION_HOME"] = str(bench.scratch / "home")
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # As the `station` command does.
        os.environ["STATION_MODELS"] = str(bench.models)
        os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
        for name in parts or PARTS:
            # Imported late, since each process that a benchmark starts imports this module again.
            part = getattr(import_module(f"benchmarks.{MODULES.get(name, name)}"), name)
            for figure in part(bench):
                print(figure, flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 3 or not set(sys.argv[3:]) <= {*PARTS, *MODULES}:
        sys.exit(f"{__doc__}\nParts: {', '.join(PARTS)}; and if they are named, hour and imports")
    main(*sys.argv[1:])
