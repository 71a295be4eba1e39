cimport cython
from perceptext.engine.hashing cimport mix
from perceptext.engine.index cimport Index
from perceptext.engine.pruning cimport bar

@cython.final
cdef class TagCounts:
    cdef Index _words, _cases
    cdef int[::1] _first, _fields, _sums
    cdef int _room
    cdef readonly long long too_few

    cdef double[::1] _totals(self)
    cdef void _drop_rarest(self) except *
    cdef void add(self, unsigned long long word, int fold, int tag, int count) except *
    cdef unsigned int summary(self, unsigned long long word, int left_out) noexcept nogil
    cdef unsigned int _summarise(self, int first, int left_out) noexcept nogil
    cdef int _take_top(self, int first, int least) noexcept nogil
