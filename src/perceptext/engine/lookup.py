"""Look up many keys in an `Index`, when no one can foresee which of them it holds."""

import cython

if cython.compiled:
    from cython.cimports.perceptext.engine.index import Index
else:
    from perceptext.engine.index import Index


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def find_mixed(
    index: Index, keys: cython.ulonglong[::1], rows: cython.int[::1], count: cython.Py_ssize_t
) -> cython.void:
    """Do as `Index.find_all`, but try each key's first two slots without a branch."""
    last: cython.Py_ssize_t = index._slots.shape[0] - 1
    at: cython.Py_ssize_t
    for at in range(count):
        home: cython.Py_ssize_t = keys[at] >> index._shift
        first: cython.ulonglong = index._slots[home]
        second: cython.ulonglong = index._slots[(home + 1) & last]
        in_first: cython.int = (first ^ keys[at]) >> 24 == 0
        in_second: cython.int = (second ^ keys[at]) >> 24 == 0
        further: cython.int = (first != 0) & (second != 0) & (in_first + in_second == 0)
        row: cython.int = (first & 0xFFFFFF) * in_first + (second & 0xFFFFFF) * in_second
        rows[at] = row - further
    for at in range(count):
        if rows[at] < 0:
            rows[at] = index.find(keys[at])
