cimport cython
from perceptext.engine.hashing cimport mix
from perceptext.engine.index cimport Cache
from perceptext.tagger.atoms cimport Atoms
from perceptext.tagger.counts cimport TagCounts
from perceptext.tagger.inputs cimport add_sentence
from perceptext.tagger.keys cimport FeatureKeys
from perceptext.tagger.lattice cimport may_follow
from perceptext.text.spelling cimport Spelling
from perceptext.text.texts cimport Tokens

@cython.final
cdef class Encoded:
    cdef FeatureKeys features
    cdef int[::1] entries, truths, _twins
    cdef unsigned char[::1] given
    cdef long long[::1] bounds
    cdef Atoms _atoms
    cdef Cache _by_fold, _distinct

    cdef void _set_truths(self, Py_ssize_t start, sentence, labels, int[::1] openers) except *
    cdef int _entry(self, Tokens tokens, Py_ssize_t token) except -1
