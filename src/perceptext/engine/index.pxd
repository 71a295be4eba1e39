cimport cython

@cython.final
cdef class Index:
    cdef unsigned long long[::1] _slots, _keys, _present
    cdef int _shift
    cdef readonly int size

    cpdef int find(self, unsigned long long key) noexcept nogil
    cpdef int add(self, unsigned long long key) except -1 nogil
    cdef void find_all(self, unsigned long long[::1] keys, int[::1] rows, Py_ssize_t count) noexcept nogil
    cpdef unsigned long long key(self, int row) noexcept nogil
    cdef int _find(self, unsigned long long key) noexcept nogil
    cdef Py_ssize_t _slot(self, unsigned long long key) noexcept nogil
    cdef void _place(self, Py_ssize_t slot, int row) noexcept nogil
    cdef void _make_room(self, Py_ssize_t rows) except *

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
