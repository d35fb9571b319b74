"""Photos, as they look in a picture viewer."""

import warnings
from pathlib import Path
from typing import BinaryIO

import numpy as np
import PIL.Image
from PIL import ImageOps

from station.biometrics import Image
from station.media.reading import opened, refusal

MAX_SIDE = 2048
"""Larger pictures are shrunk to at most this, by a whole factor."""
MAX_PIXELS = 80_000_000

# Pillow knows many more, some of which start other programs. The commonest come first, since
# Pillow loads all its plug-ins on reaching one that it has not loaded.
_FORMATS = ("JPEG", "PNG", "BMP", "PPM", "GIF", "WEBP", "TIFF")
_TOO_LARGE = f"is larger than the limit of {MAX_PIXELS // 10**6} megapixels"

# Pillow warns of metadata that it skips, and of sizes that are checked here.
warnings.filterwarnings("ignore", module=r"PIL\.")


def read_image(path: Path) -> Image:
    """Upright, (height, width, 3), BGR."""
    picture = _read(path, "RGB")
    pixels = np.frombuffer(bytearray(picture.tobytes("raw", "BGR")), np.uint8)
    return pixels.reshape(picture.height, picture.width, 3)


def read_grey(path: Path) -> Image:
    """Upright, (height, width)."""
    return np.array(_read(path, "L"))


def _read(path: Path, mode: str) -> PIL.Image.Image:
    with opened(path) as file:
        try:
            picture = _open(file)
            if picture.width * picture.height > MAX_PIXELS:
                raise PIL.Image.DecompressionBombError
            return _decode(picture, mode)
        except PIL.UnidentifiedImageError:
            raise refusal(path, "is not a picture, or its start is damaged") from None
        except PIL.Image.DecompressionBombError:
            raise refusal(path, _TOO_LARGE) from None
        except (OSError, SyntaxError, ValueError, EOFError, RuntimeError, TypeError) as error:
            raise refusal(path, "is cut short or damaged") from error


def _open(file: BinaryIO) -> PIL.Image.Image:
    if file.read(8)[4:] != b"ftyp":
        return PIL.Image.open(file, formats=_FORMATS)
    import pillow_heif  # Slow to load, and seldom needed.

    pillow_heif.register_heif_opener()
    return PIL.Image.open(file, formats=("AVIF", "HEIF"))


def _decode(picture: PIL.Image.Image, mode: str) -> PIL.Image.Image:
    if max(picture.size) > MAX_SIDE:
        # A JPEG decodes at a half, a quarter or an eighth of its size for much less work.
        scale = 0.7 * MAX_SIDE / max(picture.size)
        picture.draft(None, (int(picture.width * scale) + 1, int(picture.height * scale) + 1))
    ImageOps.exif_transpose(picture, in_place=True)
    picture = _eight_bits(picture)
    if picture.has_transparency_data:
        picture = picture if picture.mode == "RGBA" else picture.convert("RGBA")
    elif picture.mode not in ("RGB", "L", "CMYK"):
        picture = picture.convert("RGB")
    if max(picture.size) > MAX_SIDE:
        picture = picture.reduce(-(-max(picture.size) // MAX_SIDE))
    if picture.mode == "RGBA":
        picture = PIL.Image.alpha_composite(PIL.Image.new("RGBA", picture.size, "white"), picture)
    return picture if picture.mode == mode else picture.convert(mode)


def _eight_bits(picture: PIL.Image.Image) -> PIL.Image.Image:
    """Pillow's own conversion of deep grey clips at 255, which leaves a white picture."""
    if not picture.mode.startswith(("I", "F")):
        return picture
    values = np.nan_to_num(np.array(picture, np.float32), copy=False, posinf=0)
    # Cameras often keep 10 or 12 bits in a 16-bit file, and floats run to 1 or to 255.
    peak = float(values.max())
    white = next((top for top in (1, 255, 1023, 4095, 65535) if peak <= top), peak)
    values *= 255 / white
    values += 0.5
    return PIL.Image.fromarray(values.clip(0, 255, out=values).astype(np.uint8))
