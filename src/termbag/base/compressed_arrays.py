"""A large array as zstd blocks, so that all threads can pack and unpack it.

A block holds the first byte of each of its elements, then the second of each, and so on. Small
numbers then leave long runs of zeros.
"""

import itertools
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from termbag.base.arrays import Bytes
from termbag.base.limits import EXPANSION_FACTOR
from termbag.base.threads import in_parallel

BLOCK_BYTES = 1 << 20
_LEVEL = 1


class Compressed(NamedTuple):
    """The blocks, end to end, and the size of each."""

    data: Bytes
    sizes: list[int]


def _codec() -> Any:
    import pyarrow as pa

    return pa.Codec("zstd", _LEVEL)


def _blocks(array: NDArray[Any]) -> list[Bytes]:
    """Views of the array's bytes, with a row for each element."""
    elements = array.view(np.uint8).reshape(-1, array.itemsize)
    step = BLOCK_BYTES // array.itemsize
    return [elements[start : start + step] for start in range(0, len(array), step)]


def compressed(array: NDArray[Any], threads: int | None) -> Compressed:
    """Zeros follow the blocks if they would otherwise expand by more than a reader allows."""

    def pack(block: Bytes) -> bytes:
        packed: bytes = _codec().compress(block.T.ravel(), asbytes=True)
        return packed

    blocks = in_parallel(pack, _blocks(array), threads)
    data = b"".join(blocks).ljust(array.nbytes // EXPANSION_FACTOR + 1, b"\0")
    return Compressed(np.frombuffer(data, np.uint8), list(map(len, blocks)))


def expanded(
    packed: Compressed, dtype: np.dtype[Any], length: int, threads: int | None
) -> NDArray[Any]:
    """The array again. A block that does not fill its place exactly is a ValueError."""
    array = np.empty(length, dtype)
    bounds = itertools.pairwise([0, *itertools.accumulate(packed.sizes)])
    sources = [packed.data[start:stop] for start, stop in bounds]

    def unpack(job: tuple[Bytes, Bytes]) -> None:
        source, block = job
        try:
            planes = np.frombuffer(_codec().decompress(source, block.size), np.uint8)
        except OSError as error:
            raise ValueError(str(error)) from None
        for byte, plane in enumerate(planes.reshape(dtype.itemsize, -1)):
            block[:, byte] = plane

    in_parallel(unpack, list(zip(sources, _blocks(array), strict=True)), threads)
    array.flags.writeable = False
    return array
