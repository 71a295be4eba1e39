cimport cython
from perceptext.engine.choices cimport Judge, Question, both
from perceptext.engine.hashing cimport hash_codes
from perceptext.engine.index cimport Cache
from perceptext.engine.sightings cimport Census, Sightings
from perceptext.text.spelling cimport Spelling
from perceptext.text.texts cimport Tokens

@cython.final
cdef class TagChooser:
    cdef readonly int[::1] labels
    cdef Question question
    cdef Sightings _options
    cdef Judge _judge
    cdef Spelling _spelling
    cdef Cache _cache
    cdef Tokens _words
    cdef unsigned long long[::1] _coarse, _fine, _fields
    cdef unsigned long long _word
    cdef int[::1] _entries, _kept
    cdef Py_ssize_t _first, _end
    cdef int _safe_lead
    cdef bint _trusts_words

    cpdef void open(self, Tokens words, unsigned long long[::1] coarse, unsigned long long[::1] fine) except *
    cpdef void choose(self, Tokens words, unsigned long long[::1] coarse, unsigned long long[::1] fine) except *
    cdef int _best(self, Py_ssize_t word) noexcept nogil
    cdef bint pose(self, Py_ssize_t sentence, Py_ssize_t word) noexcept
    cdef int _entry(self, Py_ssize_t word) except -1 nogil
    cdef int _fill(self, Py_ssize_t entry, Py_ssize_t word) except -1 nogil
    cdef void _read(self, Py_ssize_t word) noexcept nogil
    cdef void record(self, Census options, Py_ssize_t word, int tag, int fold) except *
    cdef void _ask(self, Py_ssize_t word) noexcept nogil
    cdef int _longest_ending(self) noexcept nogil
    cdef int _offer(self, unsigned long long key, int source) noexcept nogil
    cdef void _describe_word(self, Py_ssize_t word) noexcept nogil
    cdef void _describe_options(self, Py_ssize_t word) noexcept nogil
    cdef void _describe_context(self, Py_ssize_t word) noexcept nogil
    cdef void _add_parts(self, int value, unsigned long long salt) noexcept nogil
    cdef unsigned long long _tag(self, Py_ssize_t word) noexcept nogil
    cdef unsigned long long _field(self, Py_ssize_t word, int field) noexcept nogil
    cdef int _label(self, Py_ssize_t word) noexcept nogil
    cdef int _likeliest(self, Py_ssize_t word) noexcept nogil
