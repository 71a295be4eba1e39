cimport cython
from perceptext.text.texts cimport Texts

@cython.final
cdef class Output:
    cdef unsigned char[::1] _bytes
    cdef Py_ssize_t size
    cdef unsigned char[::1] _phrases
    cdef long long[::1] _bounds
    cdef bint is_stable

    cdef int phrase(self, Py_ssize_t number) except -1 nogil
    cdef int text(self, Texts texts, Py_ssize_t start, Py_ssize_t stop, bint in_json) except -1 nogil
    cdef int number(self, unsigned long long value, int least_digits) except -1 nogil
    cdef int _reserve(self, Py_ssize_t more) except -1 nogil
    cdef Py_ssize_t _escape(self, unsigned int code, Py_ssize_t size) noexcept nogil
    cdef Py_ssize_t _encode(self, unsigned int code, Py_ssize_t size) noexcept nogil
