from perceptext.text.chars cimport DIGIT, FOLDED, LETTER, UPPER
from perceptext.text.window cimport ABBREVIATION, ALNUM, CITED, CLIPPED, CONTINUATION, EMOTICON, FUNCTION_WORD, LEADER, MEASURE, RANK, SUBJECT, TITLE
from perceptext.text.words cimport GLUED, MARGIN, REACH, Words, is_stop

cdef int UNSURE, STARTS, GOES_ON

cdef unsigned int sign(Words words, Py_ssize_t word) noexcept nogil
cdef bint is_opener(Words words, Py_ssize_t word) noexcept nogil
cdef bint is_lower(Words words, Py_ssize_t word) noexcept nogil
cdef Py_ssize_t open_bracket(Words words, Py_ssize_t word) noexcept nogil
cdef bint in_aside(Words words, Py_ssize_t first, Py_ssize_t word) noexcept nogil
cdef bint goes_on(Words words, Py_ssize_t first, Py_ssize_t word) noexcept nogil
cdef int after_punctuation(Words words, Py_ssize_t first, Py_ssize_t word) noexcept nogil
cdef Py_ssize_t glued_start(Words words, Py_ssize_t first, Py_ssize_t word) noexcept nogil
