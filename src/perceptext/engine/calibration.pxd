cdef void softmax(double[::1] scores, Py_ssize_t labels, double sharpness) noexcept nogil
