"""One short text, such as a query. So few of its terms repeat that they are not worth interning."""

from termbag.base.arrays import Bytes, Int32s, Int64s, Numbers, UInt64s
from termbag.kernels.cells import COUNT_BITS
from termbag.kernels.fold import FoldTable
from termbag.kernels.intern import copy_string
from termbag.kernels.jit.decorators import built_for, inline, python_kernel
from termbag.kernels.jit.instructions import SLACK, copy
from termbag.kernels.rows import NO_COLUMN, add_up_row, cell_key
from termbag.kernels.scan import DONE, Scratch, Stream, fold_group, split_words
from termbag.kernels.sorting import sort_by_high_bits
from termbag.kernels.symbols import SymbolRules, settle_symbols
from termbag.kernels.texts import TextPointers
from termbag.kernels.words import TokenFilter, passes

GAVE_UP = -1
_BLANK = ord(" ")


@inline
def _close_up(scratch: Scratch, words: int, token_filter: TokenFilter) -> int:
    """Leave the words that pass, a blank after each, and their starts in `edges`. Count them."""
    folded, edges = scratch
    kept = end = 0
    for word in range(words):
        start = edges[2 * word]
        size = edges[2 * word + 1] - start
        if passes(token_filter, folded, start, size):
            copy(folded, end, folded, start, size)
            folded[end + size] = _BLANK
            edges[kept] = end
            kept += 1
            end += size + 1
    edges[kept] = end
    return kept


@python_kernel
def list_terms(
    text: TextPointers, folding: FoldTable, symbols: SymbolRules, scratch: Scratch,
    token_filter: TokenFilter, low: int, high: int, data: Bytes, offsets: Int64s,
) -> tuple[int, int]:  # fmt: skip
    """Write the word n-grams of one text. Return how many there are, or GAVE_UP, and its length."""
    _, size, obstacle = fold_group(text, 0, folding, scratch.folded, offsets)
    if obstacle != DONE:
        return GAVE_UP, 0
    settle_symbols(scratch.folded, size, symbols)
    words = _close_up(scratch, split_words(scratch, size, offsets, 1, 0, True), token_filter)
    terms = end = offsets[0] = 0
    for n in range(low, min(high, words) + 1):
        for first in range(words - n + 1):
            start = scratch.edges[first]
            size = scratch.edges[first + n] - 1 - start
            if end + size + SLACK > len(data) or terms + 1 == len(offsets):
                return GAVE_UP, 0
            copy_string(data, end, scratch.folded, start, size)
            terms += 1
            offsets[terms] = end = end + size
    return terms, words


@python_kernel
@built_for("int32", "int64", "float32", "float64")
def fill_row(columns: Int32s, signed: bool, keys: UInt64s, indices: Int32s, counts: Numbers) -> int:
    """Write the sorted row of terms with these columns. Return how many cells it has."""
    size = 0
    for term in range(len(columns)):
        keys[size] = cell_key(columns[term], 1)
        size += columns[term] != NO_COLUMN
    sort_by_high_bits(keys, size, COUNT_BITS)
    return add_up_row(keys, size, signed, indices, counts)


@inline
def _are_same(data: Bytes, offsets: Int64s, left: int, right: int) -> bool:
    size = offsets[left + 1] - offsets[left]
    if size != offsets[right + 1] - offsets[right]:
        return False
    at = 0
    while at < size and data[offsets[left] + at] == data[offsets[right] + at]:
        at += 1
    return bool(at == size)


@python_kernel
def number_by_first(data: Bytes, offsets: Int64s, stream: Stream) -> None:
    """Make a stream of one text, in which each term's id is the index of its first occurrence."""
    for term in range(len(stream.ids)):
        first = 0
        while not _are_same(data, offsets, first, term):
            first += 1
        stream.ids[term] = first
    stream.offsets[0] = 0
    stream.offsets[1] = len(stream.ids)
