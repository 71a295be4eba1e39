cimport cython
from perceptext.engine.sparse cimport SparseRows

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
    cdef readonly SparseRows sparse

    cpdef int reserve(self, Py_ssize_t rows, Py_ssize_t labels) except -1 nogil
    cdef void _resize(self, Py_ssize_t rows, Py_ssize_t stride) except *
    cpdef void score(self, Example example) noexcept nogil
    cpdef int best(self, int excluded) noexcept nogil
    cpdef void move(self, Example example, int label, double amount) noexcept nogil
    cdef void add(self, Py_ssize_t row, int label, double change) noexcept nogil
    cdef Py_ssize_t width(self, Py_ssize_t row) noexcept nogil
    cdef int label_at(self, Py_ssize_t row, Py_ssize_t at) noexcept nogil
    cdef double mean_at(self, Py_ssize_t row, Py_ssize_t at) noexcept nogil
    cdef void _add_sparse(self, Py_ssize_t cell, double change) noexcept nogil
    cdef void _move_sparse(self, Example example, int label, double amount) noexcept nogil
    cpdef double weight(self, Py_ssize_t row, Py_ssize_t label) noexcept nogil
    cpdef double total(self, Py_ssize_t row, Py_ssize_t label) noexcept nogil
    cpdef double mean(self, Py_ssize_t row, Py_ssize_t label) noexcept nogil
    cpdef void put(self, Py_ssize_t row, Py_ssize_t label, double weight) noexcept nogil
    cdef void move_row(self, Py_ssize_t row, Py_ssize_t to) noexcept nogil
    cdef void _store(self, Py_ssize_t cell, double weight) noexcept nogil
