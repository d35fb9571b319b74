"""Which colours are in use. A widget that paints itself asks `colours()` each time."""

from dataclasses import asdict
from functools import cache
from pathlib import Path
from string import Template

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from station.ui.theme import scale
from station.ui.theme.colours import DARK, LIGHT, Colours, Tone, mix

_FOLDER = Path(__file__).parent


class Theme(QObject):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.colours = LIGHT
        self._choice = "system"
        QApplication.setStyle("Fusion")
        QApplication.setFont(scale.font())
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply)

    def choose(self, choice: str) -> None:
        """Either "light" or "dark". Anything else follows the system."""
        self._choice = choice
        self._apply()

    def _apply(self) -> None:
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        wanted = {"light": LIGHT, "dark": DARK}.get(self._choice, DARK if system_is_dark else LIGHT)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        if wanted is not self.colours or not app.styleSheet():
            self.colours = wanted
            # Replacing one sheet with another takes Qt four times as long as these two steps.
            app.setStyleSheet("")
            app.setPalette(_palette(wanted))
            app.setStyleSheet(_style_sheet(wanted))
            self.changed.emit()


@cache
def theme() -> Theme:
    return Theme()


def colours() -> Colours:
    return theme().colours


def _palette(c: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(c.surface), QColor(c.window))
    for colour, roles in (
        (c.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (c.surface, (role.Base, role.ToolTipBase)),
        (c.sunken, (role.AlternateBase,)),
        (c.muted, (role.PlaceholderText,)),
        (c.accent, (role.Highlight, role.Accent, role.Link)),
        (c.on_accent, (role.HighlightedText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    return palette


def _style_sheet(c: Colours) -> str:
    sizes = {name: f"{size}px" for name, size in vars(scale).items() if isinstance(size, int)}
    return Template((_FOLDER / "style.qss").read_text(encoding="utf-8")).substitute(
        **asdict(c),
        **sizes,
        **{f"{tone.value}_wash": c.wash(c.of(tone)) for tone in Tone},
        accent_hover=mix(c.accent, c.text, 0.18),
        disabled=mix(c.muted, c.surface, 0.4),
        tool=c.muted if c is DARK else c.sunken,
        folder=_FOLDER.as_posix(),
        shade="dark" if c is DARK else "light",
    )
