cimport cython
from perceptext.engine.pool cimport Worker
from perceptext.text.blocks cimport block_end
from perceptext.text.chars cimport DIGIT, FOLDED, LETTER, UPPER
from perceptext.text.sentences cimport Boundaries
from perceptext.text.texts cimport Tokens
from perceptext.text.window cimport ABBREVIATION
from perceptext.text.words cimport GLUED, MARGIN, Words

@cython.final
cdef class Tokenizer:
    cdef public bint lines
    cdef bint _composing
    cdef Words _words
    cdef object _gaps
    cdef Boundaries _sentences

    cpdef void split(self, Tokens tokens) except *
