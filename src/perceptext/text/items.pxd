cimport cython
from perceptext.text.chars cimport DIGIT, FOLDED, LETTER, UPPER
from perceptext.text.verdicts cimport is_lower, open_bracket, sign
from perceptext.text.window cimport ABBREVIATION, ALNUM, CONTINUATION, LEADER, MEASURE
from perceptext.text.words cimport GLUED, NEW_LINE, REACH, SPACED, Words

@cython.final
cdef class Items:
    cdef Py_ssize_t _next

    cdef void begin_block(self) noexcept nogil
    cdef Py_ssize_t start(self, Words words, Py_ssize_t first, Py_ssize_t word) noexcept nogil

cdef bint ends_headline(Words words, Py_ssize_t line) noexcept nogil
