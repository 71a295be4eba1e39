"""Find and count one character in a text, several times as fast as the methods of `str`.

The caller ensures 0 <= start <= stop <= len(text).
"""

import cython

if cython.compiled:
    from cython.cimports.cpython.unicode import (
        PyUnicode_DATA,
        PyUnicode_FindChar,
        PyUnicode_KIND,
        PyUnicode_READ,
    )


def find(
    text: str, wanted: cython.Py_UCS4, start: cython.Py_ssize_t, stop: cython.Py_ssize_t
) -> cython.Py_ssize_t:
    """Return the first place of `wanted`, or `stop` if it has none."""
    at: cython.Py_ssize_t
    if cython.compiled:
        at = PyUnicode_FindChar(text, wanted, start, stop, 1)
    else:
        at = text.find(wanted, start, stop)
    return stop if at < 0 else at


def count(
    text: str, wanted: cython.Py_UCS4, start: cython.Py_ssize_t, stop: cython.Py_ssize_t
) -> cython.Py_ssize_t:
    if cython.compiled:
        kind: cython.int = PyUnicode_KIND(text)
        data: cython.p_void = PyUnicode_DATA(text)
        total: cython.uint = 0  # Narrow, so that the loop vectorises well. Texts are shorter.
        at: cython.Py_ssize_t
        for at in range(start, stop):
            total += PyUnicode_READ(kind, data, at) == wanted
        return total
    else:
        return text.count(wanted, start, stop)
