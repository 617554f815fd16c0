"""What a person types into a search box: "a phrase", +word, -word and prefix*.

Nothing is a syntax error. What is no operator is plain text.
"""

import re
from typing import NamedTuple

_MARKS = re.compile(r'["“„«*]|(?<!\S)[+-]')
_CLAUSE = re.compile(
    r"""
    (?<!\w) (?: (?<!\S) (?P<sign>[+-]) )? ["“„«] (?P<phrase> [^"“”„«»]* ) ["“”»]
    | (?<!\S) (?P<word_sign>[+-]) (?P<word> [^\s+\-"“„«] \S* )
    | (?<!\S) (?P<prefix> \S*? \w \*+ ) (?= [,.;:!?)]* (?!\S) )
    """,
    re.VERBOSE,
)
_WILDCARD = re.compile(r"\*+(?!\w)")


class Clause(NamedTuple):
    """Some words with an operator."""

    text: str
    is_required: bool
    is_excluded: bool
    is_exact: bool  # the words as they stand, and not their other forms


class Parsed(NamedTuple):
    plain: str  # what is left of the query
    clauses: list[Clause]


def may_have_operators(query: str) -> bool:
    return _MARKS.search(query) is not None


def cut_at_wildcards(text: str) -> list[str]:
    """The text before each `*` that ends a word or is one, and then the rest."""
    return _WILDCARD.split(text)


def parse(query: str) -> Parsed:
    clauses = []

    def take(found: re.Match[str]) -> str:
        sign, phrase, word_sign, word, prefix = found.groups()
        is_excluded = "-" in (sign, word_sign)
        is_required = not is_excluded and prefix is None
        text = phrase or word or prefix or ""
        clauses.append(Clause(text, is_required, is_excluded, word is None or "*" in word))
        return " "

    return Parsed(_CLAUSE.sub(take, query), clauses)
