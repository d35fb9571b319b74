"""Runs a network on the CPU with OpenVINO, in bfloat16 where the processor has it."""

import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, cached_property, partial
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from station.core.biometrics import Array
from station.core.parallel import WORKERS
from station.networks.cache import recall, remember
from station.networks.catalogue import damaged, sha256_of

# Importing OpenVINO's model converter reports to its makers. Nothing here needs the converter.
sys.modules["openvino.tools.ovc"] = None  # type: ignore[assignment]

import openvino as ov  # noqa: E402
import openvino.passes  # noqa: E402

# Two threads that both make the first call of this deadlock, over a C++ static and the GIL.
_ = ov.Tensor(ov.Type.f32, [1]).data

__all__ = ["Graph", "Network", "ov"]

Graph = Any
"""An `openvino.Model`."""

RECIPE = 1
"""Raise it with any change to how a graph is prepared."""
SETTINGS: dict[str, object] = {"ENABLE_CPU_PINNING": False}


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
        self._prepare = part or partial(_with_one_input, shape=shape)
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
        outputs = request.infer(list(inputs))
        self._idle.put(request)
        return {name: value for port, value in outputs.items() for name in port.names}

    @cached_property
    def _compiled(self) -> Any:
        """Kept between runs, since compiling takes seconds and much memory."""
        processor = _core().get_property("CPU", "FULL_DEVICE_NAME")
        recipe = (RECIPE, self.fingerprint, ov.get_version(), processor, self._settings)
        if kept := recall(self._name, recipe):
            with suppress(RuntimeError):
                return _core().import_model(kept, "CPU", self._settings)
        compiled = self._compile()
        remember(self._name, recipe, compiled.export_model().getvalue())
        return compiled

    def _compile(self) -> Any:
        try:
            graph = self._prepare(_core().read_model(self._path.read_bytes()))
            return _core().compile_model(graph, "CPU", self._settings)
        except RuntimeError as error:
            raise damaged(self._path) from error


@cache
def _core() -> Any:
    return ov.Core()


def _with_one_input(graph: Graph, shape: Sequence[int]) -> Graph:
    # SFace lists its weights as inputs too, and YuNet fixes its input size.
    graph = ov.Model(graph.get_results(), graph.get_parameters()[:1])
    _mend_pooling(graph)
    _dequantize(graph)
    graph.reshape(list(shape))
    return graph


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
