"""When memory goes back to the system. The defaults on Linux suit neither a window nor a batch."""

import ctypes
import mmap
import os
import platform
import sys

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8


def keep_freed() -> None:
    """Reuse freed arrays from now on. glibc would return each, and fault the next one in."""
    if _has_glibc():
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, 8 * 2**20)
        ctypes.CDLL(None).mallopt(_M_TRIM_THRESHOLD, 32 * 2**20)


def share_one_heap() -> None:
    """Have new threads share one heap. glibc would give each its own, with its own slack."""
    if _has_glibc():
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def keep_no_orphan_kernels() -> None:
    """Have OpenVINO's kernels go with their network. Call it before any network is loaded."""
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "0")


def release_freed() -> None:
    """Return what has been freed. glibc keeps most of it, as after compiling a network."""
    if _has_glibc():
        ctypes.CDLL(None).malloc_trim(0)


def release_pages(mapped: mmap.mmap) -> None:
    """Drop a mapped file's pages. Any that are needed again are read again."""
    if sys.platform != "win32":
        mapped.madvise(mmap.MADV_DONTNEED)


def _has_glibc() -> bool:
    return sys.platform == "linux" and platform.libc_ver()[0] == "glibc"
