from perceptext.text.chars cimport DIGIT, FOLDED, INVISIBLE, LETTER, MARK, TRAITS, UNSPACED, look_up
from perceptext.text.texts cimport Texts

cdef Py_ssize_t unmask(unsigned int[::1] codes, Py_ssize_t start, Py_ssize_t stop) noexcept nogil
