cimport cython
from perceptext.engine.choices cimport Judge, Question, both
from perceptext.engine.keymap cimport KeyMap
from perceptext.engine.sightings cimport Census, Sightings
from perceptext.text.edits cimport Edits
from perceptext.text.spelling cimport Spelling
from perceptext.text.texts cimport Texts

@cython.final
cdef class Rewriter:
    cdef public Texts texts
    cdef readonly Edits edits
    cdef readonly Question question
    cdef Judge judge
    cdef Spelling spelling, _result_spelling
    cdef Sightings facts, _options
    cdef KeyMap _hints
    cdef Texts _result
    cdef unsigned long long word, coarse, fine
    cdef unsigned long long[::1] _endings
    cdef Py_ssize_t _start, _stop

    cpdef void read(self, Py_ssize_t start, Py_ssize_t stop, unsigned long long coarse, unsigned long long fine) noexcept nogil
    cpdef int record(self, Census options, int edit, int least_stem, int fold, int count) except -1
    cpdef int record_result(self, Census facts, unsigned long long tag, int fold, int count) except -1
    cdef int ask(self) noexcept nogil
    cdef bint _is_address(self) noexcept nogil
    cdef int _offer(self, unsigned long long key, int source) noexcept nogil
    cdef int describe(self, unsigned long long[::1] context, int count) except -1 nogil
    cdef void _describe_edit(self, unsigned long long edit, int grounds) noexcept nogil
    cdef int _describe_result(self, int edit, int grounds) except -1 nogil
    cdef void _read_longest_word(self) noexcept nogil
    cpdef int write(self, int edit, int case, Texts out) except -1 nogil
