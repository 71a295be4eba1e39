cimport cython

from perceptext.text.texts cimport Texts

cdef unsigned long long BIAS

@cython.final
cdef class Terms:
    cdef readonly unsigned long long[::1] keys, fragments
    cdef readonly int[::1] counts
    cdef readonly Py_ssize_t size, distinct_words
    cdef unsigned long long[::1] _word_keys
    cdef unsigned int[::1] _letters
    cdef int[::1] _slots, _firsts, _starts, _stops, _letter_bounds
    cdef unsigned char[::1] _unspaced
    cdef Py_ssize_t _words, _mask

    cpdef int read(self, Texts texts, Py_ssize_t text) except -1 nogil
    cpdef Py_ssize_t split_word(self, Py_ssize_t term) noexcept nogil
    cdef void _reserve(self, Py_ssize_t length) except *
    cdef void _find_words(self, Texts texts, Py_ssize_t start, Py_ssize_t stop) noexcept nogil
    cdef void _count(self, unsigned long long key, Py_ssize_t first) noexcept nogil
    cdef unsigned long long _pair(self, Py_ssize_t word) noexcept nogil
    cdef unsigned long long _triple(self, Py_ssize_t word) noexcept nogil
