"""Moonshine tiny (Jeffries et al. 2024), an English speech-to-text transformer.

Its encoder reads the sound once. Its decoder then writes text one token at a time, and this module
runs it on several texts at once. The published decoder holds two graphs behind an `If`, which
OpenVINO cannot compile, so each is taken out and compiled as a network of its own.
"""

import json
from collections.abc import Generator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np

from station.core.biometrics import RATE, Array, Audio
from station.networks.catalogue import (
    MOONSHINE,
    MOONSHINE_DECODER,
    MOONSHINE_ENCODER,
    MOONSHINE_TOKENS,
    damaged,
    sha256_of,
)
from station.networks.runtime import Graph, Network, ov

START, END = 1, 2
"""The tokens that open and close every text."""
LAYERS, HEADS, HEAD_SIZE = 6, 8, 36
WIDTH = HEADS * HEAD_SIZE
ALIGNED = [24, 26, 35, 38, 43]
"""The attention heads, counted through all layers, that move along the sound with the words."""
FRAME_SECONDS = 0.024
"""From one frame of the encoder's output to the next."""
LEAD_SECONDS = 0.04
"""From the start of the sound to the middle of the first frame."""
STEP = RATE // 2
"""Sound is padded to a multiple of this, as the runtime plans afresh for each new length."""

_PAST, _SOUND = (
    [f"{layer}.{side}.{part}" for layer in range(LAYERS) for part in ("key", "value")]
    for side in ("decoder", "encoder")
)


T = TypeVar("T")


class Prediction(NamedTuple):
    """What the decoder expects a text's next token to be."""

    log_probabilities: Array
    """(vocabulary,)"""
    attention: Array
    """Where in the sound it finds that token: a weight for each 10 ms."""


Writer = Generator[int, Prediction, T]
"""Writes one text. It yields `START` and then each token, and is sent what may follow that."""


class Moonshine:
    """Nothing is read until the first use.

    Args:
        models: The folder that holds the files of `catalogue.MOONSHINE`.
    """

    def __init__(self, models: Path) -> None:
        self._models = models
        self._encoder = Network(models / MOONSHINE_ENCODER.file, part=_encoder, streams=1)
        self._projection = Network(models / MOONSHINE_DECODER.file, part=_projection, streams=1)
        self._decoder = Network(models / MOONSHINE_DECODER.file, part=_decoder, streams=1)

    @cached_property
    def vocabulary(self) -> list[str]:
        """The text of each token, with a leading space if it starts a word."""
        path = self._verified / MOONSHINE_TOKENS.file
        numbers = json.loads(path.read_bytes())["model"]["vocab"]
        return [text.replace("▁", " ") for text in sorted(numbers, key=numbers.get)]

    def decode(self, audio: Audio, writers: Sequence[Writer[Any]]) -> list[Any]:
        """Run the writers side by side on one recording, and return what each of them returns."""
        sound = self._encode(audio)
        past = [np.zeros((len(writers), HEADS, 0, HEAD_SIZE), np.float32)] * len(_PAST)
        tokens, results = {writer: next(writer) for writer in writers}, {}
        times = np.arange(0, len(audio) / RATE, 0.01)
        frames = LEAD_SECONDS + FRAME_SECONDS * np.arange(sound[0].shape[2])
        while tokens:
            outputs = self._decoder(np.array([*tokens.values()], np.int64)[:, None], *past, *sound)
            attention = outputs["attention"][:, ALIGNED, 0].mean(axis=1)
            going = []
            for row, writer in enumerate(list(tokens)):
                focus = np.interp(times, frames, attention[row])
                try:
                    tokens[writer] = writer.send(Prediction(outputs["next"][row, 0], focus))
                    going.append(row)
                except StopIteration as end:
                    results[writer] = end.value
                    del tokens[writer]
            past = [outputs[name][going] for name in _PAST]
        return [results[writer] for writer in writers]

    def _encode(self, audio: Audio) -> list[Array]:
        """The keys and values of the sound, for each layer of the decoder."""
        _ = self._verified
        encoded = self._encoder(np.pad(audio, (0, -len(audio) % STEP))[None])["last_hidden_state"]
        projected = self._projection(encoded)
        return [projected[name] for name in _SOUND]

    @cached_property
    def _verified(self) -> Path:
        """The folder, once its files are known to be whole: damaged weights would only mishear."""
        for model in MOONSHINE:
            if sha256_of(self._models / model.file) != model.sha256:
                raise damaged(self._models / model.file)
        return self._models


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
    outputs = {name: _port(body.outputs, f"present.{name}") for name in _SOUND}
    return _graph([_port(body.inputs, "encoder_hidden_states")], outputs)


def _decoder(graph: Graph) -> Graph:
    """From one more token of each text to the next token's log-probabilities."""
    body = _branches(graph).get_then_body()
    _multiply_in_floats(body)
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
    logits = _product(hidden, _source(table.node, "Subtract"), table.node.input_value(1), rows=True)
    outputs = {name: _port(body.outputs, f"present.{name}") for name in _PAST}
    outputs["next"] = ov.opset14.log_softmax(logits, 2).output(0)
    outputs["attention"] = ov.opset14.concat(attention, 1).output(0)
    names = ["input_ids", *(f"past_key_values.{name}" for name in [*_PAST, *_SOUND])]
    return _graph([_port(body.inputs, name) for name in names], outputs)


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
            left, right = (port.node for port in _source(node, "MatMul").input_values())
            unrounded = _source(_source(left, "Round"), "Multiply").input_value(0)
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
    matrix, zero = (_source(port.node, "Constant").data for port in centred.input_values())
    matrix = np.ascontiguousarray(matrix if rows else matrix.T)
    zeros, scales = (np.full((len(matrix), 1), value) for value in (zero, scale.node.data))
    matrix, zeros = (ops.convert(ops.constant(values), "f32") for values in (matrix, zeros))
    return ops.matmul(left, ops.multiply(ops.subtract(matrix, zeros), scales), False, True)


def _source(node: Graph, kind: str) -> Graph:
    """The nearest node of this kind, going back through first inputs."""
    while node.get_type_name() != kind:
        node = node.input_value(0).node
    return node
