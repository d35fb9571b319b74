"""Moonshine tiny (Jeffries et al. 2024), an English speech-to-text transformer.

Its encoder reads the sound once. Its decoder then writes text one token at a time, and this module
runs it on several rival texts at once. The published decoder holds two graphs behind an `If`, which
OpenVINO cannot compile, so each is taken out and compiled as a network of its own.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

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
HOP = 384
"""Samples of sound from one frame of the encoder's output to the next."""
STEP = RATE // 2
"""Sound is padded to a multiple of this, as the runtime plans afresh for each new length."""

_PAST, _SOUND = (
    [f"{layer}.{side}.{part}" for layer in range(LAYERS) for part in ("key", "value")]
    for side in ("decoder", "encoder")
)


@dataclass(frozen=True, eq=False)
class Decoding:
    """The decoder's state after each of several texts, all of one recording."""

    sound: list[Array]
    """The keys and values of the sound, for each layer."""
    past: list[Array]
    """The keys and values of the texts so far, for each layer."""
    log_probabilities: Array
    """(texts, vocabulary): of each text's next token."""
    attention: Array
    """(texts, layers * heads, frames): where in the sound the decoder looks for that token."""


class Moonshine:
    """Nothing is read until the first use.

    Args:
        models: The folder that holds the files of `catalogue.MOONSHINE`.
    """

    def __init__(self, models: Path) -> None:
        self._models = models
        self._encoder = Network(models / MOONSHINE_ENCODER.file, part=_encoder)
        self._projection = Network(models / MOONSHINE_DECODER.file, part=_projection)
        self._decoder = Network(models / MOONSHINE_DECODER.file, part=_decoder)

    @cached_property
    def vocabulary(self) -> list[str]:
        """The text of each token, with a leading space if it starts a word."""
        path = self._verified / MOONSHINE_TOKENS.file
        numbers = json.loads(path.read_bytes())["model"]["vocab"]
        return [text.replace("▁", " ") for text in sorted(numbers, key=numbers.get)]

    def start(self, audio: Audio) -> Decoding:
        """Read a recording, and return the state for one empty text."""
        _ = self._verified
        padded = np.pad(audio, (0, -len(audio) % STEP))
        encoded = self._encoder(padded[None])["last_hidden_state"]
        projected = self._projection(np.array([[START]], np.int64), encoded)
        past = [np.zeros((1, HEADS, 0, HEAD_SIZE), np.float32)] * len(_PAST)
        return self._step([projected[name] for name in _SOUND], past, [START])

    def extend(self, decoding: Decoding, texts: Sequence[int], tokens: Sequence[int]) -> Decoding:
        """The state for new texts, each an old one (an index in `texts`) and one more token."""
        return self._step(decoding.sound, [past[texts] for past in decoding.past], tokens)

    def _step(self, sound: list[Array], past: list[Array], tokens: Sequence[int]) -> Decoding:
        outputs = self._decoder(np.array(tokens, np.int64)[:, None], *past, *sound)
        past = [outputs[name] for name in _PAST]
        return Decoding(sound, past, outputs["next"][:, 0], outputs["attention"][:, :, 0])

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
    outputs = {name: _port(body.outputs, f"present.{name}") for name in _SOUND}
    return _graph(body.inputs, outputs)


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
    logits = _port(body.outputs, "logits").node.input_value(0)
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

    That rounding is slow in OpenVINO, and would make one text's score depend on its rivals.
    """
    ops = ov.opset14
    for node in graph.get_ordered_ops():
        if node.get_type_name() == "Multiply" and "quant_output_scale_mul" in node.friendly_name:
            product, scales = (port.node for port in node.input_values())
            product = _source(product, "MatMul")
            unrounded = _source(product.input_value(0).node, "Round").input_value(0).node
            weights, zero = (
                ops.convert(_source(port.node, "Constant"), "f32")
                for port in product.input_value(1).node.input_values()
            )
            weights = ops.multiply(ops.subtract(weights, zero), scales.input_value(1))
            floats = ops.matmul(
                _source(unrounded, "Multiply").input_value(0), weights, False, False
            )
            node.output(0).replace(floats.output(0))


def _source(node: Graph, kind: str) -> Graph:
    """The nearest node of this kind, going back through first inputs."""
    while node.get_type_name() != kind:
        node = node.input_value(0).node
    return node
