"""Run with a microphone that plays takes: enroll, identify, and print the outcome."""

import json
import sys
from pathlib import Path

from PySide6.QtWidgets import QApplication

from station.media.camera import OpenCvCamera
from station.ui import opening
from station.ui.session import Launch
from tests.ui.driver import Driver


def main(folder, models):
    opening.OpenCvCamera = lambda name: OpenCvCamera(folder / "face.avi")
    desk = Driver(Launch(folder / "gallery", models))
    try:
        page = desk.go("Enroll")
        desk.consent("Visitor")
        desk.context.session.source.check_liveness = False  # The face is a still picture.
        desk.click("Start")
        desk.until(lambda: len(page.capture.draft.takes) >= 2)
        desk.click("Finish now")
        desk.click("Save")
        desk.click("Done")
        page = desk.go("Identify")
        page.walk_up.check_liveness = True

        still = desk.until(lambda: page.shown.decided)
        page.walk_up.check_liveness = False
        match = desk.until(lambda: page.shown.decided and page.shown.decided.subject)
        return {
            "enrolled": sorted(desk.gallery.sample_counts(1)[1]),
            "still picture": still.decision,
            "unchecked": [match.name, sorted(page.shown.decided.confidence)],
        }
    finally:
        desk.close()


if __name__ == "__main__":
    app = QApplication([])
    print(json.dumps(main(*map(Path, sys.argv[1:]))))
