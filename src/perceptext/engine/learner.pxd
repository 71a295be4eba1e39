cimport cython

@cython.final
cdef class Example:
    cdef readonly int[::1] rows
    cdef readonly double[::1] values
    cdef readonly Py_ssize_t size

    cdef int reserve(self, Py_ssize_t size) except -1 nogil
    cpdef void clear(self) noexcept nogil
    cpdef int add(self, int row, double value) except -1 nogil

@cython.final
cdef class Learner:
    cdef float[::1] _singles
    cdef double[::1] _doubles, _lags
    cdef readonly double[::1] scores
    cdef readonly Py_ssize_t rows, labels, stride
    cdef public long long steps
    cdef readonly bint precise, averaged

    cpdef int reserve(self, Py_ssize_t rows, Py_ssize_t labels) except -1 nogil
    cdef void _resize(self, Py_ssize_t rows, Py_ssize_t stride) except *
    cpdef void score(self, Example example) noexcept nogil
    cpdef int best(self, int excluded) noexcept nogil
    cpdef void move(self, Example example, int label, double amount) noexcept nogil
    cpdef double weight(self, Py_ssize_t row, Py_ssize_t label) noexcept nogil
    cpdef double total(self, Py_ssize_t row, Py_ssize_t label) noexcept nogil
    cpdef double mean(self, Py_ssize_t row, Py_ssize_t label) noexcept nogil
    cpdef void put(self, Py_ssize_t row, Py_ssize_t label, double weight) noexcept nogil
    cdef void move_row(self, Py_ssize_t row, Py_ssize_t to) noexcept nogil
    cdef void _store(self, Py_ssize_t cell, double weight) noexcept nogil
