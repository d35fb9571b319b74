"""Reading photos so that they look as they do in a picture viewer."""

import io
import struct
import warnings
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import numpy as np
import PIL.Image
from PIL.ExifTags import Base
from PIL.Image import Transpose

from station.core.biometrics import Image
from station.media.reading import CUT_SHORT, opened, refusal

MAX_SIDE = 2048
"""Larger pictures are shrunk to at most this, by a whole factor."""
MAX_MEGAPIXELS = 80
MAX_JPEG_MEGAPIXELS = 128
"""A JPEG is shrunk as it is decoded, so it takes less memory."""
MAX_STORED_SIDE = 65_535

# Pillow knows many more, some of which start other programs. The commonest come first, since
# Pillow loads all its plug-ins on reaching one that it has not loaded.
_FORMATS = ("JPEG", "PNG", "BMP", "PPM", "GIF", "WEBP", "TIFF")
_TOO_LARGE = (
    f"is larger than the limit of {MAX_MEGAPIXELS} megapixels ({MAX_JPEG_MEGAPIXELS} for a JPEG) "
    f"or {MAX_STORED_SIDE} pixels a side"
)
_DAMAGE = (OSError, SyntaxError, ValueError, EOFError, RuntimeError, TypeError, struct.error)
_UPRIGHT = {
    2: Transpose.FLIP_LEFT_RIGHT,
    3: Transpose.ROTATE_180,
    4: Transpose.FLIP_TOP_BOTTOM,
    5: Transpose.TRANSPOSE,
    6: Transpose.ROTATE_270,
    7: Transpose.TRANSVERSE,
    8: Transpose.ROTATE_90,
}

# Pillow warns of metadata that it skips, and of sizes that are checked here.
warnings.filterwarnings("ignore", module=r"PIL\.")


def read_image(path: Path) -> Image:
    """Read a photo as an upright BGR array, (height, width, 3). Raises `MediaError`."""
    picture = _read(path, "RGB")
    pixels = np.frombuffer(bytearray(picture.tobytes("raw", "BGR")), np.uint8)
    return pixels.reshape(picture.height, picture.width, 3)


def read_grey(path: Path) -> Image:
    """Read a photo as an upright grey array, (height, width). Raises `MediaError`."""
    return np.array(_read(path, "L"))


def is_picture(path: Path) -> bool:
    """Whether the file's content is a picture, even a damaged one. Its name does not matter."""
    with opened(path) as file:
        try:
            _open(file)
        except PIL.UnidentifiedImageError:
            return False
        except (PIL.Image.DecompressionBombError, *_DAMAGE):
            pass
    return True


def _read(path: Path, mode: str) -> PIL.Image.Image:
    with opened(path) as file:
        try:
            picture = _open(file)
            limit = MAX_JPEG_MEGAPIXELS if picture.format in ("JPEG", "MPO") else MAX_MEGAPIXELS
            if picture.width * picture.height > limit * 1e6 or max(picture.size) > MAX_STORED_SIDE:
                raise refusal(path, _TOO_LARGE)
            return _decode(picture, mode)
        except PIL.UnidentifiedImageError:
            raise refusal(path, "is not a picture, or is cut short") from None
        except PIL.Image.DecompressionBombError:
            raise refusal(path, _TOO_LARGE) from None
        except _DAMAGE as error:
            raise refusal(path, CUT_SHORT) from error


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
    picture.load()
    turn = _turn(picture)
    profile = picture.info.get("icc_profile")
    if picture.mode.startswith(("I", "F")):
        picture = picture.convert("F")
    elif picture.has_transparency_data:
        picture = picture if picture.mode == "RGBA" else picture.convert("RGBA")
    elif picture.mode not in ("RGB", "L", "CMYK"):
        picture = picture.convert("RGB")
    if max(picture.size) > MAX_SIDE:
        picture = picture.reduce(-(-max(picture.size) // MAX_SIDE))
    if picture.mode == "RGBA":
        picture = PIL.Image.alpha_composite(PIL.Image.new("RGBA", picture.size, "white"), picture)
    elif picture.mode == "F":
        picture = _eight_bits(picture)
    elif picture.mode == "CMYK" and profile:
        picture = _cmyk_to_rgb(picture, profile)
    picture = picture if turn is None else picture.transpose(turn)
    return picture if picture.mode == mode else picture.convert(mode)


def _turn(picture: PIL.Image.Image) -> Transpose | None:
    """The turn that makes it upright, by its EXIF orientation.

    `exif_transpose` would turn it at full size, and fails on flaws in unrelated tags.
    """
    with suppress(*_DAMAGE):
        return _UPRIGHT.get(picture.getexif().get(Base.Orientation, 1))
    return None


def _cmyk_to_rgb(picture: PIL.Image.Image, profile: bytes) -> PIL.Image.Image:
    """Convert through the ICC profile: real inks are far from those that `convert` assumes."""
    from PIL import ImageCms

    with suppress(ImageCms.PyCMSError):
        screen = ImageCms.createProfile("sRGB")
        inks = io.BytesIO(profile)
        return ImageCms.profileToProfile(picture, inks, screen, outputMode="RGB") or picture
    return picture


def _eight_bits(picture: PIL.Image.Image) -> PIL.Image.Image:
    """Scale deep grey to 8 bits. Pillow's own conversion clips, and leaves a white picture."""
    values = np.nan_to_num(np.array(picture, np.float32), copy=False, posinf=0)
    # Cameras often keep 10 or 12 bits in a 16-bit file, and floats run to 1 or to 255.
    peak = float(values.max())
    white = next((top for top in (1, 255, 1023, 4095, 65535) if peak <= top + 0.5), peak)
    values *= 255 / white
    values += 0.5
    return PIL.Image.fromarray(values.clip(0, 255, out=values).astype(np.uint8))
