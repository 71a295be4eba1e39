cimport cython
from perceptext.engine.hashing cimport hash_codes
from perceptext.text.chars cimport DIGIT, FOLDED, INVISIBLE, LETTER, MARK, SPACE, SYMBOL, TRAITS, UNSTABLE, UPPER
from perceptext.text.texts cimport Texts

cdef bint breaks_word(Texts texts, Py_ssize_t start, Py_ssize_t at) noexcept nogil

@cython.final
cdef class Spelling:
    cdef unsigned int[::1] folded, _cased
    cdef Py_ssize_t length
    cdef bint _joining, _composing

    cdef void read(self, Texts texts, Py_ssize_t start, Py_ssize_t stop) noexcept nogil
    cdef unsigned long long part(self, Py_ssize_t start, Py_ssize_t stop) noexcept nogil
    cdef unsigned long long ending(self, Py_ssize_t size) noexcept nogil
    cdef unsigned long long form(self) noexcept nogil
    cdef int capitals(self) noexcept nogil
    cdef unsigned long long shape(self) noexcept nogil
