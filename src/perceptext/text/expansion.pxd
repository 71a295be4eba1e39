cimport cython
from perceptext.engine.choices cimport both
from perceptext.engine.hashing cimport hash_codes
from perceptext.engine.index cimport Cache
from perceptext.text.chars cimport FOLDED, LETTER, SPACE, TRAITS
from perceptext.text.rewriting cimport Rewriter
from perceptext.text.spelling cimport breaks_word
from perceptext.text.texts cimport Texts, Tokens

cdef int FOLLOWS, WRITTEN

@cython.final
cdef class Expansion:
    cdef readonly Tokens words
    cdef readonly unsigned char[::1] marks
    cdef readonly Rewriter rewriter
    cdef Tokens _places
    cdef Texts _parts
    cdef Cache _plain
    cdef unsigned long long[::1] _context
    cdef int[::1] _picks
    cdef Py_ssize_t _whole
    cdef bint _by_rule, _fuses, _given

    cpdef void expand(self, Tokens tokens, bint given) except *
    cdef int _expand_token(self, Tokens tokens, Py_ssize_t sentence, Py_ssize_t token) except -1 nogil
    cdef int _edit(self, Tokens tokens, Py_ssize_t sentence, Py_ssize_t token) except -1 nogil
    cpdef int ask(self, Tokens tokens, Py_ssize_t sentence, Py_ssize_t token) except -1 nogil
    cdef bint _is_sound(self, Texts parts) noexcept nogil
    cdef int _add_parts(self, Texts texts, Py_ssize_t start, Py_ssize_t stop) except -1 nogil
    cdef int _add(self, Texts texts, Py_ssize_t start, Py_ssize_t stop, int marks) except -1 nogil
    cpdef void collapse(self, Tokens tokens) except *
