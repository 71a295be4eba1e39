"""The rule that keeps BIO sequences valid, for the trainer and the decoder alike."""

import cython


@cython.ccall
@cython.nogil
@cython.exceptval(check=False)
def may_follow(opener: cython.int, label: cython.int, last: cython.int) -> cython.bint:
    """Say whether `label` may come after `last`. `opener` is its entry in `TagSet.openers`."""
    return opener < 0 or last in (opener, label)
