"""Set up whatever is missing, then run the station, its tests or its linters.

    python packaging/launch.py [ARGS]                station ARGS
    python packaging/launch.py test [PYTEST ARGS]
    python packaging/launch.py lint

It needs only Python, and once set up, no network. Its messages go to standard error.
The packages go into .venv, or into the folder that STATION_VENV names.
"""

import ctypes
import hashlib
import importlib.util
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

OLDEST_PYTHON = (3, 11)
# sqlcipher3, which encrypts the gallery, is not built for anything newer.
NEWEST_PYTHON = (3, 14)
UV = "uv==0.14.0"
ROOT = Path(__file__).resolve().parents[1]
VENV = Path(os.environ.get("STATION_VENV") or ROOT / ".venv").absolute()
TOOLS = ROOT / ".launch_cache"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
SUFFIX = ".exe" if os.name == "nt" else ""

INSTALLERS = {
    "apt-get": ["install", "-y", "--no-install-recommends", "--no-remove"],
    "dnf": ["install", "-y"],
    "pacman": ["-S", "--needed", "--noconfirm"],
}
# What is needed, and its package under each of INSTALLERS.
WINDOW_NEEDS = {
    "libEGL.so.1": ("libegl1", "libglvnd-egl", "libglvnd"),
    "libGL.so.1": ("libgl1", "libglvnd-glx", "libglvnd"),
    "libX11-xcb.so.1": ("libx11-xcb1", "libX11-xcb", "libx11"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs", "dbus"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig", "fontconfig"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2", "glib2"),
    "libportaudio.so.2": ("libportaudio2", "portaudio", "portaudio"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm", "xcb-util-wm"),
    "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image", "xcb-util-image"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms", "xcb-util-keysyms"),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb", "libxcb"),
    "libxcb-render-util.so.0": ("libxcb-render-util0", *["xcb-util-renderutil"] * 2),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb", "libxcb"),
    "libxcb-sync.so.1": ("libxcb-sync1", "libxcb", "libxcb"),
    "libxcb-util.so.1": ("libxcb-util1", "xcb-util", "xcb-util"),
    "libxcb-xfixes.so.0": ("libxcb-xfixes0", "libxcb", "libxcb"),
    "libxcb-xkb.so.1": ("libxcb-xkb1", "libxcb", "libxcb"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11"),
    "/usr/share/fonts/**/*.[ot]t[fc]": ("fonts-dejavu-core", "dejavu-sans-fonts", "ttf-dejavu"),
}
# Tests play a recording into PortAudio through a private PulseAudio server.
SOUND_NEEDS = {
    "pulseaudio": ("pulseaudio", "pulseaudio", "pulseaudio"),
    "paplay": ("pulseaudio-utils", "pulseaudio-utils", "libpulse"),
    "/usr/share/alsa/alsa.conf.d/50-pulseaudio.conf": (
        "libasound2-plugins",
        "alsa-plugins-pulseaudio",
        "alsa-plugins",
    ),
}
# Tests of events start a broker of their own. Debian puts it outside a user's PATH.
TEST_NEEDS = {"/usr/*bin/mosquitto": ("mosquitto", "mosquitto", "mosquitto")}
PIP_NEEDS = [("python3-pip", "python3-pip", "python-pip")]


def main(arguments):
    if not OLDEST_PYTHON <= sys.version_info[:2] <= NEWEST_PYTHON:
        oldest, newest, this = (
            f"{version[0]}.{version[1]}"
            for version in (OLDEST_PYTHON, NEWEST_PYTHON, sys.version_info)
        )
        sys.exit(
            f"Station needs Python {oldest} to {newest}, and this is {this}. "
            f"Run it with one of those, such as python{newest}."
        )
    job = arguments[0] if arguments else ""
    if sys.platform == "linux" and job != "lint":
        # On a desktop that runs PipeWire, PulseAudio would take its place.
        for_tests = {**TEST_NEEDS, **({} if shutil.which("pipewire") else SOUND_NEEDS)}
        provide({**WINDOW_NEEDS, **(for_tests if job == "test" else {})})
    sync(dev=job in ("test", "lint"))
    if job == "lint":
        checks = [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]]
        return int(any([subprocess.call(in_venv(*check), cwd=ROOT) for check in checks]))  # noqa: C419
    if job == "test":
        os.chdir(ROOT)
        return become(in_venv("pytest", "-n", "2", *arguments[1:]))
    return become(in_venv("station", *arguments))


def in_venv(program, *arguments):
    return [str(PROGRAMS / (program + SUFFIX)), *arguments]


def become(command):
    """Replace this process with `command`, so that signals reach it. Windows can only wait."""
    if os.name == "nt":
        return subprocess.call(command)
    return os.execv(command[0], command)


def say(message):
    print(message, file=sys.stderr, flush=True)


def succeeds(command, **variables):
    """Run a set-up command with extra environment variables, and say whether it worked."""
    environment = {**os.environ, **variables}
    environment.pop("VIRTUAL_ENV", None)
    return subprocess.call(command, cwd=ROOT, env=environment, stdout=sys.stderr) == 0


def sync(*, dev):
    """Install the packages that uv.lock names, unless they are there. `dev` adds the tools."""
    recipe = b"".join((ROOT / name).read_bytes() for name in ("uv.lock", "pyproject.toml"))
    # The environment holds the clone's path, so a clone that has moved needs a new one.
    place = hashlib.sha256(os.fsencode(ROOT)).hexdigest()
    version = hashlib.sha256(recipe).hexdigest()
    stamp = VENV / "launched"
    done = stamp.read_text().split() if stamp.exists() else []
    has_python = Path(in_venv("python")[0]).exists()
    if has_python and done[:2] == [place, version] and ("dev" in done or not dev):
        return
    say("Setting up the station's Python packages. This happens once.")
    command = [find_uv(), "sync", "--locked", "--inexact", "--python", sys.executable]
    command += [] if dev else ["--no-dev"]
    command += ["--reinstall"] if done and done[0] != place else []
    if not succeeds(command, UV_PROJECT_ENVIRONMENT=str(VENV), UV_PYTHON_DOWNLOADS="never"):
        sys.exit(
            "The packages could not be installed; the lines above say why. It needs the network, "
            "and one of the systems that docs/install.md lists."
        )
    stamp.write_text(f"{place} {version} {'dev' if dev else ''}")


def find_uv():
    """The path of a private copy of uv, at the version that wrote the lock file."""
    folder = TOOLS / UV.replace("==", "-")
    uv = folder / "bin" / ("uv" + SUFFIX)
    if not uv.exists():
        # uv reads SSL_CERT_FILE by itself, and pip has to be told.
        trusted = os.environ.get("SSL_CERT_FILE")
        command = [find_python_with_pip(), "-m", "pip", "install", "--quiet", "--upgrade", UV]
        command += ["--target", str(folder), "--only-binary", ":all:", "--no-user"]
        command += ["--cert", trusted] if trusted else []
        quiet = {"PIP_ROOT_USER_ACTION": "ignore", "PIP_DISABLE_PIP_VERSION_CHECK": "1"}
        if not succeeds(command, PIP_REQUIRE_VIRTUALENV="0", **quiet):
            sys.exit("uv could not be installed. Check the network, and run this again.")
    return str(uv)


def find_python_with_pip():
    if importlib.util.find_spec("pip"):
        return sys.executable
    if importlib.util.find_spec("ensurepip"):
        if succeeds([sys.executable, "-m", "venv", str(TOOLS / "pip")]):
            return str(TOOLS / "pip" / PROGRAMS.name / ("python" + SUFFIX))
    elif install(PIP_NEEDS):  # Debian's Python comes with neither.
        return sys.executable
    sys.exit("This Python has no pip. Install it, and run this again.")


def provide(needs):
    """Install the system packages that are missing. A failure is not tried again at each start."""
    missing = [need for need in needs if not is_present(need)]
    if not missing:
        return
    failed = TOOLS / "not-installed"
    is_new = not failed.exists() or not set(missing) <= set(failed.read_text().split())
    say(f"Missing from this system: {', '.join(missing)}")
    if not install([needs[need] for need in missing], attempt=is_new):
        TOOLS.mkdir(exist_ok=True)
        failed.write_text(" ".join(missing))
        say("Carrying on, though the window or the microphone may not work.")


def is_present(need):
    """Whether the system has `need`: a pattern of files, a shared library or a program."""
    if need.startswith("/"):
        return any(Path("/").glob(need[1:]))
    if ".so." not in need:
        return bool(shutil.which(need))
    try:
        ctypes.CDLL(need)
    except OSError:
        return False
    return True


def install(choices, *, attempt=True):
    """Install one package from each tuple of `choices`, or say how to."""
    manager = next((name for name in INSTALLERS if shutil.which(name)), None)
    if manager is None:
        return False
    column = list(INSTALLERS).index(manager)
    command = [manager, *INSTALLERS[manager], *sorted({choice[column] for choice in choices})]
    is_root = os.geteuid() == 0
    if attempt and (is_root or shutil.which("sudo")):
        # With no terminal to ask for a password in, sudo must fail and not wait.
        prefix = [] if is_root else ["sudo"] if sys.stdin.isatty() else ["sudo", "-n"]
        prefix += ["env", "DEBIAN_FRONTEND=noninteractive"]
        say(f"Running: {shlex.join(command)}")
        if manager == "apt-get":
            succeeds([*prefix, "apt-get", "update", "-qq"])
        if succeeds([*prefix, *command]):
            return True
    say(f"To install what is missing, run: {'' if is_root else 'sudo '}{shlex.join(command)}")
    return False


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
