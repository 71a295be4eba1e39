from perceptext.engine.learner cimport Example, Learner

cpdef void on_mistake(Learner learner, Example example, int truth, int guess, double rate) noexcept nogil
cpdef int rival_within(Learner learner, int truth, double margin) noexcept nogil

cpdef void widen_margin(Learner learner, Example example, int truth, double margin, double rate, double squared_norm) noexcept nogil
cdef void judge_each(Learner learner, Example example, unsigned char[::1] wanted, double rate, double squared_norm) noexcept nogil
