cimport cython
from perceptext.text.chars cimport FOLDED, LETTER, OTHER_CASE, TRAITS, UPPER
from perceptext.text.texts cimport Texts

@cython.final
cdef class Edits:
    cdef Texts _fields

    cdef Py_ssize_t size(self, int edit, int field) noexcept nogil
    cpdef bint fits(self, int edit, Texts texts, Py_ssize_t start, Py_ssize_t stop) noexcept nogil
    cdef bint _matches(self, int field, Texts texts, Py_ssize_t start) noexcept nogil
    cpdef int write(self, int edit, int case, Texts texts, Py_ssize_t start, Py_ssize_t stop, Texts out) except -1 nogil
    cdef int _put(self, int field, bint upper, Texts out) except -1 nogil
