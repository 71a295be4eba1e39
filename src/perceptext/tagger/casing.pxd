cimport cython
from perceptext.text.chars cimport LETTER, TRAITS, UPPER
from perceptext.text.texts cimport Tokens

@cython.final
cdef class Casing:
    cdef int _style
    cdef Py_ssize_t _first

    cpdef void read(self, Tokens tokens, Py_ssize_t start, Py_ssize_t stop) noexcept nogil
    cpdef int of(self, Py_ssize_t token) noexcept nogil
