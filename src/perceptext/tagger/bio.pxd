cpdef bint may_follow(int opener, int label, int last) noexcept nogil
