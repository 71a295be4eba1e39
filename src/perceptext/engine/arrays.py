"""Make the flat arrays that kernels work on."""

import mmap
from contextlib import suppress
from struct import calcsize
lazy from typing import Any

_MAPPED_BYTES = 1 << 17
_HUGE_PAGE = 1 << 21


def zeros(code: str, length: int) -> Any:
    """Return a memoryview of `length` zeros, of the `struct` type `code`.

    A large one takes memory only as it is written to.
    """
    size = length * calcsize(code)
    memory: Any = bytearray(size) if size < _MAPPED_BYTES else _pages(size)
    return memoryview(memory).cast(code)  # type: ignore[call-overload]


def grown(array: Any, length: int) -> Any:
    """Return a copy of `array` with at least `length` items. Doubling keeps appends linear."""
    old = memoryview(array)
    new = zeros(old.format, max(length, 2 * len(old)))
    new[: len(old)] = old
    return new


def _pages(size: int) -> mmap.mmap:
    try:
        pages = mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
    except OSError as error:
        raise MemoryError(f"could not allocate {size:,} bytes") from error
    # Weights are read at random, so with small pages most reads also miss the address cache.
    if size >= 2 * _HUGE_PAGE and hasattr(mmap, "MADV_HUGEPAGE"):
        with suppress(OSError):
            pages.madvise(mmap.MADV_HUGEPAGE)
    return pages
