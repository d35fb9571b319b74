"""Moonshine's three graphs, as ONNX Runtime runs them. They match `moonshine_openvino`'s."""

from collections.abc import Sequence
from typing import Any

from station.networks.moonshine_layout import PAST, SOUND
from station.networks.onnx_runtime import Graph, onnx, port, replace_all

_node = onnx.helper.make_node


def _encoder(graph: Graph) -> None:
    _keep(graph, list(graph.node), [port("input_values")], ["last_hidden_state"])


def _projection(graph: Graph) -> None:
    """From the encoder's output to the keys and values that each decoder layer attends to."""
    # Only the shape of the text matters here: one text of one token.
    token = onnx.helper.make_tensor("input_ids", onnx.TensorProto.INT64, [1, 1], [0])
    graph.initializer.append(token)
    nodes = [*_branch(graph, "else_branch"), *_renamed(SOUND)]
    _keep(graph, nodes, [port("encoder_hidden_states")], SOUND)


def _decoder(graph: Graph) -> None:
    """From one more token of each text to the next token's log-probabilities."""
    nodes = [*_branch(graph, "then_branch"), *_renamed(PAST)]
    attention = [n.output[0] for n in nodes if n.op_type == "Softmax" and "encoder_attn" in n.name]
    nodes += [
        _node("Concat", attention, ["attention"], axis=1),
        _node("LogSoftmax", ["logits"], ["next"], axis=2),
    ]
    inputs = [port(f"past_key_values.{name}") for name in [*PAST, *SOUND]]
    tokens = port("input_ids", onnx.TensorProto.INT64)
    _keep(graph, nodes, [tokens, *inputs], [*PAST, "next", "attention"])


def _branch(graph: Graph, name: str) -> list[Any]:
    """The nodes on one side of the `If` that is all of the published decoder."""
    return next(list(side.g.node) for side in graph.node[0].attribute if side.name == name)


def _renamed(names: Sequence[str]) -> list[Any]:
    return [_node("Identity", [f"present.{name}"], [name]) for name in names]


def _keep(graph: Graph, nodes: list[Any], inputs: list[Any], outputs: Sequence[str]) -> None:
    """Make `graph` hold only those of `nodes` that lead to `outputs`."""
    needed, kept = set(outputs), []
    for node in reversed(_multiplied_in_floats(nodes)):
        if needed.intersection(node.output):
            needed.update(node.input)
            kept.append(node)
    replace_all(graph.node, reversed(kept))
    replace_all(graph.initializer, (own for own in graph.initializer if own.name in needed))
    replace_all(graph.input, inputs)
    replace_all(graph.output, map(port, outputs))


def _multiplied_in_floats(nodes: list[Any]) -> list[Any]:
    """Stop rounding to 8 bits what the weights multiply.

    That rounding would make one text's score depend on the others.
    """
    source = {name: node for node in nodes for name in node.output}
    changed = []
    for node in nodes:
        if node.op_type == "Mul" and "quant_output_scale_mul" in node.name:
            rounded, matrix, _, zero = source[source[node.input[0]].input[0]].input
            scale, floats = source[node.input[1]].input[1], f"{node.name}/weights"
            changed += [
                _node("DequantizeLinear", [matrix, scale, zero], [floats]),
                _node("MatMul", [source[rounded].input[0], floats], node.output),
            ]
        else:
            changed.append(node)
    return changed


PARTS = (_encoder, _projection, _decoder)
