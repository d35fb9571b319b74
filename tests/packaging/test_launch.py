"""The launcher, with the programs that it runs replaced by a record of them."""

import ast
import importlib.util
import os
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="imitates a Linux machine")
SOURCE = Path(__file__).parents[2] / "packaging" / "launch.py"


@pytest.fixture
def machine(tmp_path, monkeypatch):
    monkeypatch.delenv("STATION_VENV", raising=False)
    monkeypatch.delenv("STATION_PYTHON", raising=False)
    (tmp_path / "packaging").mkdir()
    (tmp_path / "packaging/launch.py").write_bytes(SOURCE.read_bytes())
    for name in ("uv.lock", "pyproject.toml"):
        (tmp_path / name).write_text("1")
    spec = importlib.util.spec_from_file_location("launch", tmp_path / "packaging/launch.py")
    launch = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(launch)
    machine = SimpleNamespace(launch=launch, missing=set(), programs={"apt-get"}, failing="never")
    machine.pythons = set()

    def call(command, **options):
        machine.ran.append(" ".join(command))
        if machine.failing in machine.ran[-1]:
            return 1
        if command[1:3] == ["python", "install"]:
            machine.pythons.add(command[-1].removeprefix("cpython-")[:4])
        if "create" in command:
            (Path(command[5]) / "bin").mkdir(parents=True)
            (Path(command[5]) / "bin/python").touch()
        if "--locked" in command:
            launch.PROGRAMS.mkdir(parents=True, exist_ok=True)
            (launch.PROGRAMS / "python").touch()
        return 0

    def find(command):
        version = command[-1].removeprefix("cpython-")[:4]
        return f"/opt/python{version}" if version in machine.pythons else ""

    def be(version, system="linux", processor="x86_64", build="", free_threaded=False):
        pretended = {"version_info": version, "platform": system, "executable": "/this/python"}
        launch.sys = SimpleNamespace(**vars(sys) | pretended)
        launch.platform = SimpleNamespace(machine=lambda: processor, platform=lambda: system)
        launch.sysconfig = SimpleNamespace(
            get_platform=lambda: build, get_config_var=lambda name: free_threaded
        )

    def run(*arguments):
        machine.ran = []
        machine.status = launch.main(list(arguments))
        return "\n".join(machine.ran).replace(f"{launch.PROGRAMS}/", "")

    machine.run, machine.be, launch.answer = run, be, find
    launch.subprocess = SimpleNamespace(call=call)
    launch.shutil = SimpleNamespace(which=lambda name: name in machine.programs)
    launch.become = call
    launch.is_present = lambda need: need not in machine.missing
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    monkeypatch.chdir(tmp_path)
    return machine


def test_set_up_is_repeated_only_for_tests_or_a_new_lock(machine, tmp_path):
    assert "--locked" in machine.run()
    assert machine.run("people", "--json") == "station people --json"
    assert "--locked" in machine.run("test")
    assert machine.run("test", "-k", "x") == "pytest -n 2 --dist worksteal -k x"
    assert machine.run() == "station"
    (tmp_path / "uv.lock").write_text("2")
    assert "--locked" in machine.run()


def test_a_failed_set_up_says_so_and_is_tried_again(machine):
    machine.failing = "--locked"
    with pytest.raises(SystemExit, match="could not be installed"):
        machine.run()
    machine.failing = "never"
    assert "--locked" in machine.run()


def test_it_parses_on_an_old_python():
    ast.parse(SOURCE.read_text(), feature_version=(3, 6))


@pytest.mark.parametrize(
    ("this", "used"),
    [
        ({"version": (3, 11)}, "/this/python"),
        ({"version": (3, 9)}, "/opt/python3.14"),
        ({"version": (3, 15)}, "/opt/python3.14"),
        ({"version": (3, 13), "free_threaded": True}, "/opt/python3.14"),
        ({"version": (3, 14), "system": "darwin", "processor": "arm64"}, "/this/python"),
        ({"version": (3, 14), "system": "darwin"}, "/opt/python3.12"),
        ({"version": (3, 13), "system": "win32", "build": "win-amd64"}, "/this/python"),
        ({"version": (3, 13), "system": "win32", "build": "win-arm64"}, "/opt/python3.14"),
    ],
)
def test_a_python_that_does_not_serve_gives_way_to_an_installed_one(machine, this, used):
    machine.be(**this)
    machine.pythons = {"3.12", "3.14"}
    ran = machine.run()
    assert f"--python {used} --no-dev --locked" in ran
    assert "python install" not in ran


@pytest.mark.parametrize(
    ("this", "programs", "fetched"),
    [
        ({}, set(), "--no-registry cpython-3.14\n"),
        ({}, {"conda"}, "--channel conda-forge python=3.14"),
        ({"system": "darwin"}, set(), "--no-registry cpython-3.13\n"),
        ({"system": "win32", "build": "win-arm64"}, set(), "cpython-3.14-windows-x86_64\n"),
    ],
)
def test_with_none_installed_one_is_fetched_once(machine, this, programs, fetched):
    machine.be((3, 15), **this)
    machine.programs = programs
    assert fetched in machine.run()
    again = machine.run("test")
    assert "--locked" in again
    assert fetched not in again


def test_with_none_to_be_had_the_python_is_named(machine):
    machine.be((3, 15))
    machine.failing = "python install"
    with pytest.raises(SystemExit, match=r"needs Python 3\.11 to 3\.14, and this is 3\.15\."):
        machine.run()


def test_another_python_can_be_asked_for(machine, monkeypatch):
    machine.be((3, 11))
    machine.pythons = {"3.12", "3.14"}
    machine.run()
    monkeypatch.setenv("STATION_PYTHON", "3.12")
    assert "--python /opt/python3.12" in machine.run()


def test_a_missing_wheel_is_named_before_any_download_or_password(machine):
    machine.failing, machine.missing = "--dry-run", {"libportaudio.so.2"}
    with pytest.raises(SystemExit, match="not built for this system") as stop:
        machine.run()
    assert "network" not in str(stop.value)
    assert "--offline" in machine.ran[-1]


def test_fonts_come_with_the_window_and_postgresql_with_the_tests(machine):
    machine.programs.add("sudo")
    machine.missing = {*machine.launch.FONT_NEEDS, *machine.launch.TEST_NEEDS}
    assert "apt-get" not in machine.run("people")
    for job in ("demo", "kiosk", "--audience"):
        assert "--no-remove fontconfig fonts-noto-cjk fonts-noto-core\n" in machine.run(job)
    assert "postgresql" in machine.run("test")


def test_every_linter_runs_and_one_failure_fails(machine):
    machine.run("lint")
    assert machine.status == 0
    machine.failing = "ruff check"
    assert machine.run("lint") == "ruff check\nruff format --check\nmypy\nlint-imports"
    assert machine.status == 1


@pytest.mark.parametrize(
    ("manager", "packages"),
    [
        ("apt-get", "libportaudio2 libxcb-cursor0"),
        ("dnf", "portaudio xcb-util-cursor"),
        ("pacman", "portaudio xcb-util-cursor"),
    ],
)
def test_only_missing_libraries_are_installed(machine, manager, packages):
    machine.programs = {manager, "sudo"}
    machine.missing = {"libportaudio.so.2", "libxcb-cursor.so.0", "pulseaudio"}
    machine.run()
    (command,) = [line for line in machine.ran if line.endswith(packages)]
    assert command.startswith("sudo")
    assert manager in command
    assert "pulseaudio" in machine.run("test")


def test_without_the_right_to_install_it_asks_once_then_only_advises(machine, capsys):
    machine.programs.add("sudo")
    machine.missing, machine.failing = {"libportaudio.so.2"}, "apt-get"
    assert machine.run().endswith("station")
    assert machine.run() == "station"
    output = capsys.readouterr()
    assert output.out == ""
    assert output.err.count("run: sudo apt-get install") == 2


def test_a_python_with_neither_pip_nor_ensurepip(machine):
    machine.programs.add("sudo")
    machine.launch.importlib = SimpleNamespace(util=SimpleNamespace(find_spec=lambda name: None))
    ran = machine.run()
    assert ran.index("python3-pip") < ran.index("-m pip install") < ran.index("--locked")
