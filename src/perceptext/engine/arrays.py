"""Make the flat arrays that kernels work on.

This is compiled and calls no Python, so Ctrl-C cannot land in a kernel just because an array grew.
"""

import mmap
from struct import calcsize

import cython

TYPE_CHECKING = False  # Importing `typing` takes longer than filtering a message.
if TYPE_CHECKING:
    from typing import Any

_MAPPED_BYTES = 1 << 17
_HUGE_PAGE = 1 << 21


def zeros(code: str, length: cython.Py_ssize_t) -> Any:
    """Return a memoryview of `length` zeros, of the `struct` type `code`.

    A large one takes memory only as it is written to.
    """
    size = length * calcsize(code)
    memory: Any = bytearray(size) if size < _MAPPED_BYTES else _pages(size)
    return memoryview(memory).cast(code)  # type: ignore[call-overload]


def grown(array: Any, length: cython.Py_ssize_t) -> Any:
    """Return a copy of `array` with at least `length` items. Doubling keeps appends linear."""
    old = memoryview(array)
    new = zeros(old.format, max(length, 2 * len(old)))
    new[: len(old)] = old
    return new


@cython.cfunc
def _pages(size: cython.Py_ssize_t) -> mmap.mmap:
    try:
        pages = mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
    except OSError as error:
        raise MemoryError(f"could not allocate {size:,} bytes") from error
    # Weights are read at random, so with small pages most reads also miss the address cache.
    if size >= 2 * _HUGE_PAGE and hasattr(mmap, "MADV_HUGEPAGE"):
        try:  # noqa: SIM105
            pages.madvise(mmap.MADV_HUGEPAGE)
        except OSError:
            pass
    return pages
