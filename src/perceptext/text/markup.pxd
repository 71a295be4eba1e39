cimport cython
from perceptext.text.blocks cimport BLOCK_LIMIT, ends_line
from perceptext.text.chars cimport DIGIT, LETTER, SPACE, UPPER
from perceptext.text.window cimport ALNUM, BLOCK_TAG, Window

@cython.final
cdef class Markup:
    cdef long long[::1] starts, stops, words
    cdef Py_ssize_t count
    cdef Window _text

    cdef Py_ssize_t take(self, Py_ssize_t at, Py_ssize_t word) noexcept nogil
    cdef bint breaks(self, Py_ssize_t item, bint lower_case_follows) noexcept nogil
    cdef bint closes(self, Py_ssize_t item) noexcept nogil

cdef Py_ssize_t entity_end(Window text, Py_ssize_t at) noexcept nogil
