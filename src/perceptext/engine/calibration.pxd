cimport cython
from libc.math cimport exp, log, sqrt

cdef void softmax(double[::1] scores, Py_ssize_t labels, double sharpness) noexcept nogil

@cython.final
cdef class Curve:
    cdef readonly double sharpness, bend, middle, narrow

    cdef void apply(self, double[::1] scores, Py_ssize_t labels) noexcept nogil
    cdef void _doubt(self, double[::1] chances, Py_ssize_t labels, double lead) noexcept nogil
    cpdef double chance(self, double score) noexcept nogil
