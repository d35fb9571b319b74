"""Takes from pictures and sound that are in memory already. They come out as files would."""

import cv2
import numpy as np
import PIL.Image
import soxr

from station.core.biometrics import RATE, Array, Audio, Image
from station.errors import MediaError
from station.media.pictures import MAX_SIDE


def as_image(pixels: Array) -> Image:
    """A copy in colour, from uint8 pixels that are grey or in OpenCV's BGR order."""
    is_shaped = pixels.ndim >= 2 and pixels.shape[2:] in ((), (3,)) and pixels.size > 0
    if pixels.dtype != np.uint8 or not is_shaped:
        raise MediaError(
            "A picture must be uint8, (height, width, 3) in BGR order or (height, width), "
            f"not {pixels.dtype} {pixels.shape}."
        )
    small = PIL.Image.fromarray(pixels).reduce(-(-max(pixels.shape[:2]) // MAX_SIDE))
    return np.array(small.convert("RGB"))  # Pillow keeps the order of the channels.


def as_grey(pixels: Array) -> Image:
    """As `as_image`, but grey."""
    return cv2.cvtColor(as_image(pixels), cv2.COLOR_BGR2GRAY)


def as_audio(samples: Array, rate: float) -> Audio:
    """Mono sound at `RATE`, from floats or signed integers, (n,) or (n, channels), at `rate` Hz."""
    from station.media.containers import MAX_SECONDS, TOO_LONG
    from station.media.recordings import MAX_CHANNELS, SAMPLE_RATES, mono

    if not SAMPLE_RATES[0] <= rate <= SAMPLE_RATES[1]:
        raise MediaError(f"A sample rate must be 4,000 to 384,000 Hz, not {rate}.")
    is_shaped = samples.ndim in (1, 2) and 0 < samples.size <= MAX_CHANNELS * len(samples)
    if samples.dtype.kind not in "if" or not is_shaped:
        raise MediaError(
            "Sound must be floats or signed integers, (samples,) or (samples, channels), "
            f"not {samples.dtype} {samples.shape}."
        )
    if len(samples) > MAX_SECONDS * rate:
        raise MediaError(f"The sound {TOO_LONG}.")
    full_scale = 1 if samples.dtype.kind == "f" else 2.0 ** (8 * samples.itemsize - 1)
    channels = (samples.reshape(len(samples), -1).T / full_scale).astype(np.float32)
    audio: Audio = np.clip(soxr.resample(mono([channels]), rate, RATE), -1, 1)
    return audio
