"""A piece of a large file, which one process can read while others read the rest.

A piece may lack what one reading learns from the file before it, such as its encoding. So it is
read only while it is plainly sound. After any `DataError`, the file must be read whole instead:
that reading alone refuses a file, and names the line.
"""

import bisect
import itertools
from collections.abc import Sequence
from typing import IO, NamedTuple

from termbag.errors import DataError

_LONGEST_SEARCH = 1 << 24  # bytes, for the end of a line


def whole_only_error(name: str) -> DataError:
    return DataError(f"{name} cannot be read in pieces. Read it whole.")


class Window:
    """The next so many bytes of a stream."""

    def __init__(self, stream: IO[bytes], size: int) -> None:
        self._stream = stream
        self._left = size

    def read(self, most: int) -> bytes:
        return self._taken(self._stream.read(min(most, self._left)))

    def readline(self, most: int) -> bytes:
        return self._taken(self._stream.readline(min(most, self._left)))

    def _taken(self, content: bytes) -> bytes:
        self._left -= len(content)
        return content


def _line_start(stream: IO[bytes], offset: int, name: str) -> int:
    """Where the first line starts that is not before `offset`, or else where the file ends."""
    if not offset:
        return 0
    stream.seek(offset - 1)
    rest = stream.readline(_LONGEST_SEARCH)
    if len(rest) == _LONGEST_SEARCH:
        raise whole_only_error(name)
    return offset - 1 + len(rest)


class Piece(NamedTuple):
    """One of a file's `total` pieces. Together they hold each line or row group once."""

    number: int  # from 0
    total: int
    earlier: int = 0  # the rows or lines before it, once they have been counted

    def _bounds(self, size: int) -> tuple[int, int]:
        return size * self.number // self.total, size * (self.number + 1) // self.total

    def lines(self, stream: IO[bytes], size: int, name: str) -> Window:
        """The lines that start in its share of the file's bytes."""
        start, stop = (_line_start(stream, offset, name) for offset in self._bounds(size))
        stream.seek(start)
        return Window(stream, stop - start)

    def row_groups(self, sizes: Sequence[int]) -> range:
        """The groups, of so many rows each, whose middle is in its share of the rows."""
        starts = itertools.accumulate(sizes, initial=0)
        middles = [start + size // 2 for start, size in zip(starts, sizes, strict=False)]
        return range(*(bisect.bisect_left(middles, row) for row in self._bounds(sum(sizes) + 1)))
