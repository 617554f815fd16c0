"""Finding a phrase in a stream of words, and cutting texts at blanks to find where it stands."""

from typing import NamedTuple

from termbag.base.arrays import Bytes, Int64s
from termbag.kernels.editing import LOWER_CASE, is_alphanumeric, is_letter, text_at, unit_at
from termbag.kernels.jit.decorators import inline, kernel
from termbag.kernels.scan import NEW_PHRASE, Stream
from termbag.kernels.texts import TextPointers


class Ranges(NamedTuple):
    """Range i is the bytes from `starts[i]` up to `stops[i]` of some buffer."""

    starts: Int64s
    stops: Int64s


@inline
def _is_blank(unit: int) -> bool:
    return unit == ord(" ") or ord("\t") <= unit <= ord("\r")


@kernel
def cut_at_blanks(texts: TextPointers, least: Int64s, pieces: TextPointers, firsts: Int64s) -> int:
    """Cut text i at the first blank after every `least[i]` code units, and count the pieces.

    Text i has the pieces from `firsts[i]` on. Blanks are left out, unless a text is kept whole.
    """
    count = 0
    for row in range(len(texts.forms)):
        firsts[row] = count
        text = text_at(texts, row)
        at = 0
        while at < text.length:
            if _is_blank(unit_at(text, at)) and least[row] < text.length:
                at += 1
                continue
            start = at
            at = min(at + least[row], text.length)
            while at < text.length and not _is_blank(unit_at(text, at)):
                at += 1
            pieces.addresses[count] = texts.addresses[row] + (start << text.shift)
            pieces.sizes[count] = (at - start) << text.shift
            pieces.forms[count] = texts.forms[row]
            count += 1
    firsts[len(texts.forms)] = count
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
def _spot_in(piece: Bytes, row: int, words: Packed, stream: Stream, spans: Ranges) -> bool:
    at = 0
    for token in range(stream.offsets[row], stream.offsets[row + 1]):
        word = stream.ids[token]
        size = words.offsets[word + 1] - words.offsets[word]
        while at + size > len(piece) or not _stands_at(piece, at, words, word):
            if at + size >= len(piece) or not _is_punctuation(piece[at]):
                return False
            at += 1
        spans.starts[token] = at
        at += size
        spans.stops[token] = at
    while at < len(piece) and _is_punctuation(piece[at]):
        at += 1
    return at == len(piece)


@kernel
def spot_words(
    pieces: TextPointers, chosen: Int64s, words: Packed, stream: Stream, spans: Ranges, done: Bytes
) -> None:
    """Find each token within its piece, where a piece is just its words and ASCII punctuation."""
    for index in range(len(chosen)):
        row = chosen[index]
        done[index] = _spot_in(text_at(pieces, row).data, row, words, stream, spans)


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
