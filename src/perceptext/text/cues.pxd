cimport cython
from perceptext.engine.hashing cimport ALL_BITS, FACTOR
from perceptext.text.chars cimport DIGIT, FOLDED, LETTER, SYMBOL, TRAITS, UPPER
from perceptext.text.window cimport ABBREVIATION, ALNUM, EMOTICON, FUNCTION_WORD
from perceptext.text.words cimport GLUED, MARGIN, NEW_LINE, Words, is_stop

@cython.final
cdef class Cues:
    cdef Words words
    cdef int[::1] rows
    cdef int size, template, evenness, brackets, quotes, lowers
    cdef Py_ssize_t first, line

cdef void begin_block(Cues cues) noexcept nogil
cdef void begin_sentence(Cues cues, Py_ssize_t word) noexcept nogil
cdef void count_in_sentence(Cues cues, Py_ssize_t word) noexcept nogil
cdef void count_word(Cues cues, Py_ssize_t word) noexcept nogil
cdef void describe_gap(Cues cues, Py_ssize_t word) noexcept nogil
cdef void describe_line_end(Cues cues, Py_ssize_t word) noexcept nogil
cdef Py_ssize_t last_word(Words words, Py_ssize_t word) noexcept nogil

cdef int room_left(Words words, Py_ssize_t line, Py_ssize_t widest) noexcept nogil
cdef int nearby_fullness(Words words, Py_ssize_t line, Py_ssize_t widest) noexcept nogil
cdef int evenness(Words words) noexcept nogil
cdef int widest_line(Words words, Py_ssize_t start, Py_ssize_t stop) noexcept nogil
