"""Finding the texts that hold a character of some scripts."""

from termbag.base.arrays import Bytes, Int64s
from termbag.kernels.jit.blocks import BLOCK
from termbag.kernels.jit.decorators import inline, kernel
from termbag.kernels.jit.instructions import bytes_at
from termbag.kernels.jit.masks import range_mask
from termbag.kernels.texts import UTF8, WIDTH, TextPointers, read_character

_LATIN_1 = 1
_FIRST_LEAD_OF_THREE = 0xE0


@inline
def _has_only_short_characters(text: Bytes) -> bool:
    """Whether UTF-8 is seen at a glance to stay below U+0800."""
    if len(text) < BLOCK:
        return False
    leads = range_mask(text, len(text) - BLOCK, _FIRST_LEAD_OF_THREE, 256)
    for at in range(0, len(text) - BLOCK, BLOCK):
        leads |= range_mask(text, at, _FIRST_LEAD_OF_THREE, 256)
    return not leads


@inline
def _holds(text: Bytes, width: int, wanted: Bytes) -> bool:
    if width == _LATIN_1 or (width == UTF8 and _has_only_short_characters(text)):
        return False
    at = 0
    while at < len(text):
        point, at = read_character(text, at, width)
        if point < len(wanted) and wanted[point]:
            return True
    return False


@kernel
def list_holders(texts: TextPointers, wanted: Bytes, rows: Int64s) -> int:
    """List and count the texts with a code point that `wanted` flags. None is below U+0800."""
    count = 0
    for index in range(len(texts.forms)):
        text = bytes_at(texts.addresses[index], texts.sizes[index])
        rows[count] = index
        count += _holds(text, texts.forms[index] & WIDTH, wanted)
    return count
