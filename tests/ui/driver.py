"""Works the real window as an operator does: by the words on it."""

import os
import time

import cv2
import soundfile
from PySide6.QtCore import QEvent, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
)

from station.core.biometrics import RATE
from station.ui.session.launch import Mode
from station.ui.shell.window import Window

PATIENCE = float(os.environ.get("STATION_TEST_PATIENCE", 90))
"""Seconds to wait for something to show. Lower it while mending a test."""


def spin(seconds=0.01):
    """Unlike `QTest.qWait`, this lets other threads have the interpreter meanwhile."""
    QApplication.processEvents()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    time.sleep(seconds)


def write_takes(person, folder, takes=(0, 1, 2)):
    """A photo and a recording for each take."""
    folder.mkdir(parents=True, exist_ok=True)
    paths = []
    for number in takes:
        take, stem = person.take(number), folder / str(number)
        paths += [stem.with_suffix(".png"), stem.with_suffix(".wav")]
        cv2.imwrite(str(paths[-2]), take.frames[0])
        soundfile.write(paths[-1], take.audio, RATE)
    return paths


class Driver:
    def __init__(self, launch, mode=Mode.OWN):
        self.window = Window(launch)
        self.window.resize(1366, 728)
        self.window.show()
        self.window.activateWindow()
        self.window.enter(mode)

    @property
    def session(self):
        return self.until(lambda: self.window.workspace).session

    @property
    def gallery(self):
        return self.session.recognizers.engine.gallery

    @property
    def page(self):
        workspace = self.until(lambda: self.window.workspace)
        return self.until(lambda: workspace.pages.get(workspace.current))

    @property
    def front(self):
        """The dialog on top, or else the kiosk, or else the window."""
        base = self.window.kiosk or self.window
        return [base, *(d for d in base.findChildren(QDialog) if d.isVisible())][-1]

    def visible(self, kind):
        return [widget for widget in self.front.findChildren(kind) if widget.isVisible()]

    def texts(self):
        return [label.text() for label in self.visible(QLabel) if label.text()]

    def until(self, condition, seconds=PATIENCE):
        deadline = time.monotonic() + seconds
        while not (value := condition()):
            assert time.monotonic() < deadline, f"Waited in vain. On show: {self.texts()}"
            spin()
        return value

    def settle(self):
        spin()
        self.until(lambda: self.session.tasks.is_idle)

    def see(self, words):
        return self.until(lambda: next((text for text in self.texts() if words in text), None))

    def find(self, kind, name):
        def found():
            for widget in self.visible(kind):
                label = widget.accessibleName() or getattr(widget, "text", str)()
                if widget.isEnabled() and label.rstrip("…") == name:
                    return widget
            return None

        return self.until(found)

    def click(self, name):
        button = self.find(QAbstractButton, name)
        spot = button.rect().center()
        spot.setX(10)
        QTest.mouseClick(button, Qt.MouseButton.LeftButton, pos=spot)
        spin()

    def go(self, title):
        self.until(lambda: self.window.workspace)
        self.window.sidebar.tabs[title].click()
        return self.page

    def type(self, name, text):
        line = self.find(QLineEdit, name)
        line.selectAll()
        line.insert(text)

    def write(self, name, text):
        self.find(QPlainTextEdit, name).setPlainText(text)

    def choose(self, name, words):
        box = self.find(QComboBox, name)
        row = self.until(lambda: box.findText(words, Qt.MatchFlag.MatchContains) + 1) - 1
        box.setCurrentIndex(row)
        box.activated.emit(row)

    def pick(self, path):
        """Answer the file dialog."""
        self.until(lambda: isinstance(self.front, QFileDialog))
        dialog = self.front
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
        spin()

    def drop(self, paths):
        self.until(lambda: self.window.workspace)
        data, target = QMimeData(), self.window.kiosk or self.window
        data.setUrls([QUrl.fromLocalFile(path) for path in paths])
        how = (Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier(0))
        at = QPointF(600, 300)
        QApplication.sendEvent(target, QDragEnterEvent(at, *how))
        QApplication.sendEvent(target, QDropEvent(at, *how))

    def consent(self, name):
        self.click("This person has read or heard this, and agrees")
        self.type("Name", name)

    def identify(self, paths):
        """Drop files on Identify, and return the result."""
        page = self.go("Identify")
        before = page.shown.attempt_id
        self.drop(paths)
        self.until(lambda: page.shown.attempt_id not in (None, before))
        return page.shown.result

    def close(self):
        self.window.shut_down()
        self.window.deleteLater()
        spin()
