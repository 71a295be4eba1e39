cimport cython
from perceptext.engine.hashing cimport ALL_BITS, FACTOR
from perceptext.text.blocks cimport BLOCK_LIMIT, ends_line
from perceptext.text.chars cimport FOLDED, LETTER, SPACE, TRAITS, UPPER
from perceptext.text.ends cimport emoticon_end, punctuation_end, signed_end, word_end
from perceptext.text.hyphens cimport rest_start
from perceptext.text.markup cimport Markup
from perceptext.text.window cimport ABBREVIATION, AFTER_VERB, ALNUM, ATTACHED, CUT, DOUBTFUL, EMOTICON, SURE_STOP, Window

cdef int GLUED, SPACED, NEW_LINE, MARGIN, REACH

@cython.final
cdef class Words:
    cdef Window text
    cdef Markup markup
    cdef long long[::1] starts, stops, lines, margins
    cdef unsigned long long[::1] keys
    cdef unsigned int[::1] firsts
    cdef int[::1] classes
    cdef unsigned char[::1] gaps
    cdef Py_ssize_t end, line_count

    cdef void scan(self) noexcept nogil

cdef bint is_stop(Words words, Py_ssize_t word) noexcept nogil
cdef int dotted_classes(Words words, Py_ssize_t word) noexcept nogil
