from perceptext.text.tokens cimport Tokens

cpdef void add_sentence(Tokens tokens, list words, Py_ssize_t columns, bint tagged) except *
