from perceptext.text.chars cimport FOLDED, LETTER, SPACE, TRAITS, UPPER
from perceptext.text.texts cimport Texts

cdef Py_ssize_t BLOCK_LIMIT

cpdef Py_ssize_t block_end(Texts texts, Py_ssize_t start, Py_ssize_t stop, bint lines) noexcept nogil
cdef bint ends_line(Texts texts, Py_ssize_t at, Py_ssize_t stop) noexcept nogil
