"""The words of the documents that a search may find.

Filters are how products grant permissions, so nothing here depends on a hidden or removed document.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from termbag.base.arrays import Bytes, Int32s, Int64s
from termbag.kernels.concordance import Packed
from termbag.kernels.spelling import NOWHERE, Walk, count_visible, find_close_words, first_visible
from termbag.kernels.texts import LAST_CODE_POINT
from termbag.strings.packed import Strings
from termbag.tasks.search.collection import Collection
from termbag.tasks.search.segments import Content

_USUAL_CLOSE_WORDS = 256


class Occurrence(NamedTuple):
    """A word in a document."""

    text: Strings  # the document alone
    place: int  # how many words come before it


def _close_words(words: Packed, sought: Int32s, edits: int) -> Int64s:
    depths = len(sought) + edits + 2  # from 0 to the first at which every word is too long
    distances = np.empty(depths * (len(sought) + 1), np.int64)
    walk = Walk(np.empty(depths, np.int64), np.empty(depths, np.int64), distances)
    found = np.empty(_USUAL_CLOSE_WORDS, np.int64)
    while (count := find_close_words(words, sought, edits, walk, found)) > len(found):
        found = np.empty(count, np.int64)
    return found[:count]


class VisibleWords:
    """Looks words up in the live documents that pass the filters. They are spelled as indexed."""

    def __init__(self, collection: Collection, allowed: Bytes | None) -> None:
        self._parts: list[tuple[Content, Bytes]] = []  # empty flags stand for every document
        for segment, numbers in collection:
            flags = segment.live
            if allowed is not None:
                flags = allowed[numbers] & flags if len(flags) else allowed[numbers]
            self._parts.append((segment.content, flags))

    def has_documents(self) -> bool:
        return any(not len(flags) or flags.any() for _, flags in self._parts)

    def has_any_term(self, terms: Strings) -> bool:
        """Whether a document holds one of these terms, be it pruned or not."""
        return any(
            not len(flags) or flags[documents].any()
            for content, flags in self._parts
            for documents in content.counts.documents_with(terms)
        )

    def occurrences(self, word: str, is_prefix: bool = False) -> Iterator[Occurrence]:
        """One from each segment that has any."""
        beyond = word + chr(LAST_CODE_POINT if is_prefix else 0)
        for content, flags in self._parts:
            words = content.positions.words
            low = bisect_left(words, word)
            if low == len(words) or words[low] >= beyond:
                continue
            high = bisect_left(words, beyond, low) if is_prefix else low + 1
            document, place = first_visible(content.positions.inverted, low, high, flags)
            if document != NOWHERE:
                yield Occurrence(content.texts.between(document, document + 1), place)

    def close_to(self, word: str, edits: int) -> list[str]:
        """The words that are just so many edits away, commonest first."""
        sought = np.array([ord(character) for character in word], np.int32)
        totals: Counter[str] = Counter()
        for content, flags in self._parts:
            index = content.positions.inverted
            found = _close_words(index.words, sought, edits)
            counts = np.empty_like(found)
            count_visible(index, found, flags, counts)
            for number, count in zip(found.tolist(), counts.tolist(), strict=True):
                if count:
                    totals[content.positions.words[number]] += count
        return sorted(totals, key=lambda each: (-totals[each], each))
