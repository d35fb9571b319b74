"""The sizes of Moonshine tiny, and the names of what its graphs pass to each other."""

LAYERS, HEADS, HEAD_SIZE = 6, 8, 36
WIDTH = HEADS * HEAD_SIZE

PAST = [f"{layer}.decoder.{part}" for layer in range(LAYERS) for part in ("key", "value")]
"""Each decoder layer's keys and values of the text so far."""
SOUND = [f"{layer}.encoder.{part}" for layer in range(LAYERS) for part in ("key", "value")]
"""Each decoder layer's keys and values of the sound."""
