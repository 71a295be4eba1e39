cimport cython
from perceptext.text.chars cimport FOLDED, LETTER, UPPER
from perceptext.text.cues cimport Cues, begin_block, begin_sentence, count_in_sentence, count_word, describe_gap, describe_line_end, last_word
from perceptext.text.generic cimport after_stop, after_sure_stop
from perceptext.text.items cimport Items, ends_headline
from perceptext.text.verdicts cimport GOES_ON, STARTS, UNSURE, after_punctuation, glued_start, in_aside, is_lower, is_opener, sign
from perceptext.text.window cimport ALNUM, CONTINUATION, LEADER, SAYING, SURE_STOP, TITLE
from perceptext.text.words cimport GLUED, MARGIN, NEW_LINE, Words, is_stop

@cython.final
cdef class Boundaries:
    cdef Words words
    cdef unsigned char[::1] opens
    cdef signed char[::1] _weights
    cdef Cues _cues
    cdef Items _items

    cdef void mark(self) noexcept nogil
    cdef void mark_one(self) noexcept nogil
