cimport cython
from perceptext.engine.choices cimport both
from perceptext.engine.hashing cimport hash_codes
from perceptext.engine.index cimport Cache
from perceptext.engine.keymap cimport KeyMap
from perceptext.engine.sightings cimport Census
from perceptext.tagger.casing cimport Casing
from perceptext.text.chars cimport TRAITS, UPPER
from perceptext.text.rewriting cimport Rewriter
from perceptext.text.spelling cimport Spelling
from perceptext.text.texts cimport Texts, Tokens

cdef int casing_of(Casing casing, Tokens words, Py_ssize_t word) noexcept nogil

@cython.final
cdef class Lemmatiser:
    cdef readonly int[::1] labels
    cdef readonly Texts lemmas
    cdef readonly Rewriter rewriter
    cdef readonly long era
    cdef Cache _cache
    cdef Casing _casing
    cdef KeyMap _hints
    cdef Spelling _spelling
    cdef Texts _result
    cdef unsigned long long[::1] _no_context

    cpdef void choose(self, Tokens words, unsigned long long[::1] coarse, unsigned long long[::1] fine) except *
    cdef int _label(self, Tokens words, Py_ssize_t word, unsigned long long coarse, unsigned long long fine) except -1 nogil
    cdef int _answer(self, int options) noexcept nogil
    cpdef int ask_edit(self) except -1 nogil
    cpdef int ask_case(self, int edit, int casing) except -1 nogil
    cdef unsigned long long _case_key(self, int level) noexcept nogil
    cdef int _describe_case(self, int option, int edit, int casing) except -1 nogil
    cpdef void record_case(self, Census facts, int case, int fold, int count) except *
    cpdef void record_lemma(self, Census facts, int fold, int count) except *
