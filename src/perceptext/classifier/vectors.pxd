cimport cython

from perceptext.classifier.features cimport Reader
from perceptext.engine.cache cimport Cache
from perceptext.engine.learner cimport Example
from perceptext.engine.random cimport Random

@cython.final
cdef class Vectors:
    cdef readonly Py_ssize_t count
    cdef Reader _reader
    cdef Cache _entries
    cdef Example _parts, _fragments, _words
    cdef long long[::1] _bounds
    cdef int _bias

    cdef int _add_terms(self) except -1 nogil
    cdef int _add_words(self) except -1 nogil
    cdef int _entry(self, Py_ssize_t term) except -1 nogil
    cpdef int fill(self, Example example, Py_ssize_t text, Random random, int dropout) except -1 nogil
