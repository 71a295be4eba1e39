cimport cython
from perceptext.engine.hashing cimport hash_codes, mix
from perceptext.engine.keymap cimport KeyMap
from perceptext.tagger.casing cimport Casing
from perceptext.tagger.counts cimport TagCounts
from perceptext.text.chars cimport DIGIT, FOLDED, INVISIBLE, LETTER, MARK, SPACE, SYMBOL, TRAITS, UNSTABLE, UPPER
from perceptext.text.texts cimport Texts, Tokens

@cython.final
cdef class Spelling:
    cdef unsigned int[::1] folded, _cased
    cdef Py_ssize_t length

    cdef void read(self, Texts texts, Py_ssize_t start, Py_ssize_t stop) noexcept nogil
    cdef unsigned long long part(self, Py_ssize_t start, Py_ssize_t stop) noexcept nogil
    cdef unsigned long long form(self) noexcept nogil
    cdef int capitals(self) noexcept nogil
    cdef unsigned long long shape(self) noexcept nogil

@cython.final
cdef class Atoms:
    cdef readonly unsigned long long[::1] values
    cdef readonly Py_ssize_t width, columns
    cdef int fold
    cdef TagCounts _counts
    cdef Spelling _spelling
    cdef Casing _casing
    cdef bint _reads_case
    cdef KeyMap _seen, _clusters, _hints, _fixed

    cdef int reserve(self, Py_ssize_t entries) except -1 nogil
    cpdef void open(self, Tokens tokens, Py_ssize_t start, Py_ssize_t stop) noexcept nogil
    cdef unsigned long long key(self, Tokens tokens, Py_ssize_t token) noexcept nogil
    cpdef int describe(self, Py_ssize_t entry, Tokens tokens, Py_ssize_t token) except -1 nogil
    cdef unsigned long long _column(self, Tokens tokens, Py_ssize_t token, Py_ssize_t column) noexcept nogil
    cdef void _affixes(self, Py_ssize_t base) noexcept nogil
    cdef void _look_up(self, Py_ssize_t base) noexcept nogil
    cdef void _cluster(self, Py_ssize_t base) noexcept nogil
    cdef void _case(self, Py_ssize_t base, int casing) noexcept nogil
    cdef unsigned int _odds(self, unsigned long long word) noexcept nogil
    cdef unsigned long long _stem(self) noexcept nogil
