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
    """`Index.find_all` has no branch now, and its slots come in groups of four. Call it."""
    index.find_all(keys, rows, count)
