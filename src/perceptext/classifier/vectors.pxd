cimport cython
from perceptext.classifier.features cimport Features, Vectorizer
from perceptext.classifier.terms cimport BIAS
from perceptext.classifier.wordvectors cimport Embedder
from perceptext.engine.learner cimport Example
from perceptext.text.texts cimport Texts

@cython.final
cdef class Vectors:
    cdef readonly Py_ssize_t count
    cdef Vectorizer _vectorizer
    cdef int[::1] _rows, _ends
    cdef float[::1] _values
    cdef unsigned int[::1] _fragments
    cdef long long[::1] _bounds
    cdef Py_ssize_t _size
    cdef int _bias
    cdef readonly Embedder embedder
    cdef float[::1] _sums
    cdef public double vector_scale

    cdef int _add(self, Texts texts) except -1 nogil
    cdef int _reserve(self, Py_ssize_t size) except -1 nogil
    cdef void _add_terms(self) noexcept nogil
    cdef int _keep_word(self, Texts texts, Py_ssize_t word) except -1 nogil
    cdef void _add_words(self) noexcept nogil
    cdef void _add_dimensions(self, Example example, Py_ssize_t text) noexcept nogil
    cpdef int fill(self, Example example, Py_ssize_t text) except -1 nogil
