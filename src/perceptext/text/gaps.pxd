cimport cython
from perceptext.engine.choices cimport Judge, Question, both
from perceptext.engine.sightings cimport Census, Sightings
from perceptext.text.blocks cimport BLOCK_LIMIT, block_end
from perceptext.text.segments cimport GLUED, JOIN, LOWER_CASE, NEW_LINE, PADDING, SENTENCE, SPLIT, UNSPACED_LETTER, Segments
from perceptext.text.texts cimport Tokens

@cython.final
cdef class Gaps:
    cdef Segments segments
    cdef Question question
    cdef Judge _judge
    cdef Sightings _options, _facts
    cdef Tokens _found
    cdef int[::1] _known
    cdef unsigned long long[::1] _settled
    cdef Py_ssize_t _word, _last_word, _sentence, _length, _lower_case

    cpdef void correct(self, Tokens tokens, bint lines) except *
    cdef int _correct_block(self, bint lines) except -1 nogil
    cdef int _role(self, Py_ssize_t gap, bint lines) noexcept nogil
    cdef int _answer(self, Py_ssize_t gap) noexcept nogil
    cdef void begin(self) noexcept nogil
    cdef void advance(self, Py_ssize_t gap, int role) noexcept nogil
    cdef unsigned long long kind(self, Py_ssize_t gap) noexcept nogil
    cdef int ask(self, Py_ssize_t gap) noexcept nogil
    cdef void describe(self, Py_ssize_t gap) noexcept nogil
    cdef void _describe_segments(self, Py_ssize_t gap, bint glued) noexcept nogil
    cdef unsigned long long _look(self, Py_ssize_t segment) noexcept nogil
    cdef void _describe_word(self, Py_ssize_t gap, unsigned long long word) noexcept nogil
    cdef void _describe_sentence(self, Py_ssize_t gap, unsigned long long word, bint glued) noexcept nogil
    cdef unsigned long long span(self, Py_ssize_t start, Py_ssize_t stop) noexcept nogil
    cdef int _known_sizes(self, Py_ssize_t start) noexcept nogil
    cdef int record(self, Census options, Census facts, Py_ssize_t gap, int role, int tag, int fold) except -1
