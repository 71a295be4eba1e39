cimport cython
from perceptext.engine.hashing cimport ALL_BITS, FACTOR
from perceptext.text.chars cimport DIGIT, FOLDED, INVISIBLE, LETTER, MARK, SPACE, TRAITS, UNSPACED
from perceptext.text.disguises cimport unmask
from perceptext.text.texts cimport Texts

cdef unsigned long long BIAS
cdef Py_ssize_t SPLIT_WORDS

@cython.final
cdef class Terms:
    cdef readonly unsigned long long[::1] keys, fragments
    cdef readonly Py_ssize_t size, words
    cdef unsigned long long[::1] _states
    cdef long long[::1] _stops
    cdef unsigned int[::1] _letters
    cdef const unsigned long long[::1] _bag
    cdef Texts _texts
    cdef bint _bagged, _unmasking
    cdef Py_ssize_t _disguised

    cpdef int read(self, Texts texts, Py_ssize_t text) except -1 nogil
    cpdef Texts take(self, text)
    cpdef unsigned long long identity(self) noexcept
    cpdef Py_ssize_t split_word(self, Texts texts, Py_ssize_t word) noexcept nogil
    cdef void _reserve(self, Py_ssize_t length) except *
    cdef void _add_pairs(self) noexcept nogil
    cdef void _add_opening(self) noexcept nogil
    cdef void _add_triples(self, Texts texts) noexcept nogil
    cdef bint _ends_triple(self, Texts texts, Py_ssize_t word) noexcept nogil
    cdef bint _is_unspaced(self, Texts texts, Py_ssize_t word) noexcept nogil
    cdef Py_ssize_t _start(self, Texts texts, Py_ssize_t word) noexcept nogil
