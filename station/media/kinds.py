"""What a file's name says of its content."""

from pathlib import Path

PICTURE_SUFFIXES = (
    *(".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".heic", ".heif", ".hif", ".avif", ".webp"),
    *(".bmp", ".tif", ".tiff", ".pgm", ".ppm", ".pnm", ".gif"),
)
SOUND_SUFFIXES = (
    *(".wav", ".flac", ".mp3", ".m4a", ".aac", ".ogg", ".oga", ".opus", ".weba", ".mka"),
    *(".aif", ".aiff", ".caf", ".wma", ".amr", ".au", ".sph"),
)
VIDEO_SUFFIXES = (
    *(".mp4", ".m4v", ".mov", ".3gp", ".webm", ".mkv", ".avi", ".wmv", ".ogv"),
    *(".mpg", ".mpeg", ".mts", ".m2ts"),
)
SUFFIXES = PICTURE_SUFFIXES + SOUND_SUFFIXES + VIDEO_SUFFIXES


def is_iris(path: Path) -> bool:
    """Whether the name marks an iris image, as in `05.iris.jpg`."""
    return ".iris." in path.name.lower()
