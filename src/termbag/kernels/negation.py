"""Finding the word that each negator in a stream of words is about."""

from typing import NamedTuple

from termbag.base.arrays import Bytes, Int32s, Int64s
from termbag.kernels.jit.decorators import helper, inline, kernel
from termbag.kernels.scan import NEW_PHRASE, Stream

# The kinds of word.
CONTENT = 0
CANCELS = 1  # not only good
ENDS_CLAUSE = 2  # passt nicht und kratzt
OPENS = 3  # the ne of ne marche pas
PASSED_OVER = 4  # not a good. A negator reaches across the next four kinds too.
PARTITIVE = 5  # the de of pas de problème
AUXILIARY = 6  # the don of don't, where an apostrophe ends a word
CLITIC = 7  # its t
CLOSES = 8  # the plus of ne marche plus, which is a negator only there
FIRST_NEGATOR = 9  # negator n is of kind FIRST_NEGATOR + n. The first is what n't stands for.

_NOWHERE = -1


class Grammar(NamedTuple):
    """What the words of a stream do in a negation."""

    kinds: Bytes  # by a word's id
    may_follow: Bytes  # by a negator's number: whether it can stand after what it denies
    closing: int  # the number of the negator that a word which CLOSES stands for


class Negations(NamedTuple):
    """Where each negated word is, in rising order, and where its negator is."""

    places: Int64s
    negators: Bytes  # their numbers
    firsts: Int64s
    lasts: Int64s  # a negator is two words if don't was cut


@inline
def _kind_at(ids: Int32s, kinds: Bytes, at: int) -> int:
    """Where there is no word, the clause has ended."""
    return ENDS_CLAUSE if at == _NOWHERE else int(kinds[ids[at] & ~NEW_PHRASE])


@inline
def _next_word(ids: Int32s, kinds: Bytes, at: int, stop: int) -> int:
    """The nearest later word that is not passed over, unless punctuation comes first."""
    for other in range(at + 1, stop):
        if ids[other] & NEW_PHRASE:
            break
        if not PASSED_OVER <= _kind_at(ids, kinds, other) < FIRST_NEGATOR:
            return other
    return _NOWHERE


@inline
def _previous_word(ids: Int32s, kinds: Bytes, at: int, start: int) -> int:
    """The nearest earlier word that is not passed over, unless punctuation comes first."""
    while at > start and not ids[at] & NEW_PHRASE:
        at -= 1
        if not PASSED_OVER <= _kind_at(ids, kinds, at) < CLOSES:
            return at
    return _NOWHERE


@helper
def _negated_word(
    ids: Int32s, kinds: Bytes, at: int, start: int, stop: int, may_follow: bool
) -> int:
    """The word between `start` and `stop` that the negator at `at` denies, if there is one."""
    before = _previous_word(ids, kinds, at, start) if may_follow else _NOWHERE
    follows_content = _kind_at(ids, kinds, before) == CONTENT
    opener = _previous_word(ids, kinds, before, start) if follows_content else before
    is_opened = _kind_at(ids, kinds, opener) == OPENS
    if _kind_at(ids, kinds, at) == CLOSES and not is_opened:
        return _NOWHERE
    after = _next_word(ids, kinds, at, stop)
    if _kind_at(ids, kinds, after) == CANCELS:
        return _NOWHERE
    if _kind_at(ids, kinds, after) != CONTENT:
        return before if follows_content else _NOWHERE
    encloses_verb = is_opened and follows_content
    return before if encloses_verb and _kind_at(ids, kinds, at + 1) != PARTITIVE else after


@kernel
def find_negations(stream: Stream, grammar: Grammar, found: Negations) -> int:
    """Fill `found`, and return how many there are. No two overlap."""
    ids, offsets = stream
    kinds = grammar.kinds
    count = 0
    for text in range(1, len(offsets)):
        start = offsets[text - 1]  # the first word that is after every negation so far
        for at in range(offsets[text - 1], offsets[text]):
            kind = int(kinds[ids[at] & ~NEW_PHRASE])
            if kind < CLITIC or at < start:
                continue
            first = at
            negator = grammar.closing if kind == CLOSES else kind - FIRST_NEGATOR
            if kind == CLITIC:
                if at == start or _kind_at(ids, kinds, at - 1) != AUXILIARY:
                    continue
                first = at - 1
                negator = 0
            may_follow = grammar.may_follow[negator] != 0
            place = _negated_word(ids, kinds, at, start, offsets[text], may_follow)
            if place != _NOWHERE:
                found.places[count] = place
                found.negators[count] = negator
                found.firsts[count] = first
                found.lasts[count] = at
                count += 1
                start = max(place, at) + 1
    return count


@kernel
def mark_used(stream: Stream, is_used: Bytes) -> None:
    """Set the flag of each id in the stream."""
    for at in range(stream.offsets[len(stream.offsets) - 1]):
        is_used[stream.ids[at] & ~NEW_PHRASE] = 1
