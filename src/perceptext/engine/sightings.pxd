cimport cython
from perceptext.engine.hashing cimport mix
from perceptext.engine.index cimport Index
from perceptext.engine.keymap cimport KeyMap

@cython.final
cdef class Sightings:
    cdef KeyMap _firsts
    cdef unsigned int[::1] _entries
    cdef unsigned int _shown

    cpdef int first(self, unsigned long long key) noexcept nogil
    cpdef int after(self, int entry) noexcept nogil
    cpdef int value(self, int entry) noexcept nogil
    cpdef int spread(self, int entry) noexcept nogil
    cdef int grounds(self, int entry, int source, int rank) noexcept nogil
    cdef int usual(self, unsigned long long key) noexcept nogil

@cython.final
cdef class Census:
    cdef Index _pairs
    cdef unsigned long long[::1] _keys
    cdef unsigned int[::1] _entries
    cdef long long[::1] _counts

    cpdef bint add(self, unsigned long long key, unsigned int value, int fold, int count) except -1
