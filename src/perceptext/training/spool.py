"""Turn any stream of examples into blocks that fit in memory and can be read again.

A small corpus is one block, in its own order. A large one waits in a temporary file, and each of
its blocks is an even sample of the whole, so that even a corpus sorted by label trains well.
"""

import marshal
import zlib
from collections.abc import Callable, Iterable, Iterator
from typing import IO, Self
lazy import tempfile

from perceptext.engine.random import Random

_SLICES = 256  # Per block.
_MARSHAL_VERSION = 2  # The last whose bytes depend on the values alone.


class Spool[T]:
    """Examples must be made of exact built-in types: no subclass of `str` or `tuple`.

    `weigh` gives an example's size, in whatever unit `block_weight` is in. `count` and `weight`
    are the totals of the corpus. Use it in a `with` block.
    """

    def __init__(
        self, examples: Iterable[T], weigh: Callable[[T], int], block_weight: int, seed: int
    ) -> None:
        self.count = self.weight = 0
        self._held: list[T] = []
        self._file: IO[bytes] | None = None
        self._slices: list[tuple[int, int, int, int]] = []  # Rank, tie-break, offset, length.
        self._random = Random(seed)
        limit = block_weight
        try:
            for example in examples:
                if self.weight >= limit:
                    self._spill()
                    limit = self.weight + block_weight
                self._held.append(example)
                self.count += 1
                self.weight += weigh(example)
            if self._file:
                self._spill()
        except BaseException:
            self.__exit__()
            raise
        self._slices.sort()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._file:
            self._file.close()

    def __len__(self) -> int:
        return len(self._slices) // _SLICES or 1

    def __getitem__(self, block: int) -> list[T]:
        if not self._file:
            return self._held
        examples = []
        for _, _, offset, length in self._slices[block * _SLICES : (block + 1) * _SLICES]:
            self._file.seek(offset)
            examples += marshal.loads(self._file.read(length))
        return examples

    def __iter__(self) -> Iterator[list[T]]:
        return map(self.__getitem__, range(len(self)))

    def fingerprint(self) -> int:
        """Return a checksum of the examples and their order."""
        checksum = 0
        for block in self:
            checksum = zlib.crc32(marshal.dumps(block, _MARSHAL_VERSION), checksum)
        return checksum

    def _spill(self) -> None:
        if not self._file:
            self._file = tempfile.TemporaryFile()  # noqa: SIM115
        shuffled = [self._held[at] for at in self._random.order(len(self._held))]
        for piece, rank in enumerate(self._random.order(_SLICES)):
            data = marshal.dumps(shuffled[piece::_SLICES], _MARSHAL_VERSION)
            self._slices.append((rank, self._random.bits(), self._file.tell(), len(data)))
            self._file.write(data)
        self._held = []
