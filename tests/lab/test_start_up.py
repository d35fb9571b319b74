"""Only those who ask for librosa load it, and the command never loads Numba's compiler."""

import subprocess
import sys
from pathlib import Path

from station.demo.people import CAST
from tests.ui.driver import write_takes

A_DAY = """
import sys
from pathlib import Path

from PySide6.QtWidgets import QApplication

import station
from station.cli import main
from station.demo import script
from station.ui.session.launch import Launch, Mode
from tests.ui.driver import Driver


def report(stage):
    print("AFTER", stage, *{"librosa", "llvmlite"} & sys.modules.keys())


gallery, models, *files = map(Path, sys.argv[1:])
with station.open(gallery, models=models) as desk:
    assert desk.engine().method.pretrained
    desk.enroll("Ada", files[:2])
sys.argv[1:] = map(str, ["identify", *files[2:], "--gallery", gallery, "--models", models])
try:
    main()
except SystemExit:
    report("identify")

script.CAST = script.CAST[:1]
application = QApplication([])
driver = Driver(Launch(gallery, models), Mode.DEMO)
page = driver.page
report("start")
driver.until(lambda: page.shown.decided)
report("walk-up")
bench = driver.go("Fusion lab").bench
driver.until(lambda: bench.run)
report("lab")
driver.close()

station.engine.methods.load_method("alam2014", None).probe(script.CAST[0].take(1))
station.lab.voice.pitch(script.CAST[0].take(1).audio)
report("paper and pitch")
"""


def test_identify_the_window_and_a_walk_up_do_not_load_librosa(models, tmp_path):
    files = write_takes(CAST[0], tmp_path, [0, 1])
    command = [sys.executable, "-c", A_DAY, tmp_path / "gallery", models, *files]
    lines = subprocess.check_output(command, text=True, cwd=Path(__file__).parents[2]).splitlines()
    assert lines[0].startswith("match: Ada")
    stages = [f"AFTER {stage}" for stage in ("identify", "start", "walk-up", "lab")]
    assert lines[-5:] == [*stages, "AFTER paper and pitch librosa"]
