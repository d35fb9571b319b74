"""Runs a network on the CPU with OpenVINO, in bfloat16 where the processor has it."""

import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache, cached_property
from mmap import mmap
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from station.core.biometrics import Array
from station.core.memory import release_freed, release_pages
from station.core.parallel import WORKERS
from station.errors import ModelError
from station.networks.cache import recall, remember
from station.networks.catalogue import CAMPPLUS, SFACE, Model, damaged, sha256_of
from station.networks.graphs import Graph, dequantize, ov
from station.networks.quantization import quantize, ranges_path
from station.networks.rewrites import REWRITES

__all__ = ["Graph", "Network", "ov"]

RECIPE = 6
"""Raise it with any change to how a graph is prepared."""
SETTINGS: dict[str, object] = {
    "ENABLE_CPU_PINNING": False,
    "INFERENCE_NUM_THREADS": 1,
    "NUM_STREAMS": 1,
}
ON_REQUEST = ("float32", "int8")
"""The precisions that a user may ask for. int8 is never the default: it is less exact."""
CLASHES = 6
"""A network gets another copy once callers have found it busy so many times since it last rested.
Two threads of a walk-up that meet by chance are no reason for one."""
REST_SECONDS = 2
"""A network that has not been called for this long gives back the memory that it can."""
_HINT = "INFERENCE_PRECISION_HINT"

_last_calls: "WeakKeyDictionary[Network, float]" = WeakKeyDictionary()
_resting = threading.Lock()


def precision() -> str:
    """The numbers in which the published face and voice networks do most of their work here."""
    if asked := os.environ.get("STATION_PRECISION", "").strip().lower():
        if asked not in ON_REQUEST:
            raise ModelError(f"STATION_PRECISION must be {' or '.join(ON_REQUEST)}, not {asked!r}.")
        return asked
    usual = _core().get_property("CPU", _HINT).get_type_name()
    return {"bf16": "bfloat16", "f16": "float16"}.get(usual, "float32")


class Network:
    """One ONNX file, compiled on first use. Any number of threads may call it at once.

    A call runs on its caller's thread: for networks this small, that beats splitting each one up.
    Calls that run side by side need a copy each, so a copy is added only when callers often wait.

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
        self._path, self._shape, self._part, self._streams = path, shape, part, streams
        self._name = "_".join([path.stem, *([part.__name__] if part else map(str, shape))])
        self._compiling = threading.Lock()
        self._turn = threading.Condition()
        self._idle: list[_Copy] = []
        self._copies = self._clashes = 0
        self._mapped: mmap | None = None

    @cached_property
    def fingerprint(self) -> str:
        """Changes with the file's content, and so keys whatever was computed with it."""
        return sha256_of(self._path)[:12]

    def load(self) -> None:
        """Compile it now, or wait until another thread has."""
        with self._borrowed():
            pass

    def __call__(self, *inputs: Array) -> dict[str, Array]:
        """Run the network on its inputs, given in order, and return its outputs by name."""
        with self._borrowed() as copy:
            outputs = copy.run(inputs)
        _tidy_after(self)
        return outputs

    def tidy(self) -> None:
        """Drop the spare copies and the working memory, which has grown to the longest input's."""
        with self._turn:
            self._copies -= len(self._idle[1:])
            del self._idle[1:]
            self._clashes = 0
            for copy in self._idle:
                copy.tidy()

    def unload(self) -> None:
        """Drop it until the next call, unless it would then have to be compiled again."""
        with self._turn:
            if self._mapped:
                self._copies -= len(self._idle)
                self._idle.clear()
                release_pages(self._mapped)

    @contextmanager
    def _borrowed(self) -> Iterator["_Copy"]:
        copy = self._take_idle()
        try:
            yield (copy := copy or self._new_copy())
        finally:
            with self._turn:
                if copy:
                    self._idle.append(copy)
                else:
                    self._copies -= 1
                self._turn.notify_all()

    def _take_idle(self) -> "_Copy | None":
        """Wait for a copy. None means that the caller is to make one."""
        with self._turn:
            while not self._idle:
                self._clashes += 1
                if not self._copies or (self._clashes >= CLASHES and self._copies < self._streams):
                    self._copies, self._clashes = self._copies + 1, 0
                    return None
                self._turn.wait()
            return self._idle.pop()

    def _new_copy(self) -> "_Copy":
        """The compiled network is kept between runs, as compiling takes seconds and much memory."""
        processor, numbers = _core().get_property("CPU", "FULL_DEVICE_NAME"), precision()
        settings = SETTINGS | ({_HINT: "f32"} if numbers in ON_REQUEST else {})
        if not self._part:  # Some processors would round what SFace's 8-bit weights multiply.
            settings["DYNAMIC_QUANTIZATION_GROUP_SIZE"] = 0
        recipe = (RECIPE, self.fingerprint, ov.get_version(), processor, settings)
        name = f"{self._name}_{numbers}"
        with self._compiling:
            if copy := self._imported(self._mapped or recall(name, recipe), settings):
                return copy
            try:
                compiled = _core().compile_model(self._graph(numbers), "CPU", settings)
            except RuntimeError as error:
                raise damaged(self._path) from error
            remember(name, recipe, compiled.export_model().getvalue())
            # Read back, it holds neither the file's graph nor the weights in their first form.
            return self._imported(recall(name, recipe), settings) or _Copy(compiled)

    def _imported(self, mapped: mmap | None, settings: dict[str, object]) -> "_Copy | None":
        """A copy from the cached file, which stays mapped for later ones even if it is deleted."""
        if mapped:
            with suppress(RuntimeError):
                content = ov.Tensor(np.frombuffer(mapped, np.uint8), shared_memory=True)
                copy = _Copy(_core().import_model(content, "CPU", settings), mapped)
                self._mapped = mapped
                return copy
        return None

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


class _Copy:
    """A compiled network for one caller at a time, and the cached file that it reads, if any."""

    def __init__(self, compiled: Any, mapped: mmap | None = None) -> None:
        self._request, self._compiled = compiled.create_infer_request(), compiled
        self._mapped, self._has_run = mapped, False
        self._places = {name: n for n, port in enumerate(compiled.outputs) for name in port.names}

    def run(self, inputs: Sequence[Array]) -> dict[str, Array]:
        outputs = self._request.infer(list(inputs), share_inputs=True).to_tuple()
        if self._mapped and not self._has_run:
            release_pages(self._mapped)  # It has now copied most weights into its own order.
        self._has_run = True
        return {name: outputs[place] for name, place in self._places.items()}

    def tidy(self) -> None:
        self._request = self._compiled.create_infer_request()  # The old one holds its last tensors.
        self._compiled.release_memory()
        if self._mapped:  # An input of a new size may have had the weights copied again.
            release_pages(self._mapped)


def _tidy_after(called: Network) -> None:
    """Tidy the networks that have come to rest. In a window, the face finder never does."""
    now = time.monotonic()
    with _resting:
        _last_calls[called] = now
        rested = [network for network, last in _last_calls.items() if now - last > REST_SECONDS]
        for network in rested:
            del _last_calls[network]
    for network in rested:
        network.tidy()
    if rested:
        release_freed()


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
    graph.reshape(list(shape))
    (REWRITES[published] if published else dequantize)(graph)
    graph.validate_nodes_and_infer_types()
    return graph


@cache
def _core() -> Any:
    return ov.Core()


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
