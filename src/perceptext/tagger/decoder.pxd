cimport cython

from perceptext.engine.cache cimport Cache
from perceptext.engine.table cimport Table
from perceptext.tagger.features cimport Features
from perceptext.tagger.words cimport Words
from perceptext.text.tokens cimport Tokens

@cython.final
cdef class Decoder:
    cdef readonly Tokens tokens
    cdef readonly int[::1] labels
    cdef readonly double[::1] confidences
    cdef double[::1] _chances
    cdef Table _table
    cdef Words _words
    cdef Features _features
    cdef Cache _cache
    cdef short[::1] _sums, _scores, _ceilings, _numbers
    cdef int[::1] _entries, _rows, _openers
    cdef long long[::1] _sources
    cdef public double sharpness
    cdef bint _constrained

    cpdef void decode(self, bint confident) except *
    cdef int _decode_window(self, Py_ssize_t first, Py_ssize_t start, Py_ssize_t stop, Py_ssize_t end, bint confident) except -1 nogil
    cdef int _entry(self, Py_ssize_t token) except -1 nogil
    cdef int _sum_singles(self, Py_ssize_t entry) except -1 nogil
    cdef void _score(self, Py_ssize_t at, Py_ssize_t history, int last) noexcept nogil
    cdef int _choose(self, Py_ssize_t entry, int last) noexcept nogil
    cdef double _confidence(self, Py_ssize_t entry, int label) noexcept nogil
