"""Finding a phrase in a stream of words, and cutting texts at blanks to find where it stands."""

from typing import NamedTuple

from termbag.base.arrays import Bytes, Int64s
from termbag.kernels.editing import LOWER_CASE, is_alphanumeric, is_letter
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


class Packed(NamedTuple):
    """The arrays of some Strings."""

    data: Bytes
    offsets: Int64s


@inline
def _is_punctuation(byte: int) -> bool:
    return byte < 0x80 and not is_alphanumeric(byte)


@inline
def _stands_at(data: Bytes, at: int, words: Packed, word: int) -> bool:
    """Whether a word's bytes stand here, with any ASCII letter in either case."""
    for place in range(words.offsets[word], words.offsets[word + 1]):
        byte = int(data[at])
        wanted = words.data[place]
        if byte != wanted and not (is_letter(byte) and byte | LOWER_CASE == wanted):
            return False
        at += 1
    return True


@inline
def _spot_in(piece: int, pieces: Packed, words: Packed, stream: Stream, spans: Ranges) -> bool:
    start = at = pieces.offsets[piece]
    stop = pieces.offsets[piece + 1]
    for token in range(stream.offsets[piece], stream.offsets[piece + 1]):
        word = stream.ids[token]
        size = words.offsets[word + 1] - words.offsets[word]
        while at + size > stop or not _stands_at(pieces.data, at, words, word):
            if at + size >= stop or not _is_punctuation(pieces.data[at]):
                return False
            at += 1
        spans.starts[token] = at - start
        at += size
        spans.stops[token] = at - start
    while at < stop and _is_punctuation(pieces.data[at]):
        at += 1
    return bool(at == stop)


@kernel
def spot_words(pieces: Packed, words: Packed, stream: Stream, spans: Ranges, done: Bytes) -> None:
    """Find each token within its piece, where a piece is just its words and ASCII punctuation."""
    for piece in range(len(done)):
        done[piece] = _spot_in(piece, pieces, words, stream, spans)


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
