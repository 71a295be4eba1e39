cimport cython
from libc.math cimport log
from perceptext.engine.calibration cimport softmax

cpdef bint may_follow(int opener, int label, int last) noexcept nogil

@cython.final
cdef class Lattice:
    cdef Py_ssize_t size, _length, _labels
    cdef int[::1] _openers, _nodes, _backs, _best_slots
    cdef double[::1] _offers, _best, _totals, _edges, _masses, _later

    cdef int start(self, Py_ssize_t length) except -1 nogil
    cdef int label(self, Py_ssize_t slot, Py_ssize_t back) noexcept nogil
    cdef void offer(self, Py_ssize_t slot, double[::1] scores) noexcept nogil
    cdef void advance(self) noexcept nogil
    cdef void settle(self, int label) noexcept nogil
    cdef void trace(self, int[::1] labels, Py_ssize_t first) noexcept nogil
    cdef void weigh(self, double sharpness, int[::1] labels, double[::1] confidences, Py_ssize_t first) noexcept nogil
    cdef void _spread(self, Py_ssize_t token, double sharpness) noexcept nogil
