"""Line icons on a grid of 24, drawn as vectors in any colour and at any size."""

from functools import cache
from pathlib import Path

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

LOGO = Path(__file__).with_name("logo.svg")


def _circle(x: float, y: float, radius: float) -> str:
    arc = f"a{radius} {radius} 0 1 0"
    return f"M{x - radius} {y}{arc} {2 * radius} 0{arc} {-2 * radius} 0"


def _box(x: float, y: float, width: float, height: float) -> str:
    across, down, arc = width - 4, height - 4, "a2 2 0 0 1"
    return (
        f"M{x + 2} {y}h{across}{arc} 2 2v{down}{arc} -2 2h{-across}{arc} -2 -2v{-down}{arc} 2 -2z"
    )


_RING = _circle(12, 12, 9)
_CORNERS = (
    "M3 8V6a3 3 0 0 1 3-3h2M16 3h2a3 3 0 0 1 3 3v2M21 16v2a3 3 0 0 1-3 3h-2M8 21H6a3 3 0 0 1-3-3v-2"
)
_FIGURE = _circle(9, 8, 3.5) + "M2.5 20c0-4 3-5.5 6.5-5.5s6.5 1.5 6.5 5.5"
_TRAY = "M4 15v3a2 2 0 0 0 2 2h12a2 2 0 0 0 2-2v-3"
_PATHS = {
    "identify": _CORNERS + "M9 9v1.5M15 9v1.5M9 15c1.7 1.5 4.3 1.5 6 0",
    "enroll": _FIGURE + "M19 7v6M16 10h6",
    "people": _FIGURE + "M15.5 4.8a3.5 3.5 0 0 1 0 6.4M18 15c2 .7 3.5 2.2 3.5 5",
    "person": _circle(12, 8.5, 4) + "M4.5 20.5c0-4 3.5-5.5 7.5-5.5s7.5 1.5 7.5 5.5",
    "history": _RING + "M12 7v5l3.5 2",
    "lab": "M9 3h6M10 3v6l-5.3 9.3A1.8 1.8 0 0 0 6.3 21h11.4a1.8 1.8 0 0 0 1.6-2.7L14 9V3M7 15h10",
    "evaluate": "M4 4v14a2 2 0 0 0 2 2h14M8 15l3.5-4.5 3 2.5L20 6.5",
    "settings": "M4 7h8M17 7h3M4 17h3M12 17h8" + _circle(14.5, 7, 2.5) + _circle(9.5, 17, 2.5),
    "face": _RING + "M9 9.5v1M15 9.5v1M8.5 14.5c2 2 5 2 7 0",
    "voice": "M4 10.5v3M8 7v10M12 4v16M16 8v8M20 10.5v3",
    "iris": "M2 12c2.5-4.6 6-7 10-7s7.5 2.4 10 7c-2.5 4.6-6 7-10 7s-7.5-2.4-10-7z"
    + _circle(12, 12, 3),
    "camera": _box(2.5, 6, 13, 12) + "M15.5 10.5l6-3v9l-6-3",
    "microphone": "M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM5.5 11a6.5 6.5 0 0 0 13 0M12 17.5V21",
    "chip": _box(6, 6, 12, 12) + "M10 3v3M14 3v3M10 18v3M14 18v3M3 10h3M3 14h3M18 10h3M18 14h3",
    "good": _RING + "M8 12.3l2.8 2.8L16 9.5",
    "unknown": _RING + "M9.5 9.5a2.5 2.5 0 1 1 3.7 2.2c-.8.5-1.2.9-1.2 1.8M12 16.7v.1",
    "warning": "M10.3 4.5a2 2 0 0 1 3.4 0l7.4 12.8a2 2 0 0 1-1.7 3H4.6a2 2 0 0 1-1.7-3z"
    "M12 9.5v4M12 16.7v.1",
    "info": _RING + "M12 11v5.5M12 7.7v.1",
    "retry": "M19.5 14.5a8 8 0 1 1-1.3-7.5L20 9M20 4v5h-5",
    "tick": "M5 12.5l4.5 4.5L19 7.5",
    "close": "M6 6l12 12M18 6L6 18",
    "plus": "M12 5v14M5 12h14",
    "play": "M7.5 5v14l11.5-7z",
    "search": _circle(10.5, 10.5, 6.5) + "M15.5 15.5l5 5",
    "folder": "M3 7a2 2 0 0 1 2-2h4l2.5 3H19a2 2 0 0 1 2 2v7a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2z",
    "file": "M14 3H7a2 2 0 0 0-2 2v14a2 2 0 0 0 2 2h10a2 2 0 0 0 2-2V8zM14 3v5h5",
    "download": _TRAY + "M12 4v11M7.5 10.5L12 15l4.5-4.5",
    "export": _TRAY + "M12 15V4M7.5 8.5L12 4l4.5 4.5",
    "trash": "M4 7h16M9 7V4h6v3M6 7l1 12a2 2 0 0 0 2 2h6a2 2 0 0 0 2-2l1-12M10 11v6M14 11v6",
    "merge": "M5 21c0-6 7-5 7-11 0 6 7 5 7 11M12 10V3M8 7l4-4 4 4",
    "key": _circle(8, 16, 4.5) + "M11.3 12.7L20 4M16.5 7.5l3 3",
    "lock": _box(5, 10.5, 14, 10) + "M8 10.5V7.5a4 4 0 0 1 8 0v3",
    "kiosk": _box(3, 4, 18, 13) + "M8 21h8M12 17v4",
    "verify": "M12 3l8 3v6c0 4.5-3.5 7.7-8 9-4.5-1.3-8-4.5-8-9V6zM8.5 12l2.5 2.5 4.5-5",
    "guest": _box(5, 3, 14, 18) + _circle(12, 10, 2.3) + "M8.5 17c.7-2.5 6.3-2.5 7 0",
    "copy": _box(9, 9, 12, 12) + "M5 15a2 2 0 0 1-2-2V5a2 2 0 0 1 2-2h8a2 2 0 0 1 2 2",
}


def draw_icon(painter: QPainter, name: str, box: QRectF, colour: str) -> None:
    _renderer(name, colour).render(painter, box)


@cache
def icon(name: str, colour: str, *, gap: int = 0) -> QIcon:
    """16 pixels high. `gap` is clear space on the right, which Qt's buttons leave too little of."""
    made = QIcon()
    for ratio in (1, 1.5, 2, 3):
        pixmap = QPixmap(round((16 + gap) * ratio), round(16 * ratio))
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            draw_icon(painter, name, QRectF(0, 0, 16 * ratio, 16 * ratio), colour)
        made.addPixmap(pixmap)
    return made


@cache
def _renderer(name: str, colour: str) -> QSvgRenderer:
    return QSvgRenderer(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><path d="{_PATHS[name]}" '
        f'fill="none" stroke="{colour}" stroke-width="1.8" stroke-linecap="round" '
        'stroke-linejoin="round"/></svg>'.encode()
    )
