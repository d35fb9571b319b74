"""Samples, templates and times as the database holds them."""

import io
import math
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import lru_cache

import cv2
import numpy as np
import soundfile

from station.core.biometrics import RATE, Array, Modality
from station.errors import GalleryError

MAX_PIXELS = 4096 * 4096
MAX_SECONDS = 600

_MAX_FRAMES = MAX_SECONDS * RATE
_JPEG_OPTIONS = (
    *(cv2.IMWRITE_JPEG_QUALITY, 97),
    *(cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444),
)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def encode_sample(modality: Modality, data: Array) -> bytes:
    """A face as JPEG, a voice as 24-bit FLAC, an iris as PNG."""
    if not _is_sample(modality, data):
        raise GalleryError(f"A {modality} sample cannot be {data.dtype} of shape {data.shape}.")
    if modality is Modality.VOICE:
        stream = io.BytesIO()
        soundfile.write(stream, data.clip(-1, 1), RATE, format="FLAC", subtype="PCM_24")
        return stream.getvalue()
    if modality is Modality.FACE:
        return cv2.imencode(".jpg", data, _JPEG_OPTIONS)[1].tobytes()
    return cv2.imencode(".png", data)[1].tobytes()


def _is_sample(modality: Modality, data: Array) -> bool:
    if modality is Modality.VOICE:
        is_sound = data.ndim == 1 and data.dtype.kind == "f" and bool(np.isfinite(data).all())
        return is_sound and 0 < data.size <= _MAX_FRAMES
    is_image = data.dtype == np.uint8 and (data.ndim == 2 or data.shape[2:] == (3,))
    return is_image and 0 < math.prod(data.shape[:2]) <= MAX_PIXELS


def decode_sample(modality: Modality, encoded: bytes) -> Array:
    """The reverse of `encode_sample`. It checks sizes first, as an export is not trusted."""
    try:
        if modality is Modality.VOICE:
            return _decode_sound(encoded)
        return _decode_image(modality, encoded)
    except (OSError, ValueError, SyntaxError, soundfile.SoundFileError) as error:
        raise GalleryError(f"A stored {modality} sample is damaged.") from error


def _decode_sound(encoded: bytes) -> Array:
    if not encoded.startswith(b"fLaC"):
        raise ValueError("not FLAC")
    with soundfile.SoundFile(io.BytesIO(encoded)) as sound:
        if (sound.samplerate, sound.channels) != (RATE, 1) or not 0 < sound.frames <= _MAX_FRAMES:
            raise ValueError(f"{sound.frames} frames of {sound.channels} at {sound.samplerate} Hz")
        return np.asarray(sound.read(dtype="float32"))


def _decode_image(modality: Modality, encoded: bytes) -> Array:
    # Pillow, unlike OpenCV, tells the size first. Identifying does not need it.
    from PIL.JpegImagePlugin import JpegImageFile
    from PIL.PngImagePlugin import PngImageFile

    reader, mode = (JpegImageFile, "RGB") if modality is Modality.FACE else (PngImageFile, "L")
    with reader(io.BytesIO(encoded)) as image:
        if math.prod(image.size) > MAX_PIXELS:
            raise ValueError(f"{image.size} pixels")
        pixels = np.array(image.convert(mode))
    return cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR) if mode == "RGB" else pixels


def layout_of(template: Array) -> str:
    """The type and shape of an array, such as `<f2 4 128`."""
    if template.dtype.kind not in "biufc":
        raise GalleryError(f"A template must hold numbers, not {template.dtype}.")
    return " ".join([template.dtype.str, *map(str, template.shape)])


@lru_cache(maxsize=256)
def template_reader(layout: str) -> Callable[[bytes], Array]:
    """A function that makes a read-only array of that layout from bytes, with no copy."""
    code, *sides = layout.split()
    dtype, shape = np.dtype(code), tuple(map(int, sides))
    if 0 in shape:  # Most people have no iris, and can share one empty array.
        empty = np.ndarray(shape, dtype, b"")
        return lambda content: empty
    return lambda content: np.ndarray(shape, dtype, content)


def to_seconds(time: datetime | None) -> float | None:
    """A time as seconds since 1970. None stays None."""
    return None if time is None else time.timestamp()


def to_time(seconds: float) -> datetime:
    """The time in UTC, from seconds since 1970."""
    return _EPOCH + timedelta(0, seconds)  # On Windows, `fromtimestamp` ends in the year 3000.


def to_expiry(seconds: float | None) -> datetime | None:
    """As `to_time`, where None stands for no expiry."""
    return None if seconds is None else to_time(seconds)
