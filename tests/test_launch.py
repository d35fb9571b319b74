"""The launcher, with the programs that it runs replaced by a record of them."""

import importlib.util
import os
import re
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="imitates a Linux machine")
SOURCE = Path(__file__).parents[1] / "packaging" / "launch.py"


@pytest.fixture
def machine(tmp_path, monkeypatch):
    monkeypatch.delenv("STATION_VENV", raising=False)
    (tmp_path / "packaging").mkdir()
    (tmp_path / "packaging/launch.py").write_bytes(SOURCE.read_bytes())
    for name in ("uv.lock", "pyproject.toml"):
        (tmp_path / name).write_text("1")
    spec = importlib.util.spec_from_file_location("launch", tmp_path / "packaging/launch.py")
    launch = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(launch)
    machine = SimpleNamespace(launch=launch, missing=set(), programs={"apt-get"}, failing="never")

    def call(command, **options):
        machine.ran.append(" ".join(command))
        if machine.failing in machine.ran[-1]:
            return 1
        if "sync" in command:
            launch.PROGRAMS.mkdir(parents=True, exist_ok=True)
            (launch.PROGRAMS / "python").touch()
        return 0

    def run(*arguments):
        machine.ran = []
        machine.status = launch.main(list(arguments))
        return "\n".join(machine.ran).replace(f"{launch.PROGRAMS}/", "")

    machine.run = run
    launch.subprocess = SimpleNamespace(call=call)
    launch.shutil = SimpleNamespace(which=lambda name: name in machine.programs)
    launch.become = call
    launch.is_present = lambda need: need not in machine.missing
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    monkeypatch.chdir(tmp_path)
    return machine


def test_set_up_is_repeated_only_for_tests_or_a_new_lock(machine, tmp_path):
    assert "sync --locked" in machine.run()
    assert machine.run("people", "--json") == "station people --json"
    assert "sync --locked" in machine.run("test")
    assert machine.run("test", "-k", "x") == "pytest -n 2 -k x"
    assert machine.run() == "station"
    (tmp_path / "uv.lock").write_text("2")
    assert "sync --locked" in machine.run()


def test_a_failed_set_up_says_so_and_is_tried_again(machine):
    machine.failing = "sync --locked"
    with pytest.raises(SystemExit, match="could not be installed"):
        machine.run()
    machine.failing = "never"
    assert "sync --locked" in machine.run()


@pytest.mark.parametrize("minor", [10, 15])
def test_an_unsupported_python_is_named_before_anything_is_installed(machine, minor):
    machine.launch.sys = SimpleNamespace(version_info=(3, minor, 0), exit=sys.exit)
    with pytest.raises(SystemExit, match=rf"needs Python 3\.11 to 3\.14, and this is 3\.{minor}\."):
        machine.run()
    assert machine.ran == []


def test_the_launcher_the_package_and_ci_agree_on_the_pythons(machine):
    oldest, newest = machine.launch.OLDEST_PYTHON[1], machine.launch.NEWEST_PYTHON[1]
    root = SOURCE.parents[1]
    assert f'">=3.{oldest},<3.{newest + 1}"' in (root / "pyproject.toml").read_text()
    tested = re.findall(r"(?:OLDEST|NEWEST)=3\.(\d+)", (root / ".ci/run").read_text())
    assert tested == [str(oldest), str(newest)]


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
    assert ran.index("python3-pip") < ran.index("-m pip install") < ran.index("sync --locked")
