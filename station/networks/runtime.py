"""Runs a network on the CPU with OpenVINO, in the quickest numbers that the processor has."""

import os
import platform
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

import numpy as np

from station.core.biometrics import Array
from station.core.parallel import WORKERS
from station.networks.cache import recall, remember
from station.networks.catalogue import CAMPPLUS, SFACE, Model, damaged, sha256_of
from station.networks.graphs import Graph, ov
from station.networks.quantization import quantize, ranges_path
from station.networks.rewrites import REWRITES

__all__ = ["Graph", "Network", "ov"]

RECIPE = 3
"""Raise it with any change to how a graph is prepared."""
SETTINGS: dict[str, object] = {"ENABLE_CPU_PINNING": False}
_HINT = "INFERENCE_PRECISION_HINT"


def precision() -> str:
    """The numbers in which the published face and voice networks do most of their work here."""
    if os.environ.get("STATION_FLOAT32"):
        return "float32"
    usual = _core().get_property("CPU", _HINT).get_type_name()
    if usual == "f32" and platform.machine().lower() in ("x86_64", "amd64"):
        return "int8"
    return {"bf16": "bfloat16", "f16": "float16"}.get(usual, "float32")


class Network:
    """One ONNX file, compiled on first use. Any number of threads may call it at once.

    Args:
        path: The ONNX file.
        shape: For a network with one input, that input's shape, with -1 for a size that varies.
        part: For any other, a function from the file's graph to the graph that is to run.
        streams: How many calls may run side by side. Each one costs memory.
    """

    def __init__(
        self,
        path: Path,
        *,
        shape: Sequence[int] = (),
        part: Callable[[Graph], Graph] | None = None,
        streams: int = WORKERS,
    ) -> None:
        self._path = path
        # Callers bring the parallelism: for networks this small it beats splitting each one up.
        self._settings = SETTINGS | {"INFERENCE_NUM_THREADS": streams, "NUM_STREAMS": streams}
        self._shape, self._part = shape, part
        self._name = "_".join([path.stem, *([part.__name__] if part else map(str, shape))])
        self._compiling = threading.Lock()
        self._idle: SimpleQueue[Any] = SimpleQueue()

    @cached_property
    def fingerprint(self) -> str:
        """Changes with the file's content, and so keys whatever was computed with it."""
        return sha256_of(self._path)[:12]

    def load(self) -> None:
        """Compile it now, or wait until another thread has."""
        with self._compiling:
            _ = self._compiled

    def __call__(self, *inputs: Array) -> dict[str, Array]:
        """Run the network on its inputs, given in order, and return its outputs by name."""
        try:
            request = self._idle.get_nowait()
        except Empty:
            with self._compiling:
                request = self._compiled.create_infer_request()
        outputs = request.infer(list(inputs)).to_tuple()
        self._idle.put(request)
        return {name: outputs[place] for name, place in self._places.items()}

    @cached_property
    def _places(self) -> dict[str, int]:
        ports = enumerate(self._compiled.outputs)
        return {name: place for place, port in ports for name in port.names}

    @cached_property
    def _compiled(self) -> Any:
        """Kept between runs, since compiling takes seconds and much memory."""
        processor, numbers = _core().get_property("CPU", "FULL_DEVICE_NAME"), precision()
        settings = self._settings | ({_HINT: "f32"} if numbers == "float32" else {})
        recipe = (RECIPE, self.fingerprint, ov.get_version(), processor, settings)
        if kept := recall(self._name, recipe):
            with suppress(RuntimeError):
                return _core().import_model(kept, "CPU", settings)
        try:
            compiled = _core().compile_model(self._graph(numbers), "CPU", settings)
        except RuntimeError as error:
            raise damaged(self._path) from error
        remember(self._name, recipe, compiled.export_model().getvalue())
        return compiled

    def _graph(self, numbers: str) -> Graph:
        graph = _core().read_model(self._path.read_bytes())
        if self._part:
            return self._part(graph)
        published = next((m for m in REWRITES if m.is_published(self.fingerprint)), None)
        graph = prepared(graph, self._shape, published)
        if published in (SFACE, CAMPPLUS) and numbers == "int8":
            with np.load(ranges_path(published)) as ranges:
                quantize(graph, ranges)
        return graph


def prepared(graph: Graph, shape: Sequence[int], published: Model | None = None) -> Graph:
    """A file's graph as it is run in floats.

    Args:
        graph: As it was read.
        shape: Of its one input.
        published: Which of `REWRITES` it is, if any.
    """
    # SFace lists its weights as inputs too, and YuNet fixes its input size.
    graph = ov.Model(graph.get_results(), graph.get_parameters()[:1])
    _mend_pooling(graph)
    _dequantize(graph)
    graph.reshape(list(shape))
    if published:
        REWRITES[published](graph)
        graph.validate_nodes_and_infer_types()
    return graph


@cache
def _core() -> Any:
    return ov.Core()


def _dequantize(graph: Graph) -> None:
    """Turn 8-bit weights into floats. With several streams, OpenVINO mixes up YuNet's."""
    passes = ov.passes.Manager()
    passes.register_pass(ov.passes.ConstantFolding())
    passes.run_passes(graph)


def _mend_pooling(graph: Graph) -> None:
    """Average a last, partial window over what it holds, as PyTorch did when CAM++ was trained.

    Left alone, OpenVINO gives no output at all for less than one window, which is 2 s of speech.
    """
    for node in graph.get_ops():
        settings = node.get_attributes() if node.get_type_name() == "AvgPool" else {}
        # A user's own network may pool in other ways, which must stay as they are.
        if settings and settings["rounding_type"] != "floor" and _tiles(settings):
            window = settings["kernel"]
            mended = ov.opset14.avg_pool(
                node.input_value(0),
                strides=window,
                pads_begin=[0] * len(window),
                pads_end=[size - 1 for size in window],
                kernel_shape=window,
                exclude_pad=True,
            )
            node.output(0).replace(mended.output(0))


def _tiles(pooling: dict[str, Any]) -> bool:
    """Whether the windows lie side by side, from the first element on."""
    return bool(pooling["kernel"] == pooling["strides"]) and not any(pooling["pads_begin"])
