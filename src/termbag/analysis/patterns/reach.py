"""Whether a token pattern can give any word that fits a wildcard.

The pattern's tree is walked with the set of places in the wildcard that can be reached so far.
Look-arounds are taken to hold, since they may depend on the text around a word.
"""

import functools
import re
from collections.abc import Iterator

from termbag.analysis.patterns.syntax import (
    Character,
    Choice,
    Repeat,
    Series,
    Token,
    Tree,
    UnsupportedPatternError,
    parse,
)


def may_give(token_pattern: str, wildcard: str) -> bool:
    """False only if it is certain that no token fits."""
    try:
        (token,) = _tokens_in(parse(token_pattern))
    except UnsupportedPatternError:
        return True
    wildcard = re.sub(r"\*+", "*", wildcard)
    return len(wildcard) in _places_after(token.body, wildcard, _past_stars(wildcard, {0}))


def _tokens_in(tree: Tree) -> Iterator[Token]:
    if isinstance(tree, Token):
        yield tree
    elif isinstance(tree, Series):
        for part in tree.parts:
            yield from _tokens_in(part)


@functools.lru_cache(maxsize=1 << 12)
def _holds(members: Character, character: str) -> bool:
    return re.fullmatch(members.source, character) is not None


def _past_stars(wildcard: str, places: set[int]) -> set[int]:
    """A star may stand for nothing."""
    return places | {place + 1 for place in places if wildcard.startswith("*", place)}


def _places_after(tree: Tree, wildcard: str, places: set[int]) -> set[int]:
    match tree:
        case Character():
            inside = places - {len(wildcard)}
            stars = {place for place in inside if wildcard[place] == "*"}
            letters = {place + 1 for place in inside - stars if _holds(tree, wildcard[place])}
            return _past_stars(wildcard, stars | letters)
        case Series(parts):
            for part in parts:
                places = _places_after(part, wildcard, places)
            return places
        case Choice(options):
            return set().union(*(_places_after(option, wildcard, places) for option in options))
        case Repeat():
            return _places_after_repeat(tree, wildcard, places)
    return places


def _places_after_repeat(repeat: Repeat, wildcard: str, places: set[int]) -> set[int]:
    # A round that does not advance is spent on a star, so further rounds would change nothing.
    for _ in range(min(repeat.least, len(wildcard) + 1)):
        places = _places_after(repeat.body, wildcard, places)
    reached = set(places)
    for _ in range(repeat.most - repeat.least):
        places = _places_after(repeat.body, wildcard, places) - reached
        if not places:
            break
        reached |= places
    return reached
