"""PyInstaller's recipe for the standalone app. packaging/build.py runs it."""

import os
import shutil
import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_dynamic_libs, copy_metadata
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

sys.path.insert(0, SPECPATH)
import notices
import slimming

HERE = Path(SPECPATH)
LOGO = HERE.parent / "station" / "ui" / "theme" / "logo.svg"
IS_MAC = sys.platform == "darwin"

# The converter is what reports to OpenVINO's makers; the rest is never imported by the station.
LEFT_OUT = ["openvino.tools", "openvino_telemetry", "hf_xet", "tkinter", "pyqtgraph.examples"]
LEFT_OUT += ["setuptools", "readline", "PySide6.QtNetwork"]
LEFT_OUT += [f"sklearn.{part}" for part in ("cluster", "datasets", "decomposition", "ensemble")]
LEFT_OUT += [f"sklearn.{part}" for part in ("feature_extraction", "manifold", "neighbors", "tree")]
# station/core/plain_numba.py takes their place.
LEFT_OUT += ["numba", "llvmlite"]
# OpenVINO loads these by name as it runs, so PyInstaller cannot see that they are needed.
OPENVINO_PARTS = ("openvino.", "cpu_plugin", "onnx_frontend", "ir_frontend", "tbb", "hwloc")


def draw_icon():
    """PyInstaller turns a PNG into the format of Windows or macOS."""
    image = QImage(1024, 1024, QImage.Format.Format_ARGB32)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(LOGO)).render(painter)
    path = str(Path(workpath, "station.png"))
    if not image.save(path):
        sys.exit(f"{path} could not be written.")
    return path


def program(name, *, console):
    return EXE(
        modules,
        found.scripts,
        exclude_binaries=True,
        name=name,
        console=console,
        icon=None if sys.platform == "linux" else icon,
        codesign_identity=os.environ.get("STATION_SIGNING_IDENTITY"),
        entitlements_file=str(HERE / "entitlements.plist") if IS_MAC else None,
    )


icon = draw_icon()
openvino = collect_dynamic_libs("openvino", search_patterns=["*.dll", "*.dylib", "*.so", "*.so.*"])
found = Analysis(
    [str(HERE / "app.py")],
    pathex=[str(HERE.parent)],
    binaries=[lib for lib in openvino if any(part in Path(lib[0]).name for part in OPENVINO_PARTS)],
    datas=[
        *collect_data_files("station"),
        *collect_data_files("cv2", includes=["data/haarcascade_*.xml"]),
        *copy_metadata("station"),
    ],
    # SQLAlchemy and the camera's permission load these by name.
    hiddenimports=["sqlalchemy.dialects.postgresql.psycopg", *["AVFoundation"] * IS_MAC],
    excludes=LEFT_OUT,
    hooksconfig={"matplotlib": {"backends": ["Agg", "PDF", "SVG"]}},
)
binaries, datas = slimming.without_unused(found.binaries), slimming.without_unused(found.datas)
if sys.platform == "linux":
    slim = slimming.slim_for_linux(binaries, Path(workpath, "slim"))
else:
    slim = binaries
places = {place for place, _, _ in slim + datas}
# PyInstaller links to libraries from the top folder, also to those that are now gone.
datas = [entry for entry in datas if entry[2] != "SYMLINK" or entry[1] in places or IS_MAC]

texts = Path(workpath, "licences")
sources = [source for place, source, _ in binaries + datas if place in places]
notices.gather(sources + [source for _, source, _ in found.pure + found.scripts if source], texts)
if IS_MAC:
    datas += Tree(texts, prefix="licences")
modules = PYZ(found.pure)

# A Mac's windowed program still serves a terminal. Windows needs one program for each.
programs = [program("station", console=not IS_MAC)]
if sys.platform == "win32":
    programs.append(program("station-window", console=False))
folder = COLLECT(*programs, slim, datas, name="station")

if not IS_MAC:
    shutil.copytree(texts, Path(DISTPATH, "station", "licences"))
if sys.platform == "linux":
    shutil.copy(LOGO, Path(DISTPATH, "station", "station.svg"))
    shutil.copy(HERE / "station.desktop", Path(DISTPATH, "station"))
if IS_MAC:
    BUNDLE(
        folder,
        name="Station.app",
        icon=icon,
        bundle_identifier="app.station.Station",
        version=version("station"),
        info_plist={
            "NSCameraUsageDescription": "Station recognizes faces and irises, on this Mac alone.",
            "NSMicrophoneUsageDescription": "Station recognizes voices, on this Mac alone.",
        },
    )
