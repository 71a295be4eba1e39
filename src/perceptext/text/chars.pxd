cdef unsigned int FOLDED, KNOWN, LETTER, UPPER, DIGIT, MARK, SPACE, INVISIBLE, SYMBOL, UNSPACED
cdef unsigned int UNSTABLE, FOLLOWS
cdef unsigned int[::1] TRAITS, OTHER_CASE

cdef void look_up(unsigned int code) except *
