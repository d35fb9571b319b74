"""python -m benchmarks CORPORA MODELS [PART...]"""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.batch import batch, start
from benchmarks.bench import Bench
from benchmarks.growth import growth
from benchmarks.scale import scale

PARTS = {part.__name__: part for part in (batch, start, scale, growth)}


def main(corpora: str, models: str, *parts: str) -> None:
    with TemporaryDirectory() as scratch:
        bench = Bench(Path(corpora).resolve(), Path(models).resolve(), Path(scratch))
        os.environ["STATION_HOME"] = str(bench.scratch / "home")
        os.environ["STATION_MODELS"] = str(bench.models)
        os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
        for name in parts or PARTS:
            for figure in PARTS[name](bench):
                print(figure, flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 3 or not set(sys.argv[3:]) <= set(PARTS):
        sys.exit(f"{__doc__}\nParts: {', '.join(PARTS)}")
    main(*sys.argv[1:])
