cimport cython

@cython.final
cdef class SparseRows:
    cdef long long[::1] starts, _free
    cdef int[::1] sizes, labels
    cdef float[::1] values
    cdef double[::1] lags
    cdef Py_ssize_t _used, _count
    cdef readonly bint starved

    cpdef int reserve(self, Py_ssize_t rows) except -1
    cdef Py_ssize_t find(self, Py_ssize_t row, int label) noexcept nogil
    cdef Py_ssize_t place(self, Py_ssize_t row, int label) noexcept nogil
    cdef bint is_crowded(self) noexcept nogil
    cdef Py_ssize_t _search(self, Py_ssize_t row, int label) noexcept nogil
    cdef bint _enlarge(self, Py_ssize_t row) noexcept nogil
    cdef bint _grow(self, Py_ssize_t cells) noexcept
    cdef void _copy(self, Py_ssize_t cell, Py_ssize_t to) noexcept nogil
    cdef void add_row(self, Py_ssize_t row, double times, double[::1] scores) noexcept nogil
