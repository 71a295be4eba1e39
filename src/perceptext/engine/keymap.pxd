cimport cython

@cython.final
cdef class KeyMap:
    cdef unsigned long long[::1] _keys
    cdef unsigned int[::1] _values
    cdef int[::1] _starts
    cdef int _shift
    cdef KeyMap _recent

    cdef int _arrange(self, unsigned long long[::1] keys, unsigned int[::1] values) except -1
    cpdef unsigned int get(self, unsigned long long key) noexcept nogil
