"""What the snippets of some queries look for: their terms, and their words in a row."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from termbag.analysis.analyzer import Analyzer
from termbag.analysis.parts import PART_MARK
from termbag.strings.batches import Texts
from termbag.strings.interner import Interner
from termbag.strings.packed import Strings
from termbag.strings.ragged import running_total
from termbag.tasks.search.operators import Parsed, parse
from termbag.tasks.search.questions import LONE_HAN, phrase_of, words_of

Run = tuple[tuple[str, bool], ...]  # words in a row, and whether each is a prefix


class _Target(NamedTuple):
    sought: str | Run
    group: int  # the word or clause of its query that it stands for
    is_fallback: bool = False
    is_excluded: bool = False


class _Reading(NamedTuple):
    """One query, before its pieces are turned into terms."""

    pieces: list[tuple[str, bool]]  # and whether each is excluded
    runs: list[tuple[Run, bool]]


class Targets:
    """Query i has the targets from `offsets[i]` up to `offsets[i + 1]`.

    Attributes:
        keys: What each target is: a number in `terms`, or after those, in `runs`.
        groups: A fallback counts only in a text that has nothing else of its group. So the parts
            of a word are marked if the word itself is absent.
        lengths: For each key, how many words it takes.
        letters: For each key, the letters to mark within its word, or "" for all of it.
    """

    def __init__(self, analyzer: Analyzer, queries: Sequence[str], operators: bool) -> None:
        by_query = list(_targets_of(analyzer, queries, operators))
        targets = list(itertools.chain.from_iterable(by_query))
        distinct = dict.fromkeys(target.sought for target in targets)
        terms = [each for each in distinct if isinstance(each, str)]
        self.terms = Interner.of(Strings.of(terms))
        self.runs = [each for each in distinct if not isinstance(each, str)]
        keys = {sought: key for key, sought in enumerate([*terms, *self.runs])}

        self.offsets = running_total(np.array([len(each) for each in by_query], np.int64))
        self.keys = np.array([keys[target.sought] for target in targets], np.int64)
        self.groups = np.array([target.group for target in targets], np.int64)
        self.is_fallback = np.array([target.is_fallback for target in targets], bool)
        self.is_excluded = np.array([target.is_excluded for target in targets], bool)
        self.lengths = np.array([1] * len(terms) + [len(run) for run in self.runs], np.int64)
        self.letters = [_letters_of(analyzer, term) for term in terms] + [""] * len(self.runs)


def _is_part(analyzer: Analyzer, term: str) -> bool:
    return analyzer.parts is not None and term.startswith(PART_MARK)


def _letters_of(analyzer: Analyzer, term: str) -> str:
    if _is_part(analyzer, term):
        return term.removeprefix(PART_MARK).strip()
    return "" if analyzer.unit == "word" else term.strip()


def _read(analyzer: Analyzer, query: str, operators: bool) -> _Reading:
    plain, clauses = parse(query) if operators else Parsed(query, [])
    plain_pieces = [plain] if analyzer.parts is None else plain.split()
    reading = _Reading([(piece, False) for piece in plain_pieces], [])
    for clause in clauses:
        words, prefixes = phrase_of(clause.text, analyzer)
        if not words:
            continue
        is_one_term = len(words) == 1 and analyzer.unit == "word"
        is_character = is_one_term and analyzer.parts is not None and LONE_HAN.fullmatch(words[0])
        if is_character or (is_one_term and not clause.is_exact):  # its other forms count too
            reading.pieces.append((clause.text, clause.is_excluded))
        if not is_character:
            reading.runs.append((tuple(zip(words, prefixes, strict=True)), clause.is_excluded))
    return reading


def _targets_of(
    analyzer: Analyzer, queries: Sequence[str], operators: bool
) -> Iterator[list[_Target]]:
    readings = [_read(analyzer, query, operators) for query in queries]
    pieces = Texts.of(piece for reading in readings for piece, _ in reading.pieces)
    term_lists = analyzer.token_lists([pieces])
    for reading in readings:
        targets = []
        for group, (_, is_excluded) in enumerate(reading.pieces):
            for term in dict.fromkeys(next(term_lists)):
                is_part = _is_part(analyzer, term)
                if not (is_part and is_excluded):
                    targets.append(_Target(term, group, is_part, is_excluded))
        for group, (run, is_excluded) in enumerate(reading.runs, len(reading.pieces)):
            targets.append(_Target(run, group, is_excluded=is_excluded))
        if all(target.is_excluded for target in targets):
            plain = " ".join(piece for piece, is_excluded in reading.pieces if not is_excluded)
            targets = _as_it_stands(analyzer, plain) + targets
        yield targets


def _as_it_stands(analyzer: Analyzer, query: str) -> list[_Target]:
    """For a query of stop words: all of them in a row, or failing that each by itself."""
    run = tuple((word, False) for word in words_of(Texts.of([query]), analyzer).to_list())
    if not run:
        return []
    alone = [_Target((word,), 0, is_fallback=True) for word in dict.fromkeys(run)]
    return [_Target(run, 0), *alone]
