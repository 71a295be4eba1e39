cimport cython
from perceptext.classifier.features cimport Features, Vectorizer
from perceptext.classifier.terms cimport Terms
from perceptext.engine.hashing cimport mix
from perceptext.engine.index cimport Index
from perceptext.engine.learner cimport Example
from perceptext.engine.weights cimport ShortWeights

@cython.final
cdef class WordVectors:
    cdef readonly unsigned long long[::1] keys
    cdef signed char[::1] cells
    cdef float[::1] scales
    cdef readonly Py_ssize_t width

@cython.final
cdef class Embedder:
    cdef readonly Py_ssize_t width
    cdef int[::1] rows, _words
    cdef WordVectors _vectors
    cdef readonly long long met, missed

    cdef void embed(self, Vectorizer text, float[::1] out, Py_ssize_t to) noexcept nogil
