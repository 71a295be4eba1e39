cimport cython

from perceptext.classifier.terms cimport Terms
from perceptext.engine.index cimport Index
from perceptext.engine.learner cimport Example
from perceptext.text.texts cimport Texts

cdef double BIAS_VALUE

@cython.final
cdef class Features:
    cdef readonly Index index
    cdef readonly unsigned char[::1] saliences
    cdef readonly bint fragments

    cpdef int admit(self, unsigned long long key, int salience) except -1

@cython.final
cdef class Reader:
    cdef readonly Features features
    cdef readonly Terms terms
    cdef readonly Example known, fragments
    cdef readonly double mass, known_mass, fragment_mass, known_fragment_mass
    cdef readonly Py_ssize_t words

    cpdef int read(self, Texts texts, Py_ssize_t text) except -1 nogil
    cpdef void split_word(self, Py_ssize_t term) noexcept nogil
    cpdef double emphasis(self, Py_ssize_t term) noexcept nogil

cpdef double term_scale(double mass) noexcept nogil
cpdef double fragment_scale(double mass) noexcept nogil
