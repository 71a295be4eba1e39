cimport cython

from perceptext.classifier.features cimport Reader
from perceptext.engine.cache cimport Cache
from perceptext.engine.learner cimport Example

@cython.final
cdef class Vectors:
    cdef readonly Py_ssize_t count
    cdef Reader _reader
    cdef Cache _entries
    cdef int[::1] _rows
    cdef float[::1] _values
    cdef unsigned int[::1] _fragments
    cdef Example _words
    cdef long long[::1] _bounds
    cdef Py_ssize_t _size
    cdef int _bias

    cdef int _reserve(self, Py_ssize_t size) except -1 nogil
    cdef void _add_terms(self) noexcept nogil
    cdef int _add_words(self) except -1 nogil
    cdef int _entry(self, Py_ssize_t term) except -1 nogil
    cpdef int fill(self, Example example, Py_ssize_t text) except -1 nogil
