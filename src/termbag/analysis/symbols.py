"""Which characters are symbols, and how each language writes them."""

import unicodedata

import numpy as np

from termbag.base.arrays import Int64s
from termbag.kernels import symbols as kernels
from termbag.kernels.jit.blocks import PUNCTUATION, SPACE

# These are part of a word in some company only.
JOINERS = {
    **dict.fromkeys("'’ʼ", kernels.APOSTROPHE),
    "+": kernels.PLUS,
    ",": kernels.COMMA,
    "#": kernels.HASH,
    ".": kernels.FULL_STOP,
}
REGIONAL_INDICATORS = range(0x1F1E6, 0x1F200)
# Skin tones and the signs of gender vary an emoji, which counts as the same term.
EMOJI_MODIFIERS = "\U0001f3fb\U0001f3fc\U0001f3fd\U0001f3fe\U0001f3ff♀♂"
EMOJI_BLOCKS = (
    range(0x231A, 0x231C),  # watch, hourglass
    range(0x23E9, 0x23FB),  # clocks, media buttons
    range(0x2600, 0x27C0),  # miscellaneous symbols, dingbats
    range(0x2B50, 0x2B56),  # star, circle
    range(0x1F191, 0x1F19B),  # squared words
    range(0x1F300, 0x1F650),  # pictographs, faces
    range(0x1F680, 0x1F700),  # transport
    range(0x1F7E0, 0x1F7F1),  # coloured shapes
    range(0x1F90C, 0x1FA00),  # more pictographs
    range(0x1FA70, 0x1FB00),  # and more
)

# French and Italian names and phrases turn up in every language, so these always apply.
_ELISIONS = (
    "c d j l m n s t qu jusqu lorsqu puisqu quoiqu all coll dall dell nell sull un quell quest"
)
_TITLES = "mr mrs ms dr prof st sr jr sra mme mlle rev gen gov sen capt col lt sgt mt hr vs"
_APOSTROPHES = {"ca": kernels.SPLITS, "it": kernels.SPLITS, "tr": kernels.STARTS_SUFFIX}
_DECIMAL_COMMA = (
    "bg ca cs da de el es et fi fr hr hu id it lt lv nl no pl pt ro ru sk sl sr sv tr uk vi"
)


def is_emoji(character: str) -> bool:
    # Those newer than Python's Unicode are unassigned, and count too.
    in_block = any(ord(character) in block for block in EMOJI_BLOCKS)
    return in_block and unicodedata.category(character) in ("So", "Cn")


def _keys(words: str) -> Int64s:
    return np.array([int.from_bytes(word.encode()) for word in words.split()], np.int64)


def symbol_rules(language: str | None, marks_phrases: bool) -> kernels.SymbolRules:
    """The rules of the language with this code. With None, symbols are plain punctuation."""
    punctuation = PUNCTUATION if marks_phrases else SPACE
    keep_words = 0, kernels.FIRST_MARKER - 1, 0xFF, 0
    replace_markers = kernels.FIRST_MARKER, PUNCTUATION - kernels.FIRST_MARKER, 0, punctuation
    return kernels.SymbolRules(
        has_markers=language is not None,
        punctuation=punctuation,
        thousands=kernels.FULL_STOP if language in _DECIMAL_COMMA.split() else kernels.COMMA,
        apostrophe=_APOSTROPHES.get(language or "", kernels.JOINS),
        sweep=np.array([*keep_words, *replace_markers], np.uint8),
        elisions=_keys(_ELISIONS),
        titles=_keys(_TITLES),
    )
