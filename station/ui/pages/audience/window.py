"""The audience view's window. It enlarges the stage to fill any screen, and follows the screens."""

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import (
    QCloseEvent,
    QColor,
    QGuiApplication,
    QHideEvent,
    QKeyEvent,
    QMouseEvent,
    QResizeEvent,
    QScreen,
    QShowEvent,
    QTransform,
)
from PySide6.QtWidgets import QFrame, QGraphicsProxyWidget, QGraphicsScene, QGraphicsView, QWidget

from station.ui.pages.audience.director import Director
from station.ui.pages.audience.moment import Moment
from station.ui.pages.audience.stage import Stage
from station.ui.session.feed import Feed
from station.ui.session.language import VisitorLanguage
from station.ui.session.launch import Mode
from station.ui.session.portraits import Portraits
from station.ui.session.recognizers import Recognizers
from station.ui.tasks import Tasks
from station.ui.theme.current import colours, theme

STAGE = QSize(1066, 600)
"""The least size that the stage is laid out at, before it is enlarged."""


class AudienceWindow(QGraphicsView):
    """Takes a screen that `beside`, the operator's window, is not on. Call `place` to show it.

    It has no buttons, menus or tooltips, so it gives nobody a way around the kiosk's lock.
    """

    closed = Signal()

    def __init__(self, beside: QWidget) -> None:
        super().__init__()
        self._beside = beside
        self.stage: Stage | None = None
        self.director: Director | None = None
        self._proxy: QGraphicsProxyWidget | None = None
        self.setScene(QGraphicsScene(self))
        self.setInteractive(False)
        self.setWindowTitle("Station: audience view")
        self.setAccessibleName("Audience view")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.setMinimumSize(STAGE / 2)
        self.resize(STAGE)
        app = QGuiApplication.instance()
        assert isinstance(app, QGuiApplication)
        app.screenAdded.connect(self._follow_screens)
        app.screenRemoved.connect(self._follow_screens)
        theme().changed.connect(self._build)

    def place(self) -> None:
        """Fill another screen. With only one, open as a window that can be moved."""
        if (screen := self.other_screen()) is None:
            self.showNormal()
        else:
            self.hide()
            self.setScreen(screen)
            self.setGeometry(screen.geometry())
            self.showFullScreen()

    def other_screen(self) -> QScreen | None:
        """A screen that the operator's window is not on, this window's own if possible."""
        screens = [self.screen(), *QGuiApplication.screens()]
        return next((screen for screen in screens if screen is not self._beside.screen()), None)

    def follow(
        self,
        mode: Mode,
        feed: Feed,
        recognizers: Recognizers,
        portraits: Portraits,
        language: VisitorLanguage,
        tasks: Tasks,
    ) -> None:
        """Show the visitors of the session that these are parts of, until `leave`."""
        self._recognizers, self._language = recognizers, language
        self.director = Director(mode, feed, recognizers, portraits, tasks)
        self.director.changed.connect(self._show_moment)
        language.changed.connect(self._build)
        portraits.arrived.connect(self._show_portraits)
        self._build()
        self.director.set_running(self.isVisible())

    def leave(self) -> None:
        """Show nothing of the session any more."""
        if self.director is not None:
            self.director.stop()
        self.director = None
        self._build()

    def showEvent(self, event: QShowEvent) -> None:
        if self.director is not None:
            self.director.set_running(True)

    def hideEvent(self, event: QHideEvent) -> None:
        if self.director is not None:
            self.director.set_running(False)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.closed.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_F11:
            self._toggle_full_screen()
        elif event.key() == Qt.Key.Key_Escape:
            self.showNormal()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._toggle_full_screen()

    def _toggle_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def _follow_screens(self) -> None:
        """The desktop would move it over the kiosk, so with no other screen it waits unseen."""
        self.hide()
        QTimer.singleShot(0, self, self._return)

    def _return(self) -> None:
        if self.other_screen() is not None:
            self.place()

    def _build(self) -> None:
        """Make the stage anew, in the present language and colours."""
        self.setBackgroundBrush(QColor(colours().window))
        if self._proxy is not None:
            self._proxy.hide()
            self._proxy.deleteLater()
        self.stage = self._proxy = None
        if self.director is not None:
            self.stage = Stage(self._recognizers.method, self._language.current)
            self._proxy = self.scene().addWidget(self.stage)
            self._fit()
            self._show_moment(self.director.moment)

    def _fit(self) -> None:
        zoom = min(self.width() / STAGE.width(), self.height() / STAGE.height())
        size = self.size() / zoom
        self.setTransform(QTransform.fromScale(zoom, zoom))
        self.setSceneRect(0, 0, size.width(), size.height())
        if self.stage is not None:
            self.stage.setFixedSize(size)
            self.stage.sound.zoom = zoom

    def _show_moment(self, moment: Moment) -> None:
        if self.stage is not None:
            self.stage.method = self._recognizers.method
            self.stage.show_moment(moment)
            self.setAccessibleDescription(self.stage.headline.text())

    def _show_portraits(self) -> None:
        if self.stage is not None:
            self.stage.table.arrange()
