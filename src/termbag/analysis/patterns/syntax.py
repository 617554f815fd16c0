"""A token pattern as a small tree, made from `re`'s own parse.

The parser is private to `re`. Only this module knows it, and refuses whatever it does not know.
"""

import functools
import importlib
import re
import sys
from dataclasses import dataclass
from typing import Any, TypeAlias

UNLIMITED = sys.maxsize
TOO_LARGE = "is too large for the automaton"

_FLAG_LETTERS = {re.ASCII: "a", re.IGNORECASE: "i"}
_CATEGORIES = {
    "CATEGORY_DIGIT": r"\d",
    "CATEGORY_NOT_DIGIT": r"\D",
    "CATEGORY_SPACE": r"\s",
    "CATEGORY_NOT_SPACE": r"\S",
    "CATEGORY_WORD": r"\w",
    "CATEGORY_NOT_WORD": r"\W",
}


class UnsupportedPatternError(Exception):
    """Only `re` can run the pattern. The message completes "token_pattern ..."."""


@dataclass(frozen=True)
class Character:
    """One character of a class."""

    ranges: tuple[tuple[int, int], ...] = ()  # the first and last code point of each
    categories: tuple[str, ...] = ()
    negated: bool = False
    flags: str = ""

    @property
    def source(self) -> str:
        """The class as a regular expression, so that `re` can be asked what is in it."""
        flags = f"(?{self.flags})" if self.flags else ""
        ranges = [
            rf"\U{first:08x}" if first == last else rf"\U{first:08x}-\U{last:08x}"
            for first, last in self.ranges
        ]
        return f"{flags}[{'^' * self.negated}{''.join([*ranges, *self.categories])}]"


@dataclass(frozen=True)
class Series:
    parts: tuple["Tree", ...]


@dataclass(frozen=True)
class Choice:
    options: tuple["Tree", ...]  # the earlier is preferred


@dataclass(frozen=True)
class Repeat:
    body: "Tree"
    least: int
    most: int
    greedy: bool


@dataclass(frozen=True)
class LookAhead:
    body: "Tree"
    wanted: bool


@dataclass(frozen=True)
class LookBehind:
    character: Character
    wanted: bool


@dataclass(frozen=True)
class Token:
    """The part of a match that `findall` returns. A tree has one, which is never empty."""

    body: "Tree"


Tree: TypeAlias = Character | Series | Choice | Repeat | LookAhead | LookBehind | Token

ANY = Character(categories=(r"\s", r"\S"))
WORD = Character(categories=(r"\w",))
_NEWLINE = Character(((ord("\n"), ord("\n")),))
_NOT_NEWLINE = Character(_NEWLINE.ranges, negated=True)


def word_boundary(word: Character = WORD, wanted: bool = True) -> Tree:
    r"""`\b`, or `\B` if a boundary is not wanted."""
    after_word = Series((LookBehind(word, True), LookAhead(word, not wanted)))
    after_other = Series((LookBehind(word, False), LookAhead(word, wanted)))
    return Choice((after_word, after_other))


def _anchor(name: str, flags: int) -> Tree:
    if name in ("AT_BOUNDARY", "AT_NON_BOUNDARY"):
        word = Character(categories=WORD.categories, flags="a" if flags & re.ASCII else "")
        return word_boundary(word, name == "AT_BOUNDARY")
    start = LookBehind(ANY, False)
    end = LookAhead(ANY, False)
    anchors: dict[str, Tree] = {"AT_BEGINNING_STRING": start, "AT_END_STRING": end}
    if flags & re.MULTILINE:
        anchors["AT_BEGINNING"] = LookBehind(_NOT_NEWLINE, False)
        anchors["AT_END"] = LookAhead(_NOT_NEWLINE, False)
    else:
        anchors["AT_BEGINNING"] = start
        anchors["AT_END"] = Choice((end, LookAhead(Series((_NEWLINE, end)), True)))
    return anchors[name]


def _character(members: list[tuple[str, Any]], flags: int) -> Character:
    ranges = []
    categories = []
    negated = False
    for member in members:
        match member:
            case "LITERAL", int(point):
                ranges.append((point, point))
            case "RANGE", (int(first), int(last)):
                ranges.append((first, last))
            case "CATEGORY", category:
                categories.append(_CATEGORIES[category.name])
            case "NEGATE", None:
                negated = True
            case _:
                raise ValueError(member)
    letters = "".join(letter for flag, letter in _FLAG_LETTERS.items() if flags & flag)
    return Character(tuple(ranges), tuple(categories), negated, letters)


def _can_be_empty(parsed: Any) -> bool:
    return bool(parsed.getwidth()[0] == 0)


def _repeat(parsed: Any, least: int, most: int, greedy: bool, flags: int) -> Repeat:
    if most > 1 and _can_be_empty(parsed):
        raise UnsupportedPatternError("repeats something that can be empty")
    if most == _parser().MAXREPEAT:
        most = UNLIMITED
    return Repeat(_series(parsed, flags), int(least), int(most), greedy)


def _look_around(parsed: Any, direction: int, wanted: bool, flags: int) -> Tree:
    body = _series(parsed, flags)
    if direction > 0:
        return LookAhead(body, wanted)
    if not isinstance(body, Character):
        raise UnsupportedPatternError("looks behind at more than one character")
    return LookBehind(body, wanted)


def _item(name: str, value: Any, flags: int, is_certain: bool) -> Tree:
    match name, value:
        case "LITERAL", _:
            return _character([(name, value)], flags)
        case "NOT_LITERAL", _:
            return _character([("NEGATE", None), ("LITERAL", value)], flags)
        case "IN", _:
            return _character([(kind.name, member) for kind, member in value], flags)
        case "ANY", None:
            return ANY if flags & re.DOTALL else _NOT_NEWLINE
        case "AT", _:
            return _anchor(value.name, flags)
        case "BRANCH", (None, options):
            return Choice(tuple(_series(option, flags) for option in options))
        case "MAX_REPEAT" | "MIN_REPEAT", (least, most, body):
            return _repeat(body, least, most, name == "MAX_REPEAT", flags)
        case "ASSERT" | "ASSERT_NOT", (direction, body):
            return _look_around(body, direction, name == "ASSERT", flags)
        case "SUBPATTERN", (None, added, removed, body):
            if added & (re.ASCII | re.UNICODE):  # `re` heeds these in matching, not in searching
                raise UnsupportedPatternError("sets the flag a or u for a part of itself")
            return _series(body, (flags | added) & ~removed, is_certain)
        case "SUBPATTERN", (1, 0, 0, body):
            if not is_certain or _can_be_empty(body):
                raise UnsupportedPatternError("has a group that can be empty, skipped or repeated")
            return Token(_series(body, flags))
    raise UnsupportedPatternError("has a back-reference, an atomic group or the like")


def _series(parsed: Any, flags: int, is_certain: bool = False) -> Tree:
    """`is_certain` says that every match goes through this part exactly once."""
    parts = [_item(kind.name, value, flags, is_certain) for kind, value in parsed]
    return parts[0] if len(parts) == 1 else Series(tuple(parts))


def _parser() -> Any:
    return importlib.import_module("re._parser")


def _tree(pattern: str) -> Tree:
    compiled = re.compile(pattern)
    if compiled.groups > 1:
        raise UnsupportedPatternError("has more than one group")
    parsed = _parser().parse(pattern)
    if _can_be_empty(parsed):
        raise UnsupportedPatternError("can match the empty string")
    tree = _series(parsed, compiled.flags, is_certain=True)
    return tree if compiled.groups else Token(tree)


@functools.lru_cache(maxsize=256)
def parse(pattern: str) -> Tree:
    """The pattern's tree. Raises UnsupportedPatternError if it has none."""
    try:
        return _tree(pattern)
    except UnsupportedPatternError:
        raise
    except Exception as error:  # the parser has changed, or `re` will say what is wrong
        raise UnsupportedPatternError("could not be analyzed") from error
