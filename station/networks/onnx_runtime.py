"""Runs a network on the CPU with ONNX Runtime, where there is no OpenVINO."""

import os
import threading
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from station.core.biometrics import Array
from station.networks.catalogue import damaged, sha256_of

# It reports to its makers from the moment that it is imported, unless this is set.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnx
import onnxruntime

onnxruntime.disable_telemetry_events()

__all__ = ["Graph", "Network", "onnx", "port", "replace_all"]

Graph = Any
"""An `onnx.GraphProto`."""


class Network:
    """One ONNX file, loaded on first use. Any number of threads may call it at once.

    Args:
        path: The ONNX file.
        shape: For a network with one input, that input's shape, with -1 for a size that varies.
        part: For any other, a function that changes the file's graph into the one that is to run.
        tuning: What `runtime.Network` takes for OpenVINO's speed. It is ignored.
    """

    def __init__(
        self,
        path: Path,
        *,
        shape: Sequence[int] = (),
        part: Callable[[Graph], None] | None = None,
        **tuning: object,
    ) -> None:
        self._path = path
        self._prepare = part or partial(_with_one_input, shape=shape)
        self._loading = threading.Lock()

    @cached_property
    def fingerprint(self) -> str:
        """Changes with the file's content, and so keys whatever was computed with it."""
        return sha256_of(self._path)[:12]

    def load(self) -> None:
        """Load it now, or wait until another thread has."""
        with self._loading:
            _ = self._session

    def unload(self) -> None:
        """Keep it all the same: with no compiled form on disk, it is slow to load again."""

    def __call__(self, *inputs: Array) -> dict[str, Array]:
        """Run the network on its inputs, given in order, and return its outputs by name."""
        self.load()
        session = self._session
        feed = {own.name: value for own, value in zip(session.get_inputs(), inputs, strict=True)}
        try:
            outputs = session.run(None, feed)
        except Exception as error:  # Only now does it notice a user's network of the wrong shape.
            raise damaged(self._path) from error
        return {own.name: value for own, value in zip(session.get_outputs(), outputs, strict=True)}

    @cached_property
    def _session(self) -> Any:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # Callers bring the parallelism.
        options.log_severity_level = 4
        # With this, 8-bit weights become floats once, and not at every call.
        options.add_session_config_entry("session.disable_quant_qdq", "1")
        try:
            model = onnx.load_from_string(self._path.read_bytes())
            self._prepare(model.graph)
            # The sizes that the file gives for what lies inside no longer hold.
            del model.graph.value_info[:]
            return onnxruntime.InferenceSession(
                model.SerializeToString(), options, ["CPUExecutionProvider"]
            )
        except Exception as error:  # Their errors have no common base.
            raise damaged(self._path) from error


def port(name: str, kind: int = onnx.TensorProto.FLOAT) -> Any:
    """An input or output of any shape."""
    return onnx.helper.make_tensor_value_info(name, kind, None)


def replace_all(field: Any, items: Iterable[Any]) -> None:
    """Give one of a graph's lists new content, which may include some of the old."""
    items, count = list(items), len(field)
    field.extend(items)
    del field[:count]


def _with_one_input(graph: Graph, shape: Sequence[int]) -> None:
    # SFace lists its weights as inputs too, and YuNet fixes its input size.
    sizes = [size if size > 0 else None for size in shape]
    first = onnx.helper.make_tensor_value_info(graph.input[0].name, onnx.TensorProto.FLOAT, sizes)
    replace_all(graph.input, [first])
    replace_all(graph.output, [port(output.name) for output in graph.output])
    single = {own.name for own in graph.initializer if own.dims == [1]}
    for node in graph.node:
        if node.op_type == "AveragePool":
            _mend_pooling(node)
        elif node.op_type == "DequantizeLinear" and node.input[1] in single:
            # YuNet gives a block size even to weights that have one scale, which is refused.
            del node.attribute[:]


def _mend_pooling(node: Any) -> None:
    """Average a last, partial window over what it holds, as PyTorch did when CAM++ was trained."""
    settings = {own.name: onnx.helper.get_attribute_value(own) for own in node.attribute}
    window = settings["kernel_shape"]
    tiles = settings.get("strides") == window and not any(settings.get("pads", ()))
    # A user's own network may pool in other ways, which must stay as they are.
    if settings.get("ceil_mode") and tiles:
        pads = [0] * len(window) + [size - 1 for size in window]
        mended = {"kernel_shape": window, "strides": window, "pads": pads}
        replace_all(node.attribute, (onnx.helper.make_attribute(*pair) for pair in mended.items()))
