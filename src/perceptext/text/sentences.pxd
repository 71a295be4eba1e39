cimport cython

from perceptext.text.cues cimport Cues
from perceptext.text.words cimport Words

@cython.final
cdef class Sentences:
    cdef Words words
    cdef unsigned char[::1] opens
    cdef signed char[::1] _weights
    cdef Cues _cues

    cdef void mark(self) noexcept nogil
