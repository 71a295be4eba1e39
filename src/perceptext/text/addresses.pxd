from perceptext.text.chars cimport LETTER, SPACE, SYMBOL, UNSPACED, UPPER
from perceptext.text.window cimport ALNUM, ATTACHED, EXTENSION, FUNCTION_WORD, LEADER, Window

cdef Py_ssize_t address_end(Window text, Py_ssize_t start, Py_ssize_t at) noexcept nogil
cdef Py_ssize_t path_end(Window text, Py_ssize_t at) noexcept nogil
cdef Py_ssize_t file_end(Window text, Py_ssize_t start, Py_ssize_t at) noexcept nogil
cdef Py_ssize_t rooted_end(Window text, Py_ssize_t at) noexcept nogil
cdef Py_ssize_t option_end(Window text, Py_ssize_t at) noexcept nogil
