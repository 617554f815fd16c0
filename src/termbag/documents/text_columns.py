"""Which of a table's columns may be its text, when no name tells."""

import re
import statistics
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from termbag.documents.prose import holds_prose, is_prose

_MOST_CHOICES = 12  # of a scale or a closed question
_LONGEST_NAME = 6  # words, of a usual name, address or choice
_LEAST_SHARE_OF_PHRASES = 0.25
_SHARE_OF_NAMES = 0.8
_LONGEST_HEADING = 3  # words; a longer one is a question
_SAMPLE_CHARACTERS = 300
# Headings of what describes a text, in English, German, French, Spanish, Italian and Portuguese.
_DESCRIPTIVE_HEADING = re.compile(
    r"\b(titles?|headline|heading|subject|(full|user)?name|author|address|street|category"
    r"|titel|überschrift|betreff|autor|adresse|anschrift|strasse|kategorie"
    r"|titre|objet|nom|auteur|catégorie|t[ií]tulo|asunto|nombre|dirección|categor[ií]a"
    r"|titolo|oggetto|nome|autore|indirizzo|assunto|endereço)\b"
)


class TextColumns(NamedTuple):
    """One candidate is the text. Of several, only the user can choose."""

    candidates: list[str]
    passed_over: list[str]  # they have phrases too, but are titles, names, addresses or categories


def text_columns(samples: Mapping[str, Iterable[Any]]) -> TextColumns:
    """From each column's first values. There is no candidate unless some column holds prose."""
    cells = {name: _filled(values) for name, values in samples.items()}
    with_prose = [name for name in cells if holds_prose(cells[name])]
    if not with_prose:
        return TextColumns([], [])
    wordy = [name for name in cells if name in with_prose or _holds_short_answers(cells[name])]
    longest = max(wordy, key=lambda name: statistics.fmean(map(len, cells[name])))
    candidates = [name for name in wordy if name == longest or not _describes(name, cells[name])]
    if longest not in with_prose or _describes(longest, cells[longest]):  # then no text is obvious
        candidates = [name for name in wordy if name in with_prose or name in candidates]
    return TextColumns(candidates, [name for name in wordy if name not in candidates])


def _filled(values: Iterable[Any]) -> list[str]:
    texts = (value.strip()[:_SAMPLE_CHARACTERS] for value in values if isinstance(value, str))
    return list(filter(None, texts))


def _is_phrase(cell: str) -> bool:
    words = cell.split()
    return is_prose(cell) or (len(words) > 1 and any(map(_is_small_word, words)))


def _is_small_word(word: str) -> bool:
    return word.isalpha() and word.islower()


def _holds_short_answers(cells: list[str]) -> bool:
    """Each answer counts once, since most people may have written "no" or "-"."""
    answers = set(cells)
    phrases = sum(map(_is_phrase, answers))
    return phrases >= _LEAST_SHARE_OF_PHRASES * len(answers) and any(map(is_prose, answers))


def _describes(heading: str, cells: list[str]) -> bool:
    """Whether the column holds titles, names, addresses or categories."""
    if _is_descriptive_heading(heading):
        return True
    distinct = set(cells)
    if statistics.median(len(cell.split()) for cell in distinct) > _LONGEST_NAME:
        return False
    are_choices = len(distinct) <= min(_MOST_CHOICES, len(cells) / 2)
    return are_choices or sum(map(_is_capitalized, distinct)) > _SHARE_OF_NAMES * len(distinct)


def _is_descriptive_heading(heading: str) -> bool:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]", " ", heading).casefold().split()
    is_question = "?" in heading or len(words) > _LONGEST_HEADING
    return not is_question and _DESCRIPTIVE_HEADING.search(" ".join(words)) is not None


def _is_capitalized(cell: str) -> bool:
    """As a name or an address is, apart from a short word such as "van" or "of"."""
    words = cell.split()
    capitals = sum(word[0].isupper() for word in words)
    has_small = any(_is_small_word(word.strip(".,!?")) and len(word) > 3 for word in words)
    return capitals > 1 and not has_small and not cell.isupper()
