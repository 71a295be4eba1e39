cimport cython

from perceptext.text.words cimport Words

@cython.final
cdef class Cues:
    cdef Words words
    cdef int[::1] rows
    cdef int size, template, evenness, brackets, quotes, lowers
    cdef Py_ssize_t first, line

cdef void begin_block(Cues cues) noexcept nogil
cdef void begin_sentence(Cues cues, Py_ssize_t word) noexcept nogil
cdef void count_word(Cues cues, Py_ssize_t word) noexcept nogil
cdef void describe_gap(Cues cues, Py_ssize_t word) noexcept nogil
cdef void describe_line_end(Cues cues, Py_ssize_t word) noexcept nogil
cdef bint is_stop(Words words, Py_ssize_t word) noexcept nogil
