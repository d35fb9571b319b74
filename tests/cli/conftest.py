import json
from dataclasses import dataclass

import cv2
import pytest
import soundfile

from station.cli import main
from station.core.biometrics import RATE
from station.demo.people import CAST, STRANGERS


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    """Runs the real entry point, with a home of its own."""
    monkeypatch.setenv("STATION_HOME", str(tmp_path / "home"))

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["station", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return Ran(stop.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def folders(tmp_path_factory):
    """enroll/ and probe/ with the generated people ash, birch and cedar; probe/ has a stranger."""
    root = tmp_path_factory.mktemp("people")
    people = dict(zip(["ash", "birch", "cedar"], CAST, strict=False))
    for part, takes, who in (
        ("enroll", (1, 2, 3), people),
        ("probe", (7,), people | {"stranger": STRANGERS[0]}),
    ):
        for name, person in who.items():
            (root / part / name).mkdir(parents=True)
            for take in takes:
                stem = root / part / name / f"{take:02}"
                cv2.imwrite(f"{stem}.jpg", person.photo(take))
                soundfile.write(f"{stem}.wav", person.take(take).audio, RATE)
    return root
