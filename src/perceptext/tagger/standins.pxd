cimport cython
from perceptext.engine.keymap cimport KeyMap
from perceptext.text.chars cimport DIGIT, INVISIBLE, LETTER, MARK, SPACE, SYMBOL, TRAITS
from perceptext.text.spelling cimport Spelling
from perceptext.text.texts cimport Texts

@cython.final
cdef class StandIns:
    cdef KeyMap _seen
    cdef Texts _texts
    cdef Spelling _first

    cdef void respell(self, Spelling spelling, Texts texts, Py_ssize_t start) noexcept nogil
