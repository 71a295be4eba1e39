cimport cython

@cython.final
cdef class SpanTags:
    cdef int[::1] labels, _inner
    cdef list names
    cdef dict _numbers
    cdef Py_ssize_t _count
    cdef bint all_bio

    cdef bint continues(self, Py_ssize_t tag, int label) noexcept nogil

@cython.final
cdef class SpanFinder:
    cdef SpanTags tags
    cdef Py_ssize_t start, stop, _end
    cdef int label

    cdef void open(self, Py_ssize_t first, Py_ssize_t end) noexcept nogil
    cdef bint advance(self, int[::1] given) noexcept nogil

@cython.final
cdef class SpanTally:
    cdef SpanTags tags
    cdef long long[::1] counts
    cdef int true_label, guessed_label
    cdef bint agreeing

    cdef void add(self, Py_ssize_t truth, Py_ssize_t guess) noexcept
    cdef void end_sentence(self) noexcept
