"""Moonshine's three graphs, as OpenVINO runs them."""

from collections.abc import Sequence

import numpy as np

from station.networks.graphs import Graph, ov, source
from station.networks.moonshine_layout import HEAD_SIZE, HEADS, PAST, SOUND, WIDTH

_ATTENTION = ("_attn/MatMul", "_attn/MatMul_1")


def _encoder(graph: Graph) -> Graph:
    _multiply_in_floats(graph)
    graph.reshape([1, -1])
    return graph


def _projection(graph: Graph) -> Graph:
    """From the encoder's output to the keys and values that each decoder layer attends to."""
    body = _branches(graph).get_else_body()
    _multiply_in_floats(body)
    # Only the shape of the embedded text matters here, which is not worth the table of embeddings.
    for node in body.get_ops():
        if node.get_type_name() == "Gather" and "embed_tokens" in node.friendly_name:
            node.output(0).replace(ov.opset14.constant(np.zeros((1, 1, WIDTH), np.uint8)).output(0))
    outputs = {name: _port(body.outputs, f"present.{name}") for name in SOUND}
    return _graph([_port(body.inputs, "encoder_hidden_states")], outputs)


def _decoder(graph: Graph) -> Graph:
    """From one more token of each text to the next token's log-probabilities."""
    body = _branches(graph).get_then_body()
    _multiply_in_floats(body)
    _attend_without_matrices(body)
    # The branch lists this input twice.
    first, second = (port for port in body.inputs if ".0.decoder.key" in port.any_name)
    for user in second.get_target_inputs():
        user.replace_source_output(first)
    attention = [
        node.output(0)
        for node in body.get_ordered_ops()
        if node.get_type_name() == "Softmax" and "encoder_attn" in node.friendly_name
    ]
    hidden, table = _port(body.outputs, "logits").node.input_value(0).node.input_values()
    logits = _product(hidden, source(table.node, "Subtract"), table.node.input_value(1), rows=True)
    outputs = {name: _port(body.outputs, f"present.{name}") for name in PAST}
    outputs["next"] = ov.opset14.log_softmax(logits, 2).output(0)
    outputs["attention"] = ov.opset14.concat(attention, 1).output(0)
    names = ["input_ids", *(f"past_key_values.{name}" for name in [*PAST, *SOUND])]
    step = _graph([_port(body.inputs, name) for name in names], outputs)
    # Every size that is known beforehand spares it some operations.
    caches = [[texts, HEADS, -1, HEAD_SIZE] for texts in [-1] * len(PAST) + [1] * len(SOUND)]
    step.reshape(dict(zip(step.inputs, [[-1, 1], *caches], strict=True)))
    return step


def _attend_without_matrices(graph: Graph) -> None:
    """Multiply and add in place of attention's matrix products, whose left side is one row.

    For each size of a matrix product, OpenVINO builds and keeps a kernel of 0.3 MB.
    """
    ops = ov.opset14
    for node in graph.get_ordered_ops():
        if node.get_type_name() == "MatMul" and node.friendly_name.endswith(_ATTENTION):
            row, matrix = node.input_values()
            column = ops.reshape(row, [0, 0, -1, 1], special_zero=True)
            total = ops.reduce_sum(ops.multiply(column, matrix), 2, keep_dims=True)
            node.output(0).replace(total.output(0))


def _branches(graph: Graph) -> Graph:
    return next(node for node in graph.get_ops() if node.get_type_name() == "If")


def _port(ports: Sequence[Graph], name: str) -> Graph:
    """Within a branch, each name has a number added."""
    return next(port for port in ports if any(own.startswith(name) for own in port.names))


def _graph(inputs: Sequence[Graph], outputs: dict[str, Graph]) -> Graph:
    for name, port in outputs.items():
        port.tensor.set_names({name})
    return ov.Model(list(outputs.values()), [port.node for port in inputs])


def _multiply_in_floats(graph: Graph) -> None:
    """Keep the weights in 8 bits, but stop rounding what they multiply to 8 bits too.

    That rounding is slow in OpenVINO, and would make one text's score depend on the others.
    """
    for node in graph.get_ordered_ops():
        if node.get_type_name() == "Multiply" and "quant_output_scale_mul" in node.friendly_name:
            left, right = (port.node for port in source(node, "MatMul").input_values())
            unrounded = source(source(left, "Round"), "Multiply").input_value(0)
            scale = node.input_value(1).node.input_value(1)
            node.output(0).replace(_product(unrounded, right, scale).output(0))


def _product(left: Graph, centred: Graph, scale: Graph, *, rows: bool = False) -> Graph:
    """`left` times a matrix, in the one form in which OpenVINO leaves that matrix in 8 bits.

    Args:
        left: Floats.
        centred: The node that subtracts the zero point from the matrix.
        scale: The size of one of its steps.
        rows: Whether the file holds it with a row for each output.
    """
    ops = ov.opset14
    matrix, zero = (source(port.node, "Constant").data for port in centred.input_values())
    matrix = np.ascontiguousarray(matrix if rows else matrix.T)
    zeros, scales = (np.full((len(matrix), 1), value) for value in (zero, scale.node.data))
    matrix, zeros = (ops.convert(ops.constant(values), "f32") for values in (matrix, zeros))
    return ops.matmul(left, ops.multiply(ops.subtract(matrix, zeros), scales), False, True)


PARTS = (_encoder, _projection, _decoder)
