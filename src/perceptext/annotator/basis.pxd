cimport cython
from perceptext.engine.choices cimport both

@cython.final
cdef class Basis:
    cdef readonly unsigned long long[::1] coarse, fine
    cdef Py_ssize_t _count

    cpdef void start(self, Py_ssize_t count) except *
    cpdef void add(self, int[::1] labels, unsigned long long[::1] keys) except *
