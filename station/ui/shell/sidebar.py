"""The side bar: the pages, and below them the ways to run the station."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtSvgWidgets import QSvgWidget
from PySide6.QtWidgets import QFrame

from station.app.kiosk_plan import KioskPlan
from station.ui.session.launch import Mode
from station.ui.shell.pages import PAGES
from station.ui.theme.icons import LOGO
from station.ui.theme.scale import XS, M
from station.ui.widgets.controls import Button
from station.ui.widgets.layout import column, row, rule
from station.ui.widgets.text import Label


class Sidebar(QFrame):
    """It only reports what was chosen. The window decides whether to go there."""

    page_chosen = Signal(str)
    mode_chosen = Signal(object)
    kiosk_chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "sidebar")
        self.setFixedWidth(168)
        self.tabs = {title: self._tab(title, number) for number, title in enumerate(PAGES, 1)}
        self.kiosk = Button(
            "Kiosk",
            lambda: self.kiosk_chosen.emit(KioskPlan()),
            icon="kiosk",
            role="tab",
            tip="Full screen for visitors, locked by a passphrase",
        )
        self.audience = Button(
            "Audience",
            icon="people",
            role="tab",
            tip="Show how the station decides, on a second screen or a projector",
        )
        self.audience.setCheckable(True)
        self.guest_kiosk = Button(
            "Guest kiosk",
            lambda: self.kiosk_chosen.emit(KioskPlan(guests=True)),
            icon="enroll",
            role="tab",
            tip="Full screen for an open day: visitors enroll themselves, and are erased again",
        )
        self.modes = {
            Mode.GUEST: Button(
                "Guest mode",
                lambda: self.mode_chosen.emit(Mode.GUEST),
                icon="guest",
                role="tab",
                tip="Try the station with volunteers, in a gallery that is erased afterwards",
            ),
            Mode.DEMO: Button(
                "Demo",
                lambda: self.mode_chosen.emit(Mode.DEMO),
                icon="play",
                role="tab",
                tip="Watch generated people walk up; it needs no devices",
            ),
        }
        logo = QSvgWidget(str(LOGO))
        logo.setFixedSize(32, 32)
        brand = row(XS, logo, Label("Station", "heading"), None)
        below = column(
            rule(), XS, self.kiosk, self.guest_kiosk, self.audience, *self.modes.values(), gap=XS
        )
        self.setLayout(column(brand, M, *self.tabs.values(), None, below, gap=XS, margin=M))

    def mark(self, current: str) -> None:
        """Highlight the tab of the page titled `current`, and no other."""
        for title, tab in self.tabs.items():
            tab.setChecked(title == current)

    def set_mode(self, mode: Mode | None) -> None:
        """Enable the buttons that apply in `mode`, which is None while no desk is open."""
        for button in (*self.tabs.values(), self.kiosk, self.guest_kiosk):
            button.setEnabled(mode is not None)
        for offered, button in self.modes.items():
            button.setEnabled(offered is not mode)
        if mode is None:
            self.mark("")

    def _tab(self, title: str, number: int) -> Button:
        keys = QKeySequence(f"Ctrl+{number}")
        tip = keys.toString(QKeySequence.SequenceFormat.NativeText)
        tab = Button(
            title, lambda: self.page_chosen.emit(title), icon=PAGES[title].icon, role="tab", tip=tip
        )
        tab.setCheckable(True)
        QShortcut(keys, self).activated.connect(tab.click)
        return tab
