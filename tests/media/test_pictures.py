import io
import struct
import zlib

import cv2
import numpy as np
import PIL.Image
import pillow_heif
import pytest

from station.errors import MediaError
from station.media.files import read_image, read_take
from tests.media.makers import difference, picture

pillow_heif.register_heif_opener()
RGB = picture()
BGR = RGB[..., ::-1]
SUFFIXES = ["jpg", "png", "heic", "avif", "webp", "bmp", "tif", "ppm"]


def save(path, pixels=RGB, mode=None, **options):
    image = PIL.Image.fromarray(pixels)
    (image.convert(mode) if mode else image).save(path, **options)
    return path


def orientation(value):
    exif = PIL.Image.Exif()
    exif[0x0112] = value
    return exif


@pytest.mark.parametrize(
    ("name", "options"),
    [
        *[(f"a.{suffix}", {}) for suffix in SUFFIXES],
        ("a.JPG", {"progressive": True}),
        ("a.jpg", {"mode": "CMYK"}),
        ("a.jpg", {"mode": "CMYK", "icc_profile": b"not a profile"}),
        ("a.jpg", {"exif": b"Exif\0\0II*\0\xff\xff\xff\x7f"}),
        ("a.tif", {"mode": "CMYK"}),
        ("a.png", {"mode": "RGBA"}),
        ("png.jpg", {"format": "PNG"}),
        ("no extension", {"format": "JPEG"}),
    ],
)
def test_every_format_gives_the_same_picture(tmp_path, name, options):
    (image,) = read_take([save(tmp_path / name, **options)]).frames
    assert image.dtype == np.uint8
    assert image.flags.c_contiguous
    assert image.flags.writeable
    assert difference(image, BGR) < 3


def test_palette(tmp_path):
    PIL.Image.fromarray(RGB).quantize().save(tmp_path / "a.png")
    assert difference(read_image(tmp_path / "a.png"), BGR) < 5


@pytest.mark.parametrize("value", range(1, 9))
def test_orientation_agrees_with_opencv(tmp_path, value):
    path = save(tmp_path / "a.jpg", exif=orientation(value))
    assert difference(read_image(path), cv2.imread(str(path))) < 1


@pytest.mark.parametrize("suffix", ["png", "heic", "avif", "webp", "tif"])
def test_a_photo_stored_on_its_side_is_turned_once(tmp_path, suffix):
    path = save(tmp_path / f"a.{suffix}", np.rot90(RGB), exif=orientation(6).tobytes())
    assert difference(read_image(path), BGR) < 3


@pytest.mark.parametrize(
    ("name", "white", "dtype"),
    [
        ("a.pgm", 255, np.uint8),
        ("a.pgm", 65535, np.uint16),
        ("a.png", 65535, np.uint16),
        ("a.tif", 4095, np.uint16),
        ("a.tif", 1, np.float32),
    ],
)
def test_grey_of_any_depth(tmp_path, name, white, dtype):
    cv2.imwrite(str(tmp_path / name), (RGB[..., 0] / 255 * white).astype(dtype))
    assert difference(read_image(tmp_path / name), RGB[..., [0, 0, 0]]) < 0.5


@pytest.mark.parametrize("suffix", ["png", "tif", "ppm"])
def test_sixteen_bit_colour(tmp_path, suffix):
    cv2.imwrite(str(tmp_path / f"a.{suffix}"), BGR.astype(np.uint16) * 257)
    assert difference(read_image(tmp_path / f"a.{suffix}"), BGR) == 0


@pytest.mark.parametrize("mode", ["RGBA", "LA"])
def test_what_is_transparent_is_white(tmp_path, mode):
    pixels = np.zeros((4, 4, 4), np.uint8)
    pixels[2:, :, 3] = 255
    image = read_image(save(tmp_path / "a.png", pixels, mode))
    assert (image[:2] == 255).all()
    assert (image[2:] == 0).all()


@pytest.mark.parametrize(
    ("name", "size", "shape"),
    [("a.jpg", (8000, 6000), (2000, 1500)), ("a.tif", (2400, 1800), (1200, 900))],
)
def test_large_photos_are_shrunk(tmp_path, name, size, shape):
    path = save(tmp_path / name, cv2.resize(np.rot90(RGB, 2), size), exif=orientation(8))
    image = read_image(path)
    assert image.shape[:2] == shape
    assert difference(cv2.resize(np.rot90(image), (128, 96)), BGR) < 3


@pytest.mark.parametrize("size", [(9500, 9500), (60_000, 60_000), (1, 70_000_000)])
def test_too_many_pixels_are_refused_from_the_header(tmp_path, size):
    data = bytearray(save(io.BytesIO(), format="PNG").getvalue())
    data[16:24] = struct.pack(">II", *size)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    (tmp_path / "bomb").write_bytes(data)
    with pytest.raises(MediaError, match="bomb is larger than the limit of 80 megapixels"):
        read_take([tmp_path / "bomb"])


@pytest.mark.parametrize("share", [0.02, 0.5, 0.9])
@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_picture_cut_short(tmp_path, suffix, share):
    path = save(tmp_path / f"a.{suffix}")
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share)])
    with pytest.raises(MediaError, match=rf"a\.{suffix} .*cut short"):
        read_image(path)


def test_postscript_is_never_handed_to_ghostscript(tmp_path):
    with pytest.raises(MediaError, match="is not a picture"):
        read_image(save(tmp_path / "a.jpg", format="EPS"))
