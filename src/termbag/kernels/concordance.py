"""Finding a phrase in a stream of words, and cutting texts at blanks to find where it stands."""

from typing import NamedTuple

from termbag.base.arrays import Bytes, Int64s
from termbag.kernels.jit.decorators import inline, kernel
from termbag.kernels.scan import NEW_PHRASE, Stream


class Ranges(NamedTuple):
    """Range i is the bytes from `starts[i]` up to `stops[i]` of some buffer."""

    starts: Int64s
    stops: Int64s


@inline
def _is_blank(byte: int) -> bool:
    return byte == ord(" ") or ord("\t") <= byte <= ord("\r")


@kernel
def cut_at_blanks(data: Bytes, ranges: Ranges, least: int, pieces: Ranges, firsts: Int64s) -> int:
    """Cut each range at the first blank after every `least` bytes, and count the pieces.

    Range i has the pieces from `firsts[i]` on. No piece begins with a blank.
    """
    count = 0
    for index in range(len(ranges.starts)):
        firsts[index] = count
        at = ranges.starts[index]
        stop = ranges.stops[index]
        while at < stop:
            if _is_blank(data[at]):
                at += 1
                continue
            pieces.starts[count] = at
            at = min(at + least, stop)
            while at < stop and not _is_blank(data[at]):
                at += 1
            pieces.stops[count] = at
            count += 1
    firsts[len(ranges.starts)] = count
    return count


@inline
def _goes_on(stream: Stream, at: int, fits: Bytes, length: int, crosses: bool) -> bool:
    words = len(fits) // length
    for step in range(1, length):
        word = stream.ids[at + step]
        if not fits[step * words + (word & ~NEW_PHRASE)] or (word < 0 and not crosses):
            return False
    return True


@kernel
def find_phrase(stream: Stream, fits: Bytes, length: int, crosses: bool, hits: Int64s) -> int:
    """List and count the places in the stream at which a phrase of `length` words begins.

    `fits` has a row for each word of the phrase, which flags the ids that may stand there.
    `crosses` lets punctuation stand between the words.
    """
    count = 0
    for text in range(len(stream.offsets) - 1):
        for at in range(stream.offsets[text], stream.offsets[text + 1] - length + 1):
            if fits[stream.ids[at] & ~NEW_PHRASE] and _goes_on(stream, at, fits, length, crosses):
                hits[count] = at
                count += 1
    return count
