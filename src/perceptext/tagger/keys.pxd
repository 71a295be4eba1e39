cimport cython
from perceptext.engine.hashing cimport ALL_BITS
from perceptext.tagger.atoms cimport Atoms

@cython.final
cdef class FeatureKeys:
    cdef readonly unsigned long long[::1] keys
    cdef readonly Py_ssize_t count, single_count, joint_count, history_count
    cdef Atoms _atoms
    cdef unsigned long long[::1] _factors
    cdef int[::1] _places, _slots, _starts
    cdef long long[::1] _bases

    cpdef void focus(self, int[::1] entries, Py_ssize_t at) noexcept nogil
    cpdef void remember(self, int last, int before_last) noexcept nogil
    cdef Py_ssize_t singles(self, Py_ssize_t slot, Py_ssize_t base, Py_ssize_t size) noexcept nogil
    cdef Py_ssize_t joint(self, Py_ssize_t size) noexcept nogil
    cdef Py_ssize_t with_history(self, Py_ssize_t size) noexcept nogil
    cpdef void write(self, Py_ssize_t count) noexcept nogil
    cdef Py_ssize_t _combine(self, Py_ssize_t first, Py_ssize_t size) noexcept nogil
    cdef unsigned long long _term(self, Py_ssize_t part) noexcept nogil
