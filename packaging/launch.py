"""Set up whatever is missing, then run the station, its tests or its linters.

    python packaging/launch.py [ARGS]                station ARGS
    python packaging/launch.py test [PYTEST ARGS]
    python packaging/launch.py lint

It needs only Python, and once set up, no network. Its messages go to standard error.
The packages go into .venv, or into the folder that STATION_VENV names. If this Python does not
serve, another is found or fetched; STATION_PYTHON=3.12 asks for that one.

This file must run on Python 3.6, so it uses nothing newer.
"""

import ctypes
import hashlib
import importlib.util
import os
import platform
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

# sqlcipher3, which encrypts the gallery, is not built for anything newer.
PYTHONS = ["3.11", "3.12", "3.13", "3.14"]
# Nor are ONNX Runtime and Numba there.
PYTHONS_ON_INTEL_MAC = PYTHONS[:3]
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
# The kiosk offers a language only if some font can show it.
FONT_NEEDS = {
    "fc-list": ("fontconfig", "fontconfig", "fontconfig"),
    ":lang=ar": ("fonts-noto-core", "google-noto-sans-arabic-fonts", "noto-fonts"),
    ":lang=hi": ("fonts-noto-core", "google-noto-sans-devanagari-fonts", "noto-fonts"),
    ":lang=zh-cn": ("fonts-noto-cjk", "google-noto-sans-cjk-fonts", "noto-fonts-cjk"),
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
# Tests start a broker and a database server of their own. Debian puts both outside a user's PATH.
TEST_NEEDS = {
    "mosquitto|/usr/sbin/mosquitto": ("mosquitto", "mosquitto", "mosquitto"),
    "initdb|/usr/lib/postgresql/*/bin/initdb": ("postgresql", "postgresql-server", "postgresql"),
    "espeak-ng": ("espeak-ng", "espeak-ng", "espeak-ng"),  # It says digits in groups.
}
PIP_NEEDS = [("python3-pip", "python3-pip", "python-pip")]


def main(arguments):
    job = arguments[0] if arguments else ""
    sync(dev=job in ("test", "lint"))
    if sys.platform == "linux" and job != "lint":
        provide(needs_of(job))
    if job == "lint":
        checks = [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]]
        return int(any([subprocess.call(in_venv(*check), cwd=ROOT) for check in checks]))  # noqa: C419
    if job == "test":
        os.chdir(ROOT)
        return become(in_venv("pytest", "-n", "2", "--dist", "worksteal", *arguments[1:]))
    return become(in_venv("station", *arguments))


def needs_of(job):
    needs = dict(WINDOW_NEEDS)
    if job in ("", "demo", "kiosk", "test") or job.startswith("--"):
        needs.update(FONT_NEEDS)
    if job == "test":
        needs.update(TEST_NEEDS)
        # On a desktop that runs PipeWire, PulseAudio would take its place.
        needs.update({} if shutil.which("pipewire") else SOUND_NEEDS)
    return needs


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


def answer(command, **variables):
    """What a command prints, or nothing if it fails."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    done = subprocess.run(command, env={**os.environ, **variables}, check=False, **pipes)
    return "" if done.returncode else os.fsdecode(done.stdout).strip()


def sync(*, dev):
    """Install the packages that uv.lock names, unless they are there. `dev` adds the tools."""
    recipe = b"".join((ROOT / name).read_bytes() for name in ("uv.lock", "pyproject.toml"))
    # The environment holds the clone's path, so a clone that has moved needs a new one.
    place = hashlib.sha256(os.fsencode(ROOT)).hexdigest()
    version = hashlib.sha256(recipe + os.environ.get("STATION_PYTHON", "").encode()).hexdigest()
    stamp = VENV / "launched"
    done = stamp.read_text().split() if stamp.exists() else []
    has_python = Path(in_venv("python")[0]).exists()
    if has_python and done[:2] == [place, version] and ("dev" in done or not dev):
        return
    say("Setting up the station's Python packages. This happens once.")
    options = [] if dev else ["--no-dev"]
    options += ["--reinstall"] if done and done[0] != place else []
    install_locked(VENV, *options)
    stamp.write_text(f"{place} {version} {'dev' if dev else ''}")


def install_locked(venv, *options):
    """Install what uv.lock names into the environment `venv`, with more `options` for uv."""
    python = find_python()
    command = [find_uv(), "sync", "--inexact", "--all-extras", "--python", python]
    settings = {"UV_PROJECT_ENVIRONMENT": str(venv), "UV_PYTHON_DOWNLOADS": "never"}
    # A rehearsal with no network, which can fail only for lack of a wheel.
    rehearsal = ["--frozen", "--dry-run", "--offline", "--quiet"]
    rehearsal += ["--no-build", "--no-dev", "--no-install-project"]
    if not succeeds(command + rehearsal, **settings):
        sys.exit(
            f"A library that Station needs is not built for this system ({platform.platform()}); "
            "the lines above name it. docs/install.md lists the systems that serve."
        )
    if not succeeds([*command, *options, "--locked"], **settings):
        sys.exit("The packages could not be installed; the lines above say why.")


def find_python():
    """The path of a Python for which every library is built: this one, if it is."""
    is_intel_mac = sys.platform == "darwin" and platform.machine() == "x86_64"
    versions = PYTHONS_ON_INTEL_MAC if is_intel_mac else PYTHONS
    needed = f"Python {versions[0]} to {versions[-1]}" + (" on an Intel Mac" * is_intel_mac)
    asked = os.environ.get("STATION_PYTHON")
    if asked:
        if asked not in versions:
            sys.exit(f"Station needs {needed}, and STATION_PYTHON is {asked}.")
        versions, needed = [asked], f"Python {asked}"
    this = this_python()
    if this in versions:
        return sys.executable
    say(f"Station needs {needed}, and this is {this}. Looking for one.")
    found = installed_python(versions) or fetch_python(versions[-1])
    if not found:
        sys.exit(
            f"Station needs {needed}, and this is {this}. None is installed, and none could be "
            f"fetched. Install Python {versions[-1]} from python.org or your system's packages, "
            "and run this again."
        )
    say(f"Using {found}")
    return found


def this_python():
    """Its version, such as "3.12", followed by whatever else would keep it from serving."""
    version = "{}.{}".format(*sys.version_info)
    if sys.implementation.name != "cpython":
        return f"{version} ({sys.implementation.name}, not CPython)"
    if sysconfig.get_config_var("Py_GIL_DISABLED"):
        return f"{version} (free-threaded)"
    # OpenCV 4 and soxr are not built for Windows on ARM, which runs x86-64 programs as well.
    if sys.platform == "win32" and sysconfig.get_platform() != "win-amd64":
        return f"{version} ({sysconfig.get_platform()}, not x86-64)"
    return version


def python_request(version):
    """uv's name for that version."""
    return f"cpython-{version}" + ("-windows-x86_64" if sys.platform == "win32" else "")


def installed_python(versions):
    """The newest of `versions` that the system has, or that was fetched before."""
    find = [find_uv(), "python", "find", "--system", "--no-project"]
    for version in reversed(versions):
        from_conda = TOOLS / f"python-{version}" / "bin" / "python"
        if from_conda.exists():
            return str(from_conda)
        found = answer([*find, python_request(version + "+gil")])  # Not free-threaded.
        if found:
            return found
    return ""


def fetch_python(version):
    """Fetch a Python, which goes on no PATH: with conda if the user has that, or else with uv."""
    say(f"Fetching Python {version}.")
    conda = next(filter(shutil.which, ("micromamba", "mamba", "conda")), None)
    prefix = TOOLS / f"python-{version}"
    create = [conda, "create", "--quiet", "--yes", "--prefix", str(prefix), "--override-channels"]
    create += ["--channel", "conda-forge", f"python={version}", "python-gil"]
    if not (conda and os.name == "posix" and succeeds(create)):
        request = python_request(version)
        succeeds([find_uv(), "python", "install", "--no-bin", "--no-registry", request])
    return installed_python([version])


def find_uv():
    """The path of a private copy of uv, at the version that wrote the lock file."""
    folder = TOOLS / UV.replace("==", "-")
    uv = folder / "bin" / ("uv" + SUFFIX)
    if not uv.exists():
        # uv reads SSL_CERT_FILE by itself, and pip has to be told.
        trusted = os.environ.get("SSL_CERT_FILE")
        command = [find_python_with_pip(), "-m", "pip", "install", "--quiet", "--upgrade", UV]
        command += ["--target", str(folder), "--only-binary", ":all:", "--no-user"]
        # uv is no Python program, so any Python can fetch it.
        command += ["--ignore-requires-python"]
        command += ["--cert", trusted] if trusted else []
        quiet = {"PIP_ROOT_USER_ACTION": "ignore", "PIP_DISABLE_PIP_VERSION_CHECK": "1"}
        if not succeeds(command, PIP_REQUIRE_VIRTUALENV="0", **quiet):
            sys.exit(
                "pip could not fetch uv, which installs the rest; the lines above say why. "
                f"If this Python's pip is too old for uv, run this with Python {PYTHONS[-1]}."
            )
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
        say("Carrying on, though the window, its languages or the microphone may not work.")


def is_present(need):
    """Whether the system has `need`: a pattern of files, a shared library, a program or a font.

    Any one of several that are joined by `|` will do.
    """
    if "|" in need:
        return any(map(is_present, need.split("|")))
    if need.startswith(":lang="):
        return bool(shutil.which("fc-list") and answer(["fc-list", need, "family"]))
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
        say(f"Running: {' '.join(command)}")
        if manager == "apt-get":
            succeeds([*prefix, "apt-get", "update", "-qq"])
        if succeeds([*prefix, *command]):
            return True
    say(f"To install what is missing, run: {'' if is_root else 'sudo '}{' '.join(command)}")
    return False


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
