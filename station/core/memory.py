"""Hand memory back to the system, which Linux would otherwise count as ours for good."""

import ctypes
import mmap
import platform
import sys


def release_freed() -> None:
    """Return what has been freed. glibc keeps most of it, as after compiling a network."""
    if sys.platform == "linux" and platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def release_pages(mapped: mmap.mmap) -> None:
    """Drop a mapped file's pages. Any that are needed again are read again."""
    if sys.platform != "win32":
        mapped.madvise(mmap.MADV_DONTNEED)
