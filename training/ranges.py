"""Rebuild the ranges over which SFace's and CAM++'s convolutions are rounded to 8 bits.

    python -m training.ranges CORPORA MODELS

It measures what each convolution reads, on samples from `enroll/` and `background/`, as they are
and degraded. What is kept is three numbers a channel, and describes nobody in particular.
"""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from unittest.mock import patch

import numpy as np

from station.core.biometrics import RATE, Array, Take
from station.engine.methods import load_method
from station.evaluation.calibration.degrader import Degrader
from station.media.takes import find_takes
from station.networks.catalogue import CAMPPLUS, SFACE, Model
from station.networks.graphs import Graph, ops, ov
from station.networks.quantization import ranges_path
from station.networks.runtime import Network, prepared

TAKES = {"wild/enroll": 30, "desk/enroll": 20, "webcam/enroll": 10, "background/speech": 40}
IN_FLOATS = ("cam_layer/linear1", "cam_layer/linear2", "/dense/", "transit")
"""The first three cost next to nothing. Rounding the last would triple the embeddings' error."""
KEPT = 0.99
"""The share of samples in which a channel stays within its range."""


def main(corpora: Path, models: Path) -> None:
    inputs = gather(corpora, models)
    for model, shape in ((SFACE, [1, 3, 112, 112]), (CAMPPLUS, [1, -1, 80])):
        own = [one for one in inputs if one.ndim == len(shape)]
        np.savez_compressed(ranges_path(model), **measure(model, models, shape, own))


def gather(corpora: Path, models: Path) -> list[Array]:
    """What the two networks are given, for each take and for a degraded copy of it."""
    method, rng = load_method("standard", models), np.random.default_rng(0)
    presentations = [method.acquire(take) for take in takes(corpora)]
    presentations += [Degrader()(method, one, rng) for one in presentations]
    with patch.object(Network, "__call__", return_value={"": np.ones(192, np.float32)}) as network:
        for presentation in presentations:
            method.extract(presentation)
    return [call.args[0] for call in network.call_args_list]


def takes(corpora: Path) -> Iterator[Take]:
    for folder, count in TAKES.items():
        found = find_takes(corpora / folder)
        for files in found[:: max(len(found) // count, 1)][:count]:
            take = files.read()
            audio = None if take.audio is None else take.audio[: 3 * RATE]
            yield Take(frames=take.frames[:1], audio=audio)


def measure(
    model: Model, models: Path, shape: Sequence[int], inputs: Sequence[Array]
) -> dict[str, Array]:
    graph = prepared(ov.Core().read_model(models / model.file), shape, model)
    layers = [node for node in graph.get_ordered_ops() if is_rounded(node)]
    measures = [
        reduce(node.input_value(0), [0, 2, 3]).output(0)
        for node in layers
        for reduce in (ops.reduce_min, ops.reduce_max, ops.reduce_mean)
    ]
    run = ov.compile_model(
        ov.Model(measures, graph.get_parameters()), "CPU", {"INFERENCE_PRECISION_HINT": "f32"}
    )
    seen = iter(zip(*(run([one]).to_tuple() for one in inputs), strict=True))
    return {
        node.friendly_name: np.array(
            [np.quantile(low, 1 - KEPT, axis=0), np.quantile(high, KEPT, axis=0), np.mean(mean, 0)],
            np.float16,
        )
        for node, low, high, mean in zip(layers, seen, seen, seen, strict=True)
    }


def is_rounded(node: Graph) -> bool:
    """Whether it is a convolution with enough inputs to gain by it."""
    return (
        node.get_type_name() == "Convolution"
        and node.input_value(1).shape[1] >= 32
        and not any(part in node.friendly_name for part in IN_FLOATS)
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
