from perceptext.text.blocks cimport ends_line
from perceptext.text.chars cimport DIGIT, LETTER, UNSPACED, UPPER
from perceptext.text.window cimport ATTACHED, CODE, COMPOUND_END, COMPOUND_START, SUFFIX, Window

cdef bint joins_code(Window text, Py_ssize_t start, Py_ssize_t at) noexcept nogil
cdef Py_ssize_t rest_start(Window text, Py_ssize_t start, Py_ssize_t end) noexcept nogil
