"""Quicker graphs for the published networks, which compute the very same function."""

from collections.abc import Callable, Sequence

import numpy as np

from station.core.biometrics import Array
from station.networks.catalogue import CAMPPLUS, SFACE, YUNET, Model
from station.networks.graphs import Graph, constant, dequantize, ops, source

BLOCKS = (12, 24, 16)
"""How many layers each of CAM++'s dense blocks has."""
SEGMENT = 100
"""For how many frames one of its context masks holds."""
# A convolution's strides, padding before and after, and dilations.
_UNPADDED, _PADDED = ([[1, 1], [pad, pad], [pad, pad], [1, 1]] for pad in (0, 1))


def rewrite_yunet(graph: Graph) -> None:
    """Join each grid's four heads into one. Apart, those with a single channel are very slow."""
    dequantize(graph)
    for stride in (8, 16, 32):
        outputs = [graph.output(f"{head}_{stride}") for head in ("cls", "obj", "bbox", "kps")]
        turns = [source(output.node, "Transpose") for output in outputs]
        # Each head mixes the channels, adds a bias, filters each channel, and adds a bias.
        filtered = [turn.input_value(0).node for turn in turns]
        mixed = [node.input_value(0).node.input_value(0).node for node in filtered]
        mixers, filters = ([n.input_value(0).node for n in some] for some in (mixed, filtered))

        features = mixers[0].input_value(0)
        values = ops.convolution(features, _joined(mixers, -1, 64, 1, 1), *_UNPADDED)
        values = ops.add(values, _joined(mixed, 1, -1, 1, 1))
        values = ops.group_convolution(values, _joined(filters, -1, 1, 1, 3, 3), *_PADDED)
        values = ops.add(values, _joined(filtered, 1, -1, 1, 1))
        cells = ops.reshape(ops.transpose(values, [0, 2, 3, 1]), [1, -1, 16], special_zero=False)
        parts = ops.variadic_split(cells, 2, [1, 1, 4, 10]).outputs()
        for output, part in zip(outputs, parts, strict=True):
            source(output.node, "Reshape").output(0).replace(part)


def rewrite_sface(graph: Graph) -> None:
    """Leave the last layer's weights in 8 bits. As floats, they are two thirds of its memory."""
    nodes = _by_name(graph)
    features, weights = nodes["pre_fc1/WithoutBiases"].input_values()
    centred, scale = weights.node.input_value(0).node.input_values()
    # Each block of 64 weights has a zero point and a scale.
    integers, zeros, scales = (
        source(port.node, "Constant").data.reshape(128, 784, -1).astype(np.float32)
        for port in (*centred.node.input_values(), scale)
    )
    dequantize(graph)
    gain, shift = _affine(nodes["fc1"])
    bias = gain * nodes["pre_fc1"].input_value(1).node.data + shift

    # OpenVINO keeps them so only in this form, and only if no multiplication follows.
    unsigned = (ops.constant((values + 128).astype(np.uint8)) for values in (integers, zeros))
    centred = ops.subtract(*(ops.convert(values, "f32") for values in unsigned))
    weights = ops.multiply(centred, constant(scales * gain[:, None, None]))
    product = ops.matmul(features, ops.reshape(weights, [128, -1], False), False, True)
    nodes["fc1"].output(0).replace(ops.add(product, constant(bias)).output(0))


def rewrite_campplus(graph: Graph) -> None:
    """Build its dense blocks again, with half as many operations.

    As published, each layer repeats a segment's context for every frame, and then works out the
    same mask from each copy. Here it works out one mask a segment, and repeats that.
    """
    dequantize(graph)
    nodes = _by_name(graph)

    def convolved(values: Graph, layer: str) -> Graph:
        """In two dimensions, with a height of 1: OpenVINO has more kernels for those."""
        biased = nodes[f"{layer}/Conv"]
        old: Graph = nodes.get(f"{layer}/Conv/WithoutBiases", biased)
        given = old.get_attributes()
        new = ops.convolution(
            values,
            constant(old.input_value(1).node.data[:, :, None]),
            [1, *given["strides"]],
            [0, *given["pads_begin"]],
            [0, *given["pads_end"]],
            [1, *given["dilations"]],
        )
        new.friendly_name = f"{layer}/Conv"
        if old is biased:
            return new
        return ops.add(new, constant(biased.input_value(1).node.data[..., None]))

    def activated(values: Graph, layer: str) -> Graph:
        norm = nodes[f"{layer}/batchnorm/BatchNormalization"]
        gain, shift = (constant(one.reshape(1, -1, 1, 1)) for one in _affine(norm))
        return ops.relu(ops.add(ops.multiply(values, gain), shift))

    def grown(values: Graph, layer: str) -> Graph:
        hidden = ops.relu(convolved(activated(values, f"{layer}/nonlinear1"), f"{layer}/linear1"))
        window = [1, SEGMENT]
        segments = ops.avg_pool(hidden, window, [0, 0], [0, SEGMENT - 1], window, exclude_pad=True)
        context = ops.add(segments, ops.reduce_mean(hidden, [2, 3], keep_dims=True))
        context = ops.relu(convolved(context, f"{layer}/cam_layer/linear1"))
        masks = ops.sigmoid(convolved(context, f"{layer}/cam_layer/linear2"))
        local = convolved(hidden, f"{layer}/cam_layer/linear_local")
        return ops.concat([values, ops.multiply(local, ops.gather(masks, segment_of, 3))], 1)

    values = ops.reshape(nodes["/head/Relu_1"], [0, 320, 1, -1], special_zero=True)
    values = ops.relu(convolved(values, "/xvector/tdnn/linear"))
    count = ops.gather(ops.shape_of(values, "i32"), 3, 0)
    segment_of = ops.divide(ops.range(np.int32(0), count, np.int32(1), "i32"), np.int32(SEGMENT))
    for block, layers in enumerate(BLOCKS, 1):
        for layer in range(1, layers + 1):
            values = grown(values, f"/xvector/block{block}/tdnnd{layer}")
        transit = f"/xvector/transit{block}"
        values = convolved(activated(values, f"{transit}/nonlinear"), f"{transit}/linear")
    last = nodes["/xvector/out_nonlinear/relu/Relu"]
    last.output(0).replace(ops.squeeze(ops.relu(values), 2).output(0))


REWRITES: dict[Model, Callable[[Graph], None]] = {
    YUNET: rewrite_yunet,
    SFACE: rewrite_sface,
    CAMPPLUS: rewrite_campplus,
}


def _joined(nodes: Sequence[Graph], *shape: int) -> Graph:
    """The weights or biases of these nodes, one after another."""
    values = [node.input_value(1).node.data.ravel() for node in nodes]
    return constant(np.concatenate(values).reshape(shape))


def _affine(norm: Graph) -> tuple[Array, Array]:
    """The gain and then the shift that a batch normalization applies to each channel."""
    gain, shift, mean, variance = (port.node.data for port in norm.input_values()[1:])
    gain = gain / np.sqrt(variance + norm.get_attributes()["epsilon"])
    return gain, shift - gain * mean


def _by_name(graph: Graph) -> dict[str, Graph]:
    return {node.friendly_name: node for node in graph.get_ops()}
