cimport cython

from perceptext.text.tokens cimport Tokens

@cython.final
cdef class Tokenizer:
    cdef readonly str rules
    cdef bint _english

    cpdef void split(self, Tokens tokens) except *
