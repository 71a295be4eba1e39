cimport cython
from perceptext.engine.choices cimport Parts, Question
from perceptext.engine.hashing cimport mix
from perceptext.engine.index cimport Index
from perceptext.engine.learner cimport Example, Learner

@cython.final
cdef class Lessons:
    cdef readonly Py_ssize_t count
    cdef unsigned long long[::1] _keys
    cdef int[::1] _numbers
    cdef long long[::1] _starts

    cpdef int add(self, Question question) except -1
    cdef int _reserve(self, Py_ssize_t keys, Py_ssize_t numbers) except -1
    cdef void recall(self, Py_ssize_t lesson, Question question) noexcept nogil
