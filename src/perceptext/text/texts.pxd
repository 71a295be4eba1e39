cimport cython
from perceptext.text.chars cimport FOLLOWS, TRAITS, UNSTABLE, look_up

@cython.final
cdef class Texts:
    cdef readonly unsigned int[::1] codes
    cdef readonly long long[::1] bounds
    cdef readonly Py_ssize_t count
    cdef long long[::1] _origins
    cdef unsigned int _traits

    cdef bint is_stable(self) noexcept
    cpdef Texts composed(self)
    cdef void _add_cluster(self, str typed, Py_ssize_t origin) except *
    cpdef Py_ssize_t origin(self, Py_ssize_t at) noexcept nogil
    cpdef void clear(self) noexcept nogil
    cpdef int add(self, str text) except -1
    cdef int start(self, Py_ssize_t most) except -1 nogil
    cdef int put(self, unsigned int code) except -1 nogil
    cpdef str text(self, Py_ssize_t number)
    cdef str _spelled(self, Py_ssize_t start, Py_ssize_t stop)
    cdef int reserve(self, Py_ssize_t texts, Py_ssize_t codes) except -1
    cdef Py_ssize_t _decode(self, const unsigned char[::1] data, Py_ssize_t start, Py_ssize_t stop, Py_ssize_t size) except -1 nogil

@cython.final
cdef class Tokens:
    cdef readonly Texts texts
    cdef readonly long long[::1] starts, stops, sentence_bounds, text_bounds
    cdef readonly Py_ssize_t count, sentence_count, text_count
    cdef Texts _typed

    cpdef void compose(self) except *
    cpdef void restore(self) noexcept
    cpdef void clear(self) noexcept
    cdef void reserve(self, Py_ssize_t tokens) except *
    cdef int add(self, Py_ssize_t start, Py_ssize_t stop) except -1 nogil
    cdef int add_word(self, str word) except -1
    cdef void swap(self, Tokens other) noexcept
    cdef int close_sentence(self) except -1 nogil
    cdef void end_sentence(self) noexcept nogil
    cdef int end_text(self) except -1 nogil
