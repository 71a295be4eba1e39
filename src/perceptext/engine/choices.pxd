cimport cython
from perceptext.engine.hashing cimport ALL_BITS, FACTOR
from perceptext.engine.weights cimport ByteWeights

cpdef unsigned long long both(unsigned long long first, unsigned long long second) noexcept nogil

@cython.final
cdef class Question:
    cdef unsigned long long[::1] keys
    cdef int[::1] bounds, values, scores, grounds
    cdef unsigned char[::1] right
    cdef int count, groups, _size
    cdef unsigned long long _serial

    cpdef void open(self) noexcept nogil
    cpdef void offer(self, int value, int grounds) noexcept nogil
    cdef void add(self, unsigned long long key) noexcept nogil
    cpdef void cue(self, unsigned long long first, unsigned long long second) noexcept nogil
    cdef void turn_to(self, int topic) noexcept nogil
    cpdef void close(self) noexcept nogil
    cpdef void expect(self, int value) noexcept nogil

@cython.final
cdef class Parts:
    cdef int[::1] bounds, labels

@cython.final
cdef class Judge:
    cdef Parts parts
    cdef ByteWeights _weights
    cdef int[::1] _rows
    cdef short[::1] _sums

    cpdef int choose(self, Question question) noexcept nogil
