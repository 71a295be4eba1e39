cimport cython
from perceptext.engine.hashing cimport ALL_BITS, FACTOR
from perceptext.text.chars cimport DIGIT, FOLDED, INVISIBLE, LETTER, MARK, SPACE, TRAITS
from perceptext.text.texts cimport Texts

cdef unsigned int ALNUM, ATTACHED
cdef int CUT, ABBREVIATION, EMOTICON, PREFIX, SUFFIX, CLITIC, ELISION, UNIT, EXTENSION, SLASHED
cdef int DOUBTFUL, AFTER_VERB, SURE_STOP, TITLE, FUNCTION_WORD, SAYING
cdef int BLOCK_TAG, CITED, CLIPPED, CODE, COMPOUND_END, COMPOUND_START, CONTINUATION
cdef int EXCLAIMED, LEADER, MEASURE, RANK, SUBJECT

@cython.final
cdef class Window:
    cdef Texts texts
    cdef Py_ssize_t start, stop
    cdef bint english, revised
    cdef unsigned long long[::1] _keys
    cdef int[::1] _classes

    cdef int listed(self, unsigned long long key) noexcept nogil
    cdef Py_ssize_t _slot(self, unsigned long long key) noexcept nogil
    cdef unsigned long long key(self, Py_ssize_t start, Py_ssize_t stop) noexcept nogil
    cdef int classes(self, Py_ssize_t start, Py_ssize_t stop) noexcept nogil
    cdef Py_ssize_t run_end(self, Py_ssize_t at) noexcept nogil
    cdef unsigned int traits(self, Py_ssize_t at) noexcept nogil
    cdef unsigned int folded(self, Py_ssize_t at) noexcept nogil
    cdef bint among(self, Py_ssize_t at, const char *choices) noexcept nogil
    cdef bint spells(self, Py_ssize_t at, const char *word) noexcept nogil
    cdef Py_ssize_t skip(self, Py_ssize_t at, unsigned int flags) noexcept nogil
    cdef Py_ssize_t skip_among(self, Py_ssize_t at, const char *choices) noexcept nogil
    cdef bint is_doubled(self, Py_ssize_t at) noexcept nogil
