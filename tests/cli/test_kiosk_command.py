from click.testing import CliRunner

from station.app.kiosk_plan import KioskPlan
from station.cli import station as station_command


def test_the_kiosk_command_hands_its_choices_to_the_window(monkeypatch):
    opened = []
    monkeypatch.setattr("station.cli.kiosk.open_window", lambda **given: opened.append(given))
    kiosk = lambda line: CliRunner().invoke(station_command, ["kiosk", *line.split()])  # noqa: E731
    kiosk("--guests --minutes 5 --no-digits --language ar")
    kiosk("")
    assert [given["kiosk"] for given in opened] == [KioskPlan(True, "ar", 5, False), KioskPlan()]
    assert "need --guests" in kiosk("--minutes 30").output
    assert kiosk("--guests --minutes 0").exit_code == 2
