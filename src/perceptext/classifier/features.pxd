cimport cython
from libc.math cimport sqrt
from perceptext.classifier.terms cimport BIAS, SPLIT_WORDS, Terms
from perceptext.engine.index cimport Cache, Index
from perceptext.engine.learner cimport Example
from perceptext.text.texts cimport Texts

@cython.final
cdef class Features:
    cdef readonly Index index
    cdef readonly unsigned char[::1] importances
    cdef readonly object schema
    cdef readonly bint fragments
    cdef readonly double bias

    cpdef int admit(self, unsigned long long key, int importance) except -1

@cython.final
cdef class Vectorizer:
    cdef readonly Features features
    cdef readonly Terms terms
    cdef readonly Example known, fragments
    cdef readonly int[::1] entries, new_words
    cdef readonly Py_ssize_t words, new, known_words
    cdef readonly double mass, known_mass, fragment_mass, known_fragment_mass
    cdef double _term_share, _fragment_share
    cdef int _pair_emphasis
    cdef Cache _cache
    cdef readonly int[::1] masses
    cdef int[::1] _rows
    cdef unsigned char[::1] _counts, _listed

    cpdef int read(self, Texts texts, Py_ssize_t text) except -1 nogil
    cdef int weigh(self) except -1 nogil
    cdef double familiarity(self) noexcept nogil
    cdef int _weigh_terms(self) except -1 nogil
    cdef Py_ssize_t _count(self, Py_ssize_t start, Py_ssize_t stop) noexcept nogil
    cdef int _list_words(self) except -1 nogil
    cpdef int split_word(self, Texts texts, Py_ssize_t word) noexcept nogil
    cpdef void weigh_words(self) noexcept nogil
    cpdef double term_scale(self) noexcept nogil
    cpdef double fragment_scale(self) noexcept nogil
