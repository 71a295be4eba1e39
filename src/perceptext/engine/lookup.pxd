from perceptext.engine.index cimport Index

cdef void find_mixed(Index index, unsigned long long[::1] keys, int[::1] rows, Py_ssize_t count) noexcept nogil
