"""Run with a microphone that plays takes: enroll, identify, and print the outcome."""

import json
import sys
from pathlib import Path

from PySide6.QtWidgets import QApplication

from station.media.camera import OpenCvCamera
from station.ui.session import opening
from station.ui.session.launch import Launch
from tests.ui.driver import Driver


def main(folder, models):
    opening.OpenCvCamera = lambda name: OpenCvCamera(folder / "face.avi")
    driver = Driver(Launch(folder / "gallery", models))
    try:
        page = driver.go("Enroll")
        driver.consent("Visitor")
        driver.session.feed.source.check_liveness = False  # The face is a still picture.
        driver.click("Start")
        driver.until(lambda: len(page.capture.draft.takes) >= 2)
        driver.click("Finish now")
        driver.click("Save")
        driver.click("Done")
        page = driver.go("Identify")
        page.walk_up.check_liveness = True

        still = driver.until(lambda: page.shown.decided)
        page.walk_up.check_liveness = False
        match = driver.until(lambda: page.shown.decided and page.shown.decided.subject)
        return {
            "enrolled": sorted(driver.gallery.sample_counts(1)[1]),
            "still picture": still.decision,
            "unchecked": [match.name, sorted(page.shown.decided.confidence)],
        }
    finally:
        driver.close()


if __name__ == "__main__":
    app = QApplication([])
    print(json.dumps(main(*map(Path, sys.argv[1:]))))
