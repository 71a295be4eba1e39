from perceptext.engine.learner cimport Example, Learner

cpdef void widen_margin(Learner learner, Example example, int truth, double margin, double give, double reach) noexcept nogil
