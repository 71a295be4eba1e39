from perceptext.text.addresses cimport address_end, file_end, option_end, path_end, rooted_end
from perceptext.text.chars cimport DIGIT, LETTER, SPACE, SYMBOL, UPPER
from perceptext.text.hyphens cimport joins_code
from perceptext.text.markup cimport entity_end
from perceptext.text.window cimport ALNUM, ATTACHED, CLITIC, ELISION, EXCLAIMED, EXTENSION, FUNCTION_WORD, PREFIX, SLASHED, SUFFIX, UNIT, Window

cdef Py_ssize_t punctuation_end(Window text, Py_ssize_t at) noexcept nogil
cdef Py_ssize_t emoticon_end(Window text, Py_ssize_t at) noexcept nogil
cdef Py_ssize_t signed_end(Window text, Py_ssize_t at) noexcept nogil
cdef Py_ssize_t word_end(Window text, Py_ssize_t start) noexcept nogil
