cimport cython

from perceptext.text.words cimport Words

@cython.final
cdef class Sentences:
    cdef Words words
    cdef unsigned char[::1] opens
    cdef signed char[::1] _weights
    cdef int[::1] _rows
    cdef int _size, _brackets, _quotes, _lowers
    cdef Py_ssize_t _first

    cdef void mark(self) noexcept nogil
