"""Runs a network on the CPU with OpenVINO, in bfloat16 where the processor has it."""

import sys
import threading
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from station.core.biometrics import Array
from station.core.parallel import WORKERS
from station.errors import ModelError
from station.networks.cache import recall, remember
from station.networks.catalogue import sha256_of

# Importing OpenVINO's model converter reports to its makers. Nothing here needs the converter.
sys.modules["openvino.tools.ovc"] = None  # type: ignore[assignment]

import openvino as ov  # noqa: E402
import openvino.passes  # noqa: E402

# Two threads that both make the first call of this deadlock, over a C++ static and the GIL.
_ = ov.Tensor(ov.Type.f32, [1]).data

RECIPE = 1
"""Raise it with any change to how a graph is prepared."""
SETTINGS = {
    # Callers bring the parallelism: for networks this small it beats splitting each one up.
    "INFERENCE_NUM_THREADS": WORKERS,
    "NUM_STREAMS": WORKERS,
    "ENABLE_CPU_PINNING": False,
}


class Network:
    """Compiled on first use. Any number of threads may call it at once."""

    def __init__(self, path: Path, *, shape: list[int]) -> None:
        """`shape` is the input's, with -1 for a size that varies."""
        self._path = path
        self._shape = shape
        self._compiling = threading.Lock()
        self._idle: SimpleQueue[Any] = SimpleQueue()

    @cached_property
    def fingerprint(self) -> str:
        """Changes with the file's content, and so keys whatever was computed with it."""
        return sha256_of(self._path)[:12]

    def __call__(self, batch: Array) -> dict[str, Array]:
        """The outputs by name."""
        try:
            request = self._idle.get_nowait()
        except Empty:
            with self._compiling:
                request = self._compiled.create_infer_request()
        outputs = request.infer([batch])
        self._idle.put(request)
        return {name: value for port, value in outputs.items() for name in port.names}

    @cached_property
    def _compiled(self) -> Any:
        """Kept between runs, since compiling takes seconds and much memory."""
        processor = _core().get_property("CPU", "FULL_DEVICE_NAME")
        name = "_".join([self._path.stem, *map(str, self._shape)])
        recipe = (RECIPE, self.fingerprint, ov.get_version(), processor, SETTINGS)
        if kept := recall(name, recipe):
            with suppress(RuntimeError):
                return _core().import_model(kept, "CPU", SETTINGS)
        compiled = self._compile()
        remember(name, recipe, compiled.export_model().getvalue())
        return compiled

    def _compile(self) -> Any:
        try:
            graph = _core().read_model(self._path.read_bytes())
            # SFace lists its weights as inputs too, and YuNet fixes its input size.
            graph = ov.Model(graph.get_results(), graph.get_parameters()[:1])
            _mend_pooling(graph)
            _dequantize(graph)
            graph.reshape(self._shape)
            return _core().compile_model(graph, "CPU", SETTINGS)
        except RuntimeError as error:
            advice = "delete it and run `station models`"
            raise ModelError(f"{self._path} is damaged: {advice}.") from error


@cache
def _core() -> Any:
    return ov.Core()


def _dequantize(graph: Any) -> None:
    """Once and for all. With several streams, OpenVINO otherwise mixes up YuNet's weights."""
    passes = ov.passes.Manager()
    passes.register_pass(ov.passes.ConstantFolding())
    passes.run_passes(graph)


def _mend_pooling(graph: Any) -> None:
    """Average a last, partial window over what it holds, as PyTorch did when CAM++ was trained.

    Left alone, OpenVINO gives no output at all for less than one window, which is 2 s of speech.
    """
    for node in graph.get_ops():
        if node.get_type_name() == "AvgPool":
            window = node.get_attributes()["kernel"]
            mended = ov.opset14.avg_pool(
                node.input_value(0),
                strides=window,
                pads_begin=[0] * len(window),
                pads_end=[size - 1 for size in window],
                kernel_shape=window,
                exclude_pad=True,
            )
            node.output(0).replace(mended.output(0))
