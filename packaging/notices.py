"""Gather the licence texts of all that the standalone app holds."""

import re
import shutil
import subprocess
import sys
import sysconfig
from importlib.metadata import distributions
from pathlib import Path

OURS = Path(__file__).with_name("licences")
"""A notice, and the texts that some wheels name but do not carry."""
COVERED_BY_OURS = ("station-", "PySide6_Essentials-", "shiboken6-", "pyobjc-")
LICENCE = re.compile(r"licen[cs]es/|(^|/)(licen[cs]e|copying|notice|cc-by)[^/]*$", re.IGNORECASE)


def gather(sources, folder):
    """Fill `folder` with a subfolder for each package that one of the files `sources` came from."""
    sources = {Path(source).resolve() for source in sources}
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(OURS, folder)
    texts = {"python": _of_python(), **_of_wheels(sources), **_of_system(sources)}
    for package, files in texts.items():
        if not files and not package.startswith(COVERED_BY_OURS):
            sys.exit(f"No licence text was found for {package}.")
        for name, path in files.items():
            (folder / package).mkdir(exist_ok=True)
            shutil.copyfile(path, folder / package / name)


def _of_python():
    places = (sysconfig.get_path("stdlib"), sys.base_prefix)
    found = [path for place in places for path in Path(place).glob("LICENSE.txt")]
    return {path.name: path for path in found}


def _of_wheels(sources):
    return {
        f"{wheel.name}-{wheel.version}": {
            str(file).rpartition(".dist-info/")[2].replace("/", "_"): file.locate()
            for file in wheel.files
            if LICENCE.search(str(file)) and file.suffix not in (".py", ".pyc")
        }
        for wheel in distributions()
        if sources.intersection(map(wheel.locate_file("").resolve().joinpath, wheel.files))
    }


def _of_system(sources):
    """Linux's own libraries, by asking the package manager which package brought each."""
    libraries = [path for path in sources if re.match(r"(/usr)?/lib.*\.so", str(path))]
    if not libraries:
        return {}
    if shutil.which("dpkg"):
        # dpkg may know a file of /usr/lib under /lib.
        patterns = [f"*/{path.parent.name}/{path.name}" for path in libraries]
        packages = {line.split(":")[0] for line in _ask("dpkg", "--search", *patterns)}
    elif shutil.which("rpm"):
        packages = _ask("rpm", "--query", "--queryformat", "%{NAME}\n", "--file", *libraries)
    else:
        packages = _ask("pacman", "--query", "--owns", "--quiet", *libraries)
    places = ("doc/{}/copyright", "licenses/{}/*")
    found = {
        package: {
            path.name: path
            for place in places
            for path in Path("/usr/share").glob(place.format(package))
            if path.is_file()
        }
        for package in packages
    }
    # Debian's files refer to these for the full text.
    found["common-licenses"] = {
        path.name: path for path in Path("/usr/share/common-licenses").glob("*")
    }
    return {f"system-{package}": files for package, files in found.items() if files}


def _ask(*command):
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout.splitlines()
