cimport cython
from perceptext.engine.hashing cimport ALL_BITS, mix
from perceptext.text.blocks cimport BLOCK_LIMIT, ends_line
from perceptext.text.chars cimport DIGIT, FOLDED, INVISIBLE, LETTER, MARK, OTHER_CASE, SPACE, SYMBOL, TRAITS, UNSPACED, UPPER
from perceptext.text.texts cimport Texts, Tokens

cdef int JOIN, SPLIT, SENTENCE, GLUED, BLANK, WIDE, NEW_LINE, PADDING
cdef unsigned int LOWER_CASE, CAPITALISED, CAPITALS, CASELESS, UNSPACED_LETTER, NUMBER, WHOLE, PICTURE

@cython.final
cdef class Segments:
    cdef Texts texts
    cdef long long[::1] starts, stops
    cdef unsigned long long[::1] _keys
    cdef unsigned int[::1] classes
    cdef unsigned char[::1] spaces, verdicts
    cdef Py_ssize_t end

    cdef Py_ssize_t cut(self, Tokens tokens, Py_ssize_t sentence, Py_ssize_t stop) noexcept nogil
    cdef void _cut_token(self, Py_ssize_t start, Py_ssize_t stop, int verdict) noexcept nogil
    cdef void _cut_runs(self, Py_ssize_t start, Py_ssize_t end, Py_ssize_t stop, int verdict) noexcept nogil
    cdef void _cut_technical(self, Py_ssize_t start, Py_ssize_t stop, int verdict) noexcept nogil
    cdef int _script(self, Py_ssize_t at) noexcept nogil
    cdef bint may_join(self, Py_ssize_t gap) noexcept nogil
    cdef Py_ssize_t _run_end(self, Py_ssize_t at, Py_ssize_t stop) noexcept nogil
    cdef bint _is_technical(self, Py_ssize_t start, Py_ssize_t stop) noexcept nogil
    cdef bint _opens_address(self, Py_ssize_t at) noexcept nogil
    cdef unsigned int _class(self, Py_ssize_t start, Py_ssize_t stop) noexcept nogil
    cdef void _add(self, Py_ssize_t start, Py_ssize_t stop, unsigned int kind, int verdict) noexcept nogil
    cdef unsigned long long key(self, Py_ssize_t segment) noexcept nogil
    cdef unsigned long long ending(self, Py_ssize_t segment, Py_ssize_t size) noexcept nogil
