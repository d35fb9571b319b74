"""One photo, recording or video, saved in each of the ways that people have them."""

import av
import numpy as np
import pillow_heif
import soundfile
import soxr
from PIL import ExifTags, Image, ImageOps

from station.core.biometrics import RATE
from station.face.cascade import CascadeFinder
from tests.media.makers import write_sound, write_video


def rgb(frame):
    return np.ascontiguousarray(frame[..., ::-1])


def sideways(image, path):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    image.transpose(Image.Transpose.ROTATE_90).save(path, exif=exif, quality=92)


def saved(mode="RGB", **options):
    return lambda image, path: image.convert(mode).save(path, **options)


def deep(image, path):
    Image.fromarray(np.asarray(image.convert("L")).astype(np.uint16) * 257).save(path)


def passport(image, path):
    """35 by 45, and cut at the cheeks."""
    faces = CascadeFinder()(rgb(np.asarray(image)))
    left, top, width, height = max((face.box for face in faces), key=lambda box: box[2])
    x, y, half = left + width / 2, top + height / 2, 0.48 * width
    box = (x - half, y - half * 45 / 35, x + half, y + half * 45 / 35)
    image.crop(box).resize((413, 531)).save(path, quality=92)


PHOTOS = {
    "sideways.JPG": sideways,
    "cmyk.jpg": saved("CMYK", quality=92),
    "progressive.jpeg": saved(progressive=True, quality=92),
    "grey.jpg": saved("L", quality=92),
    "alpha.png": saved("RGBA"),
    "palette.png": lambda image, path: image.quantize().save(path),
    "16 bits.png": deep,
    "iphone.HEIC": lambda image, path: pillow_heif.from_pillow(image).save(
        path, quality=70, enc_params={"preset": "ultrafast"}
    ),
    "web.webp": saved(),
    "bitmap.bmp": saved(),
    "scan.tiff": saved(),
    "portable.pgm": saved("L"),
    "48 megapixels.jpg": lambda image, path: ImageOps.contain(image, (8000, 8000), 2).save(path),
    "passport.jpg": passport,
}


def recorded(subtype=None, *, rate=RATE, change=lambda audio: audio):
    def write(audio, path):
        resampled = soxr.resample(change(audio), RATE, rate)
        soundfile.write(path, resampled.clip(-1, 1), rate, subtype)

    return write


SOUNDS = {
    "8 bits.wav": recorded("PCM_U8"),
    "24 bits.WAV": recorded("PCM_24", rate=48_000),
    "float.wav": recorded("FLOAT", rate=44_100),
    "8 kHz.wav": recorded(rate=8000),
    "96 kHz.flac": recorded(rate=96_000),
    "mpeg.mp3": recorded(rate=44_100),
    "memo.m4a": lambda audio, path: write_sound(path, "aac", audio),
    "vorbis.ogg": recorded(),
    "message.opus": lambda audio, path: write_sound(path, "libopus", audio),
    "dead channel.wav": recorded(change=lambda audio: np.c_[0 * audio, audio]),
    "quiet.wav": recorded(change=lambda audio: audio * 0.01 / np.abs(audio).max()),
    "offset.wav": recorded(change=lambda audio: 0.7 * audio + 0.25),
    "long silence.wav": recorded(change=lambda audio: np.pad(audio, 20 * RATE)),
}


def filmed(codecs=("libx264", "aac"), *, phone=False, sound=True):
    """A phone stores its frames on their side, and drops some in poor light."""

    def prepare(stream: av.VideoStream):
        stream.bit_rate = 3_000_000
        stream.options = {"preset": "ultrafast", "deadline": "realtime", "cpu-used": "8"}
        if phone:
            stream.set_display_rotation(-90)

    def write(take, path):
        kept = [index for index in range(len(take.frames)) if not phone or index % 5 != 3]
        images = [np.rot90(rgb(take.frames[index]), int(phone)).copy() for index in kept]
        times = [take.times[index] for index in kept]
        audio = take.audio if sound else None
        write_video(path, images, times, audio=audio, codecs=codecs, prepare=prepare)

    return write


VIDEOS = {
    "phone.mp4": filmed(phone=True),
    "phone 2.MOV": filmed(phone=True),
    "browser.webm": filmed(("libvpx", "libopus")),
    "silent.mp4": filmed(sound=False),
}


def write_forms(folder, take, *, only=None):
    """Every form of the take's photo and of its sound, each a take of its own."""
    folder.mkdir(parents=True, exist_ok=True)
    for forms, clean in ((PHOTOS, Image.fromarray(rgb(take.frames[0]))), (SOUNDS, take.audio)):
        for name, write in forms.items():
            if only is None or name in only:
                write(clean, folder / name)
