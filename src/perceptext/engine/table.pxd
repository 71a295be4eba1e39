cimport cython

from perceptext.engine.index cimport Index

@cython.final
cdef class Table:
    cdef readonly Index index
    cdef readonly short[::1] weights
    cdef readonly Py_ssize_t labels, stride
    cdef readonly double unit
