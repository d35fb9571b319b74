import zipfile
from pathlib import Path

from hatchling.build import build_wheel

ROOT = Path(__file__).parents[2]


def test_the_wheel_holds_every_file_of_the_package(tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    with zipfile.ZipFile(tmp_path / build_wheel(str(tmp_path))) as wheel:
        held = {name for name in wheel.namelist() if name.startswith("station/")}
    files = [path.relative_to(ROOT) for path in (ROOT / "station").rglob("*.*") if path.is_file()]
    assert held == {
        path.as_posix() for path in files if path.suffix != ".pyc" and path.name[0] != "."
    }
    assert "station/voice/background.npz" in held
