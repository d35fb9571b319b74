"""What the standalone app leaves out of the files that PyInstaller found.

Each function takes and returns PyInstaller's entries: (place in the app, source file, kind).
"""

import platform
import re
import struct
import subprocess
from itertools import accumulate, pairwise
from pathlib import Path

UNUSED = [
    # These look for plugins, drivers and settings where the system that built them keeps its own.
    r"^lib(asound|stdc\+\+|gcc_s|fontconfig|gbm)\.so",
    # The record of where the package was installed from would give away the builder's folders.
    r"direct_url\.json$",
    # The window draws with neither OpenGL nor QML, reads no PDF, and opens no connection.
    r"plugins/(egldeviceintegrations|generic|networkinformation|tls|xcbglintegrations)/",
    r"plugins/.*(qeglfs|qlinuxfb|qminimal|qvkkhr|qvnc|qgtk3|qpdf|qtvirtualkeyboard)",
    r"plugins/wayland-graphics-integration",
    r"opengl32sw\.dll$",
    r"^PySide6/(Qt/)?translations/",
    r"opencv_videoio_ffmpeg",
    r"^(sklearn/datasets|matplotlib/mpl-data/(sample_data|images|fonts/afm))/",
    r"^matplotlib/mpl-data/fonts/ttf/DejaVuSerif",
    r"^cv2/data/haarcascade_(?!frontalface_alt2|(left|right)eye_2splits)",
    r"\.(pyx|pxd|pxi|tp|c|h|cpp|hpp|lib|a|build)$",
]
NEVER_CALLED = [
    # FFmpeg's video encoders, of which x264 and x265 are GPL, and its recording of the screen.
    r"^(av|pillow_heif)\.libs/lib(x26[45]|SvtAv1Enc|vmaf|vpx|xcb|Xau|drm)",
    # FFmpeg's network code, and a sound server for studios that PortAudio can do without.
    r"^av\.libs/libgnutls|^libjack",
    # OpenCV's own FFmpeg and AVIF. Files are read by PyAV and Pillow.
    r"^opencv_python_headless\.libs/lib(avcodec|avformat|avutil|swscale|avif|aom)",
]
SPARE_BLAS = "opencv_python_headless.libs/libopenblas"
SCIPYS_BLAS = "scipy.libs/libscipy_openblas"
"""The same library, with `scipy_` before each name."""
ICU_KEPT = (
    r"\.(icu|nrm)$|/coll/|/(root|res_index|pool|en|en_US|zoneinfo64|\w+(Types?|Data|Zones))\.res$"
)
"""Qt has its own tables of languages, and asks ICU only to sort and for time zones."""
RETURN_ZERO, JUMP = {
    "x86_64": ("xor %eax, %eax; ret", "jmp {}@PLT"),
    "aarch64": ("mov x0, 0; ret", "b {}"),
}.get(platform.machine(), ("", ""))


def without_unused(entries):
    """Leave out what the station never opens, on any system."""
    return [entry for entry in entries if not _matches(UNUSED, entry[0])]


def slim_for_linux(binaries, work):
    """Make the libraries smaller, with the binutils that PyInstaller itself needs.

    Args:
        binaries: The entries of all libraries and extension modules.
        work: A folder for the changed copies.
    """
    [blas] = [entry for entry in binaries if entry[0].startswith(SCIPYS_BLAS)]
    slimmed = []
    for place, source, kind in binaries:
        copy = Path(work, place)
        copy.parent.mkdir(parents=True, exist_ok=True)
        if _matches(NEVER_CALLED, place):
            _write_library(copy, dict.fromkeys(_symbols(source), RETURN_ZERO))
        elif place.startswith(SPARE_BLAS):
            theirs = set(_symbols(blas[1]))
            shared = [name for name in _symbols(source) if f"scipy_{name}" in theirs]
            code = {name: JUMP.format(f"scipy_{name}") for name in shared}
            _write_library(copy, code, blas[1], "-rpath", "$ORIGIN/../scipy.libs")
        elif "libicudata" in place:
            [name] = [name for name in _symbols(source) if name.endswith("_dat")]
            data = copy.with_suffix(".dat")
            data.write_bytes(_fewer_tables(Path(source).read_bytes()))
            _write_library(copy, {name: f'.incbin "{data}"'})
        elif ".libs/" not in place:  # Those were patched in a way that `strip` can break.
            _run("strip", "--strip-unneeded", "-o", copy, source)
        else:
            copy = source
        slimmed.append((place, str(copy), kind))
    return _without_orphans(slimmed)


def _fewer_tables(library):
    """ICU's package of data, taken from its library, with only the tables that match `ICU_KEPT`.

    It has a header, a count, the offsets of each table's name and content, the names, and the
    contents. Offsets start at the count.
    """
    start = library.index(b"CmnD") - 12
    [size] = struct.unpack_from("H", library, start)
    header, body = library[start : start + size], library[start + size :]
    [count] = struct.unpack_from("I", body)
    offsets = [*struct.iter_unpack("II", body[4 : 4 + 8 * count]), (0, len(body))]
    tables = {
        body[name : body.index(0, name) + 1]: body[content:end]
        for (name, content), (_, end) in pairwise(offsets)
    }
    kept = {name: tables[name] for name in tables if re.search(ICU_KEPT, name[:-1].decode())}
    names = list(accumulate(map(len, kept), initial=4 + 8 * len(kept)))
    padding = bytes(-names[-1] % 16)
    contents = accumulate(map(len, kept.values()), initial=names[-1] + len(padding))
    index = [struct.pack("II", *pair) for pair in zip(names[:-1], contents, strict=False)]
    return b"".join([header, struct.pack("I", len(kept)), *index, *kept, padding, *kept.values()])


def _symbols(library):
    """The C names that a library defines, each with `@@` and its version if it has one.

    Its C++ names include copies of standard templates, which other libraries would call too.
    """
    lines = _run("nm", "--dynamic", "--defined-only", "--with-symbol-versions", library)
    rows = map(str.split, lines.splitlines())
    return [name for _, kind, name in rows if kind != "A" and not re.search(r"^_Z|\w@\w", name)]


def _write_library(target, code, *linking):
    """Write a tiny library in place of a large one: the loader insists on finding every name.

    Args:
        target: The file.
        code: The assembly code of each symbol.
        linking: More arguments for the linker.
    """
    lines, versions = [], {}
    for symbol, body in code.items():
        name, _, version = symbol.partition("@@")
        lines.append(f".balign 16; .globl {name}; .type {name}, %function; {name}: {body}\n")
        versions.setdefault(version, []).append(name)
    source, compiled, script = (target.with_suffix(suffix) for suffix in (".s", ".o", ".map"))
    source.write_text("".join(lines))
    script.write_text(
        "".join(f"{key} {{ {'; '.join(names)}; }};\n" for key, names in versions.items() if key)
    )
    _run("as", "--noexecstack", "-o", compiled, source)
    options = ["--version-script", script] if any(versions) else []
    _run("ld", "-shared", "-soname", target.name, *options, "-o", target, compiled, *linking)


def _without_orphans(binaries):
    """Leave out each library that came along only for the sake of a file that is now gone."""
    while True:
        needed = {
            name
            for _, source, _ in binaries
            for name in re.findall(r"NEEDED\s+(\S+)", _run("objdump", "-p", source))
        }
        kept = [
            entry for entry in binaries if Path(entry[0]).name in needed or _is_opened(entry[0])
        ]
        if len(kept) == len(binaries):
            return kept
        binaries = kept


def _is_opened(place):
    """Whether Python or a library opens it by name, as it does a module or a plugin."""
    is_linked = re.search(r"^(\w+\.libs/|PySide6/Qt/lib/)?lib[^/]*$", place)
    return not is_linked or place.startswith(("libpython", "libportaudio"))


def _matches(patterns, place):
    return any(re.search(pattern, Path(place).as_posix()) for pattern in patterns)


def _run(*command):
    return subprocess.check_output(command, text=True)
