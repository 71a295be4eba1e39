cimport cython
from cpython.object cimport PyTypeObject
from cpython.ref cimport Py_INCREF
from cpython.tuple cimport PyTuple_SET_ITEM
from cpython.version cimport PY_MINOR_VERSION
from perceptext.evaluation.spans cimport SpanFinder
from perceptext.tagger.decoder cimport Decoder
from perceptext.text.texts cimport Tokens

@cython.final
cdef class Builder:
    cdef Tokens _tokens
    cdef Decoder _decoder
    cdef SpanFinder _finder
    cdef tuple _tags
    cdef list _kept
    cdef Py_ssize_t _columns

    cdef list tags(self)
    cdef list pairs(self, words, Py_ssize_t sentence, bint confident)
    cdef list sentences(self, str text, Py_ssize_t offset, bint confident)
    cdef list text_spans(self, pieces)
    cdef list word_spans(self, list words)
    cdef _pair(self, word, tag, Py_ssize_t token)

cdef extern from "Python.h":
    ctypedef struct PyVarObject:
        pass
    object PyType_GenericAlloc(PyTypeObject *kind, Py_ssize_t size)
    void PyObject_GC_UnTrack(void *instance)

cdef list spans_in(SpanFinder finder, int[::1] labels, Tokens tokens, Py_ssize_t number, piece)
cdef named(kind, Py_ssize_t size, a, b, c, d, e, f, g)
