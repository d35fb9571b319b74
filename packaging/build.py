"""Build the standalone app for this system into dist/: python packaging/build.py

It is built in an environment of its own, from uv.lock, so no development tool ends up inside.
"""

import sys

import launch

BUILDERS = ["pyinstaller==6.22.3", "pyinstaller-hooks-contrib==2026.11"]
WORK = launch.ROOT / "build" / "app"
PYTHON = WORK / "venv" / launch.PROGRAMS.name / ("python" + launch.SUFFIX)


def main():
    if sys.platform == "linux":
        # The app takes copies of these libraries along.
        launch.provide(launch.WINDOW_NEEDS)
    launch.install_locked(WORK / "venv", "--no-dev")
    spec = launch.ROOT / "packaging" / "station.spec"
    for command in (
        [launch.find_uv(), "pip", "install", "--python", PYTHON, *BUILDERS],
        [PYTHON, "-m", "PyInstaller", "--noconfirm", "--workpath", WORK, spec],
    ):
        if not launch.succeeds(list(map(str, command))):
            sys.exit("The app could not be built.")
    launch.say(f"The app is in {launch.ROOT / 'dist'}.")


if __name__ == "__main__":
    main()
