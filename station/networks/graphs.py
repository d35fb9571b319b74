"""OpenVINO, imported safely, and the means to edit its graphs."""

import sys
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

# Importing OpenVINO's model converter reports to its makers. Nothing here needs the converter.
sys.modules["openvino.tools.ovc"] = None  # type: ignore[assignment]

import openvino as ov  # noqa: E402
import openvino.passes  # noqa: E402

# Two threads that both make the first call of this deadlock, over a C++ static and the GIL.
_ = ov.Tensor(ov.Type.f32, [1]).data

__all__ = ["Graph", "constant", "dequantize", "ops", "ov", "source"]

Graph = Any
"""An `openvino.Model`, or one of its nodes or ports."""

ops = ov.opset14


def constant(values: ArrayLike) -> Graph:
    """A node that holds a copy of these numbers, as float32."""
    return ops.constant(np.array(values, np.float32, order="C"))


def dequantize(graph: Graph) -> None:
    """Turn 8-bit weights into floats. With several streams, OpenVINO mixes up YuNet's."""
    passes = ov.passes.Manager()
    passes.register_pass(ov.passes.ConstantFolding())
    passes.run_passes(graph)


def source(node: Graph, kind: str) -> Graph:
    """The nearest node of this kind, going back through first inputs."""
    while node.get_type_name() != kind:
        node = node.input_value(0).node
    return node
