"""The cameras that are plugged in, by name, in the order in which to try them."""

import re
import sys

import cv2

from station.media.devices import distinct

BACKEND = {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)

_VIRTUAL = (
    r"virtu[ae]l|\bobs\b|loopback|dummy video|\bvcam\b|akvcam|manycam|xsplit|splitcam|snap camera"
    r"|youcam|camtwist|mmhmm|nvidia broadcast|logi capture|streamlabs|\bndi\b|screen.capture"
)
_PHONE = r"iphone|ipad|android|desk view|droidcam|iriun|epoccam|ivcam|\bcamo\b"
# Linux cuts a name at 31 characters, so a laptop's infrared camera may end in a bare "I".
_RAW_SENSOR = r"\bir\b|infrared|depth|^.{29} i$|\bipu\d|unicam|rp1-cfe|bcm2835-isp|pispbe|rkisp"
_LAST_RESORT = re.compile("|".join([_VIRTUAL, _PHONE, _RAW_SENSOR]), re.IGNORECASE)


def is_last_resort(name: str) -> bool:
    """Whether the name is that of a virtual camera, a phone, or an infrared or raw sensor.

    These open like any webcam, but seldom show the person at the desk in ordinary light.
    """
    return bool(_LAST_RESORT.search(re.sub(r" \(\d+\)$", "", name)))


def find_cameras() -> dict[str, int]:
    """OpenCV's index for each camera's name, with ordinary cameras first.

    Store the name: an index changes whenever something is plugged in again.
    """
    from cv2_enumerate_cameras import enumerate_cameras

    found = sorted(enumerate_cameras(BACKEND), key=lambda camera: camera.index)
    names = distinct(camera.name for camera in found)
    indices = {name: camera.index for name, camera in zip(names, found, strict=True)}
    return {name: indices[name] for name in sorted(names, key=is_last_resort)}
