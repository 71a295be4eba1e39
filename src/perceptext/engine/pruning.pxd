from perceptext.engine.index cimport Index
from perceptext.engine.learner cimport Learner

cpdef double bar(double[::1] sizes, Py_ssize_t most) except -1
cpdef double[::1] peaks(Learner learner, Py_ssize_t rows, bint live)
