cimport cython
from perceptext.classifier.features cimport Vectorizer
from perceptext.classifier.terms cimport BIAS
from perceptext.engine.calibration cimport Curve
from perceptext.engine.learner cimport Example
from perceptext.engine.pool cimport Worker
from perceptext.engine.weights cimport ShortWeights
from perceptext.text.texts cimport Texts

@cython.final
cdef class Scorer(Worker):
    cdef readonly object state
    cdef object _schema
    cdef list _labels
    cdef ShortWeights _weights, _cached
    cdef Curve _curve
    cdef Vectorizer _vectorizer
    cdef Texts _texts
    cdef Example _words
    cdef double[::1] _scores, _sums, _bias
    cdef double _familiar
    cdef bint _composing, _bagged

    cdef int _best(self, str text) except -1
    cdef _ranked(self, batch, Py_ssize_t depth, bint calibrated)
    cdef Texts _as_read(self)
    cdef void _rank(self, int[::1] numbers, double[::1] chances, Py_ssize_t start, Py_ssize_t depth, bint calibrated) noexcept nogil
    cdef Texts _slice(self, batch, Py_ssize_t start)
    cdef int _score(self, Texts texts, Py_ssize_t text) except -1 nogil
    cdef Vectorizer _read_one(self, text)
    cdef int _choose(self, Example chosen, double cutoff, bint always) except -1 nogil
    cdef void _score_words(self, Texts texts) noexcept nogil
