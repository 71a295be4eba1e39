cimport cython
from perceptext.engine.hashing cimport hash_codes, mix
from perceptext.engine.keymap cimport KeyMap
from perceptext.tagger.casing cimport Casing
from perceptext.tagger.counts cimport TagCounts
from perceptext.tagger.standins cimport StandIns
from perceptext.text.spelling cimport Spelling
from perceptext.text.texts cimport Tokens

@cython.final
cdef class Atoms:
    cdef readonly unsigned long long[::1] values
    cdef readonly Py_ssize_t width, columns
    cdef int fold
    cdef TagCounts _counts
    cdef Spelling _spelling
    cdef Casing _casing
    cdef StandIns _stand_ins
    cdef bint _reads_case, _stands_in
    cdef KeyMap _seen, _clusters, _hints, _fixed

    cdef int reserve(self, Py_ssize_t entries) except -1 nogil
    cpdef void open(self, Tokens tokens, Py_ssize_t start, Py_ssize_t stop) noexcept nogil
    cdef unsigned long long key(self, Tokens tokens, Py_ssize_t token) noexcept nogil
    cpdef int describe(self, Py_ssize_t entry, Tokens tokens, Py_ssize_t token) except -1 nogil
    cdef bint _is_fixed(self) noexcept nogil
    cdef unsigned long long _column(self, Tokens tokens, Py_ssize_t token, Py_ssize_t column) noexcept nogil
    cdef void _affixes(self, Py_ssize_t base) noexcept nogil
    cdef void _look_up(self, Py_ssize_t base) noexcept nogil
    cdef void _cluster(self, Py_ssize_t base) noexcept nogil
    cdef void _case(self, Py_ssize_t base, int casing) noexcept nogil
    cdef unsigned int _odds(self, unsigned long long word) noexcept nogil
    cdef unsigned long long _stem(self) noexcept nogil
