cpdef double finite(object value) except? -1
