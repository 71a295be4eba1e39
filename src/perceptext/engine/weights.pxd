from perceptext.engine.index cimport Index
from perceptext.engine.learner cimport Example, Learner
from perceptext.engine.pruning cimport bar, peaks
from perceptext.engine.sparse cimport SparseRows

cdef class Weights:
    cdef readonly Index index
    cdef readonly Py_ssize_t labels, stride
    cdef readonly double unit

    cpdef int level(self, Py_ssize_t row, Py_ssize_t label) noexcept
    cdef int _get(self, Py_ssize_t cell) noexcept
    cdef void _set(self, Py_ssize_t row, int label, int level) noexcept
    cdef Py_ssize_t width(self, Py_ssize_t row) noexcept
    cdef int label_at(self, Py_ssize_t row, Py_ssize_t at) noexcept

cdef class ByteWeights(Weights):
    cdef signed char[::1] _cells
    cdef int[::1] _places
    cdef readonly ByteWeights recent
    cdef readonly int size

    cpdef int find(self, unsigned long long key) noexcept
    cdef int place(self, int row) noexcept nogil
    cpdef int level(self, Py_ssize_t row, Py_ssize_t label) noexcept
    cdef void put(self, Py_ssize_t row, Py_ssize_t label, double level) noexcept
    cdef void _set(self, Py_ssize_t row, int label, int level) noexcept
    cdef int fetch(self, unsigned long long[::1] keys, int[::1] rows, Py_ssize_t count) noexcept nogil
    cdef int first_total(self, int[::1] rows, Py_ssize_t start, Py_ssize_t stop) noexcept nogil
    cdef void add_rows(self, int[::1] rows, Py_ssize_t start, Py_ssize_t stop, short[::1] sums, Py_ssize_t to) noexcept nogil

cdef class ShortWeights(Weights):
    cdef short[::1] _cells

    cdef int _get(self, Py_ssize_t cell) noexcept
    cdef void _set(self, Py_ssize_t row, int label, int level) noexcept
    cdef void score(self, Example example, double[::1] scores) noexcept nogil
    cdef void add(self, Py_ssize_t row, Py_ssize_t label, double change) noexcept
    cdef void add_row(self, Py_ssize_t row, double[::1] changes, double scale) noexcept
    cdef void put_row(self, Py_ssize_t row, double[::1] weights, double scale) noexcept nogil

cdef class SparseWeights(ShortWeights):
    cdef SparseRows _rows

    cpdef int level(self, Py_ssize_t row, Py_ssize_t label) noexcept
    cdef void _set(self, Py_ssize_t row, int label, int level) noexcept
    cdef Py_ssize_t width(self, Py_ssize_t row) noexcept
    cdef int label_at(self, Py_ssize_t row, Py_ssize_t at) noexcept
    cdef void score(self, Example example, double[::1] scores) noexcept nogil
