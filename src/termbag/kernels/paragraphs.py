"""Putting a separator in the place of each blank line."""

from termbag.kernels.editing import (
    NOWHERE,
    Edits,
    Text,
    is_among,
    keep,
    next_among,
    note_edit,
    separate,
    text_at,
    unit_at,
)
from termbag.kernels.jit.decorators import inline, kernel
from termbag.kernels.texts import TextPointers

_LINE_FEED = ord("\n")
_BLANKS = tuple(b" \t\r\f")


@inline
def _mark(text: Text, edits: Edits, end: int) -> int:
    """Append the edited text. Return the new end, or NOWHERE if it has no blank line."""
    kept = 0  # the text before this position has been dealt with
    start = next_among(text, 0, (_LINE_FEED,))
    while start < text.length:
        stop = start + 1
        while is_among(unit_at(text, stop), _BLANKS):
            stop += 1
        if unit_at(text, stop) == _LINE_FEED:
            end = separate(edits, keep(text, kept, start, edits, end))
            kept = stop + 1
        start = next_among(text, max(stop, kept), (_LINE_FEED,))
    return keep(text, kept, text.length, edits, end) if kept else NOWHERE


@kernel
def mark_blank_lines(texts: TextPointers, edits: Edits) -> int:
    """Edit and count the texts that have blank lines."""
    count = edits.offsets[0] = 0
    for row in range(len(texts.forms)):
        end = _mark(text_at(texts, row), edits, edits.offsets[count])
        count = note_edit(edits, count, row, end)
    return count
