"""Convolutions in 8-bit integers, which AVX2 multiplies twice as fast as floats.

Plain quantization ruins these networks' embeddings. Three things keep them in place here:

- Each channel of a convolution's input is rounded over its own range, not over the whole tensor's.
- AVX2 adds each two neighbouring products in 16 bits, and clips the sum. The weights are scaled so
  that it cannot overflow, whatever the input.
- What rounding the weights adds to an output, on average, is taken off its bias.
"""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from station.core.biometrics import Array
from station.networks.catalogue import Model
from station.networks.graphs import Graph, constant, ops

LEVELS = 256
LARGEST_WEIGHT = 127
HEADROOM = 1.3
"""How much wider than measured each range is made, for other faces and voices."""
NARROWEST = 0.15
"""The least range of a channel, as a share of its layer's median: one that was all but silent when
it was measured may still speak."""


def ranges_path(model: Model) -> Path:
    """For each convolution to round, (3, channels): the least, greatest and mean of its input.

    `training/ranges.py` rebuilds it.
    """
    return Path(__file__).with_name(f"{model.role.split()[0]}_ranges.npz")


def quantize(graph: Graph, ranges: Mapping[str, Array]) -> None:
    """Round the weights and inputs of the convolutions that `ranges` names."""
    rounded: dict[Graph, Graph] = {}
    for node in graph.get_ordered_ops():
        if node.friendly_name not in ranges:
            continue
        low, high, mean = ranges[node.friendly_name].astype(np.float32)[:, None, :, None, None]
        low = HEADROOM * np.minimum(low, 0)  # After a ReLU, zero stays zero, as padding needs.
        high = np.maximum(HEADROOM * high, low + NARROWEST * np.median(high - low))
        source, weights = node.input_value(0), node.input_value(1).node.data
        step = (high - low) / (LEVELS - 1)
        integers, scales = round_weights(weights * step)
        near = integers * scales / step
        bias = (near * low + (weights - near) * mean).sum(axis=(1, 2, 3))

        if source not in rounded:
            limits = map(constant, (low, high, 0, LEVELS - 1))
            rounded[source] = ops.fake_quantize(source, *limits, LEVELS)
        scaled = ops.multiply(ops.convert(ops.constant(integers), "f32"), constant(scales))
        node.set_arguments([rounded[source].output(0), scaled.output(0)])
        users = node.output(0).get_target_inputs()
        corrected = ops.add(node, constant(bias.reshape(1, -1, 1, 1)))
        for user in users:
            user.replace_source_output(corrected.output(0))


def round_weights(weights: Array) -> tuple[Array, Array]:
    """(outputs, inputs, height, width) weights as int8, and the scale of each output's."""
    pairs = weights[:, ::2] + weights[:, 1::2]
    largest = np.abs(np.concatenate([weights, pairs], axis=1)).max(axis=(1, 2, 3), keepdims=True)
    scales = np.maximum(largest / LARGEST_WEIGHT, 1e-20)
    return np.rint(weights / scales).astype(np.int8), scales
