from perceptext.text.chars cimport DIGIT, FOLDED, LETTER, UPPER
from perceptext.text.cues cimport Cues, last_word
from perceptext.text.verdicts cimport GOES_ON, STARTS, UNSURE, goes_on, in_aside, is_lower, sign
from perceptext.text.window cimport ABBREVIATION, ALNUM, CITED, CLIPPED, LEADER, MEASURE, RANK, SUBJECT, TITLE
from perceptext.text.words cimport GLUED, REACH, Words, dotted_classes, is_stop

cdef int after_stop(Cues cues, Words words, Py_ssize_t word) noexcept nogil
cdef int after_sure_stop(Cues cues, Words words, Py_ssize_t word) noexcept nogil
