"""The part of a text that shows why it matched."""

import dataclasses
import re
from collections import Counter

from termbag.analysis.analyzer import Analyzer
from termbag.analysis.markup import StripMarkup
from termbag.analysis.parts import PART_MARK
from termbag.strings.batches import Texts

_PIECE = re.compile(r"[^\s!-/:-@\[-`{-~“”‘’«»—–…、。，]+")
_PIECE_WITH_SYMBOLS = re.compile(
    rf"{_PIECE.pattern}(?:(?:['’]|(?<=\d)[.,](?=\d)|(?<=\b\w)\.(?=\w\b)){_PIECE.pattern})*"
    r"(?:\+\+\d*|(?<=\b\w)#)?"
)
_SEARCHED_CHARACTERS = 200_000

Hit = tuple[int, int, str]  # start, stop, term


def _is_part(analyzer: Analyzer, term: str) -> bool:
    return analyzer.parts is not None and term.startswith(PART_MARK)


def _wanted_terms(analyzer: Analyzer, query: str, present: set[str]) -> set[str]:
    """The terms to mark. The parts of a word matter only if the text lacks the word itself."""
    pieces = query.split() if analyzer.parts is not None else [query]
    wanted: set[str] = set()
    for terms in analyzer.token_lists([Texts.of(pieces)]):
        shared = present.intersection(terms)
        wanted |= {term for term in shared if not _is_part(analyzer, term)} or shared
    return wanted


def _hits(analyzer: Analyzer, query: str, text: str) -> list[Hit]:
    """The analyzer does not keep positions, so it is asked about each piece of the text."""
    if analyzer.unit == "word":
        analyzer = dataclasses.replace(analyzer, ngrams=(1, 1), negation=())
    piece = _PIECE_WITH_SYMBOLS if analyzer.normalizing.symbols else _PIECE
    if any(isinstance(rewrite, StripMarkup) for rewrite in analyzer.rewrites):
        piece = re.compile(rf"<[^<>]*>|(?:{piece.pattern}|&(?:amp;)*#?\w+;)+")  # whole, to be known
    matches = list(re.finditer(r"\S+" if analyzer.token_pattern else piece, text))
    pieces = list(dict.fromkeys(match[0] for match in matches))
    found = list(analyzer.token_lists([Texts.of(pieces)]))
    wanted = _wanted_terms(analyzer, query, set().union(*found))
    terms_in = dict(zip(pieces, found, strict=True))
    hits = []
    for match in matches:
        terms = terms_in[match[0]]
        for term in set(terms).intersection(wanted):
            inner = []
            words = sum(not _is_part(analyzer, each) for each in terms)
            if words > 1 or _is_part(analyzer, term):
                letters = term[1:] if _is_part(analyzer, term) else term
                inner = list(re.finditer(re.escape(letters.strip()), match[0], re.IGNORECASE))
            spans = [(match.start() + each.start(), match.start() + each.end()) for each in inner]
            hits += [(start, stop, term) for start, stop in spans or [match.span()]]
    return sorted(hits)


def _best_start(hits: list[Hit], width: int) -> int:
    """Where the window with the most distinct terms begins."""
    inside: Counter[str] = Counter()
    best_start = 0
    most_terms = 0
    first = 0  # the first hit that is still inside the window
    for _, stop, term in hits:
        inside[term] += 1
        while first < len(hits) - 1 and hits[first][0] < stop - width and inside.total() > 1:
            inside -= Counter([hits[first][2]])
            first += 1
        if len(inside) > most_terms:
            best_start = hits[first][0]
            most_terms = len(inside)
    return best_start


def snippet(analyzer: Analyzer, query: str, text: str, width: int) -> list[tuple[str, bool]]:
    shown = " ".join(text[:_SEARCHED_CHARACTERS].split())
    hits = _hits(analyzer, query, shown)
    first_hit = _best_start(hits, width * 3 // 4)
    start = max(0, min(first_hit - width // 4, len(shown) - width))
    if start and (space := shown.find(" ", start - 1, first_hit)) >= 0:
        start = space + 1  # begin with a whole word
    stop = min(start + width, len(shown))
    pieces = [("…" * (start > 0), False)]
    at = start
    for hit_start, hit_stop, _ in hits:
        low = max(hit_start, at)
        high = min(hit_stop, stop)
        if low < high:
            pieces += [(shown[at:low], False), (shown[low:high], True)]
            at = high
    pieces.append((shown[at:stop] + "…" * (stop < len(shown)), False))
    return [piece for piece in pieces if piece[0]]
