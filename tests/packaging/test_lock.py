"""uv.lock against the systems and Pythons that docs/install.md claims."""

import re
import runpy
import tomllib
from pathlib import Path

import pytest
from packaging.markers import Marker
from packaging.specifiers import SpecifierSet
from packaging.utils import parse_wheel_filename

from packaging import tags

ROOT = Path(__file__).parents[2]
LOCK = tomllib.loads((ROOT / "uv.lock").read_text(encoding="utf-8"))
ROW = r"^\| (Linux|macOS|Windows) on (.+?) \| \D*([\d.]+).*? \| 3\.(\d+) to 3\.(\d+) \|"
CLAIMS = [
    (system, processor, oldest, minor)
    for system, processor, oldest, first, last in re.findall(
        ROW, (ROOT / "docs/install.md").read_text(encoding="utf-8"), re.MULTILINE
    )
    for minor in range(int(first), int(last) + 1)
]
MACHINES = {
    ("Linux", "x86-64"): ["x86_64"],
    ("Linux", "ARM"): ["aarch64"],
    ("macOS", "Apple silicon"): ["arm64"],
    ("macOS", "Intel"): ["x86_64"],
    ("Windows", "x86-64"): ["AMD64"],
    # An x86-64 Python there gives either name, by its version.
    ("Windows", "ARM"): ["ARM64", "AMD64"],
}


def platforms(system, machine, oldest):
    if system == "macOS":
        return list(tags.mac_platforms((int(oldest), 0), machine))
    if system == "Linux":
        glibc = range(5, int(oldest.split(".")[1]) + 1)
        return [f"manylinux_2_{minor}_{machine}" for minor in glibc] + [f"manylinux2014_{machine}"]
    return ["win_amd64"]


def installed(system, machine, minor):
    """The lock's packages for this machine, with every extra and the development tools."""
    environment = {
        "sys_platform": {"Linux": "linux", "macOS": "darwin", "Windows": "win32"}[system],
        "os_name": "nt" if system == "Windows" else "posix",
        "platform_machine": machine,
        "python_version": f"3.{minor}",
        "python_full_version": f"3.{minor}.0",
    }
    found, seen, waiting = {}, set(), [{"name": "station", "extra": ["postgres", "dev"]}]
    while waiting:
        need = waiting.pop()
        if repr(need) in seen or not Marker(need.get("marker", "os_name != ''")).evaluate(
            environment
        ):
            continue
        seen.add(repr(need))
        [package] = [
            package
            for package in LOCK["package"]
            if package["name"] == need["name"] and need.get("version") in (None, package["version"])
        ]
        found[package["name"]] = package
        more = package.get("optional-dependencies", {}) | package.get("dev-dependencies", {})
        waiting += package.get("dependencies", [])
        waiting += [need for extra in need.get("extra", []) for need in more[extra]]
    del found["station"]
    return found


def without_a_wheel(system, machine, oldest, minor):
    own = platforms(system, machine, oldest)
    usable = {
        *tags.cpython_tags((3, minor), [f"cp3{minor}"], own),
        *tags.compatible_tags((3, minor), f"cp3{minor}", own),
    }
    return [
        name
        for name, package in installed(system, machine, minor).items()
        # Only tests use this one, and it is pure Python: its source installs anywhere.
        if name != "pyeer"
        and not any(
            usable & parse_wheel_filename(wheel["url"].rpartition("/")[2])[3]
            for wheel in package.get("wheels", [])
        )
    ]


@pytest.mark.parametrize(("system", "processor", "oldest", "minor"), CLAIMS)
def test_every_dependency_has_a_wheel(system, processor, oldest, minor):
    for machine in MACHINES[system, processor]:
        assert without_a_wheel(system, machine, oldest, minor) == []
        assert {"openvino", "onnxruntime"} & set(installed(system, machine, minor))


def test_a_missing_wheel_is_noticed():
    assert "sqlcipher3" in without_a_wheel("Linux", "x86_64", "2.34", 15)
    assert "pyside6-essentials" in without_a_wheel("Linux", "x86_64", "2.17", 11)
    assert "numba" in without_a_wheel("macOS", "x86_64", "14", 14)


def test_the_docs_the_launcher_the_package_and_ci_agree_on_the_pythons():
    launch = runpy.run_path(str(ROOT / "packaging/launch.py"))
    pythons = launch["PYTHONS"]
    for system, processor in MACHINES:
        claimed = [f"3.{claim[3]}" for claim in CLAIMS if claim[:2] == (system, processor)]
        assert claimed == (launch["PYTHONS_ON_INTEL_MAC"] if processor == "Intel" else pythons)
    every = [f"3.{minor}" for minor in range(30)]
    assert list(SpecifierSet(LOCK["requires-python"]).filter(every)) == pythons
    tested = re.findall(r"(?:OLDEST|NEWEST)=(\S+)", (ROOT / ".ci/run").read_text())
    assert tested == [pythons[0], pythons[-1]]


def test_the_lock_names_only_public_pypi():
    hosts = re.findall(r'(?:url|registry) = "([^"]*?//[^/]*|[^"]*)', (ROOT / "uv.lock").read_text())
    assert set(hosts) == {"https://pypi.org", "https://files.pythonhosted.org"}
