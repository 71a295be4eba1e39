cimport cython

@cython.final
cdef class Cache:
    cdef unsigned long long[::1] _slots
    cdef Py_ssize_t _mask
    cdef readonly int size, capacity

    cdef int find(self, unsigned long long key) noexcept nogil
    cdef int add(self, unsigned long long key) except -1 nogil
    cpdef void clear(self) noexcept nogil
    cdef Py_ssize_t _slot(self, unsigned long long key) noexcept nogil
    cdef void _double(self) except *
