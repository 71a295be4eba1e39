cimport cython
from perceptext.engine.calibration cimport softmax
from perceptext.engine.index cimport Cache
from perceptext.engine.weights cimport ByteWeights
from perceptext.tagger.atoms cimport Atoms
from perceptext.tagger.keys cimport FeatureKeys
from perceptext.tagger.lattice cimport Lattice
from perceptext.text.texts cimport Tokens

@cython.final
cdef class Decoder:
    cdef Tokens _tokens
    cdef readonly int[::1] labels, word_ids
    cdef readonly double[::1] confidences
    cdef double[::1] _doubles
    cdef ByteWeights _weights
    cdef Atoms _atoms
    cdef FeatureKeys _features
    cdef Cache _cache
    cdef short[::1] _sums, _scores, _ceilings, _numbers
    cdef int[::1] _entries, _rows, _history_rows, _guesses, _places, _openers
    cdef public double sharpness
    cdef bint _confident, _searching, _has_fixed
    cdef unsigned char[::1] _settled
    cdef int _safe_lead, _contenders, _outside
    cdef Lattice _lattice

    cpdef void decode(self, Tokens tokens, bint confident) except *
    cdef int _sentence(self, Py_ssize_t first, Py_ssize_t end) except -1 nogil
    cdef int _open_window(self, Py_ssize_t first, Py_ssize_t start, Py_ssize_t stop, Py_ssize_t end) except -1 nogil
    cdef int _entry(self, Py_ssize_t token) except -1 nogil
    cdef int _sum_singles(self, Py_ssize_t entry) except -1 nogil
    cdef void _score(self, Py_ssize_t at, int last, int before_last) noexcept nogil
    cdef void _guess(self, Py_ssize_t at) noexcept nogil
    cdef void _choose(self, Py_ssize_t token, Py_ssize_t at, Py_ssize_t first) noexcept nogil
    cdef void _sum_words(self, Py_ssize_t at) noexcept nogil
    cdef int _fixed(self, Py_ssize_t at) noexcept nogil
    cdef int _best(self) noexcept nogil
    cdef double _chance(self, int label) noexcept nogil
    cdef void _extend_paths(self, Py_ssize_t token, Py_ssize_t at) noexcept nogil
    cdef void _search(self, Py_ssize_t at) noexcept nogil
