"""Collocations: words that stand together more often than chance would have them."""

from collections.abc import Iterator
from typing import Any, NamedTuple, Unpack

import numpy as np
from numpy.typing import NDArray

from termbag.analysis.negation import ties
from termbag.analysis.non_answers import DropNonAnswers
from termbag.base.arrays import Floats, Int32s, Int64s
from termbag.base.checks import checked, whole
from termbag.base.limits import LONGEST_COLLOCATION, WIDEST_WINDOW
from termbag.base.wording import plural, sentences
from termbag.counting.columns import Vocabulary
from termbag.counting.neighbours import position_lists, some_lists, split_lists, symbols_of
from termbag.counting.words import all_words
from termbag.documents.conditions import Where
from termbag.documents.memory import TextInput
from termbag.errors import SettingError
from termbag.kernels.neighbours import PositionLists
from termbag.kernels.scan import NEW_PHRASE
from termbag.settings import NOT_WORD_BY_WORD, SettingArguments, names_in, shows_settings
from termbag.settings.values import ngram_range
from termbag.strings.batches import Texts
from termbag.strings.interner import number_distinct
from termbag.strings.ordering import sorted_order
from termbag.strings.packed import Strings
from termbag.strings.ragged import positions_in, running_total
from termbag.tables.cells import join_columns
from termbag.tables.table import Table
from termbag.tasks.context.running_text import RunningText, context_settings
from termbag.tasks.defaults import describe
from termbag.tasks.surface_forms import commonest_forms

_USUAL_WINDOW = 5
_UNFIT = (
    *(name for name in NOT_WORD_BY_WORD if name != "negation"),
    *names_in("vocabulary", "weights"),
)


class _Found(NamedTuple):
    phrases: Strings
    counts: Int64s
    scores: Floats


def association(both: Int64s, first: Int64s, second: Int64s, total: int) -> Floats:
    """Dunning's log-likelihood ratio, or 0 where `both` is no more than chance would give.

    Of `total` cases, `first` have one property, `second` have another, and `both` have the two.
    """
    scores = np.zeros(len(both))
    drawn = np.flatnonzero(both * total > first * second)
    both = both[drawn]
    first = first[drawn]
    second = second[drawn]
    for observed, row, column in (
        (both, first, second),
        (first - both, first, total - second),
        (second - both, total - first, second),
        (total - first - second + both, total - first, total - second),
    ):
        scores[drawn] += 2 * observed * np.log(observed.clip(1) * total / (row * column))
    return scores


def _best(scores: Floats, top: int) -> Int64s:
    """Where the `top` positive scores are, and any that tie with the last."""
    least = np.partition(scores, -top)[-top] if len(scores) > top else 0
    return np.flatnonzero((scores > 0) & (scores >= least))


def _all_positions(lists: PositionLists) -> Int32s:
    return lists.positions[positions_in(lists.starts, lists.counts)]


def _commonest_spellings(text: RunningText, lists: PositionLists, size: int) -> Strings:
    """Each phrase as it is most often written. A tie goes to the spelling that comes first."""
    words = text.words
    occurrences = _all_positions(lists)
    ids = words.stream.ids[occurrences[:, None] + np.arange(size)].ravel() & ~NEW_PHRASE
    offsets = running_total(lists.counts)
    spellings = PositionLists(
        np.arange(0, len(ids), size, dtype=np.int32), offsets[:-1], lists.counts
    )
    for distance in range(size):
        spellings = split_lists(ids, len(words.words), spellings, distance, 1, 1)
    spellings = some_lists(spellings, spellings.positions[spellings.starts].argsort())
    phrases = offsets.searchsorted(spellings.starts, "right") - 1
    commonest = commonest_forms(phrases.astype(np.int32), spellings.counts)
    starts = spellings.positions[spellings.starts[commonest]]
    parts: list[Any] = []
    for distance in range(size):
        parts += [" ", words.words.take(ids[starts + distance])]
    return join_columns(parts[1:])


def symbols_by_word(text: RunningText) -> tuple[Int32s, int, int]:
    """The stems' ids, then one for each dropped word, negators first.

    Also how many of those symbols a phrase may start or end with, and how many there are.
    """
    symbols = text.by_word(text.stem_of_term, -1)
    negations = text.negations
    is_negator = np.zeros(len(symbols), bool)
    for positions in (negations.firsts, negations.lasts):
        is_negator[text.words.stream.ids[positions] & ~NEW_PHRASE] = True
    negators = np.flatnonzero((symbols < 0) & is_negator)
    dropped = np.append(negators, np.flatnonzero((symbols < 0) & ~is_negator))
    stems = len(text.stems)
    symbols[dropped] = stems + np.arange(len(dropped))
    return symbols, stems + len(negators), stems + len(dropped)


class Edges:
    """Where a phrase may stand: it holds all of a negation or none of it."""

    def __init__(self, text: RunningText) -> None:
        self._ids = text.words.stream.ids
        self._is_kept = text.words.term_of_word >= 0
        self.is_tied = ties(text.negations, len(self._ids))

    def keep_negations_whole(self, starts: NDArray[Any], size: int) -> NDArray[np.bool_]:
        cuts_one: NDArray[np.bool_] = self.is_tied[starts] | self.is_tied[starts + size]
        return ~cuts_one

    def allowed(self, lists: PositionLists, size: int) -> PositionLists:
        """The occurrences that count. A dropped word is at an edge only to negate another."""
        starts = _all_positions(lists)
        lasts = starts + (size - 1)
        is_allowed = self.keep_negations_whole(starts, size)
        is_allowed &= self._is_kept[self._ids[starts] & ~NEW_PHRASE] | self.is_tied[starts + 1]
        is_allowed &= self._is_kept[self._ids[lasts] & ~NEW_PHRASE] | self.is_tied[lasts]
        offsets = np.flatnonzero(is_allowed).searchsorted(running_total(lists.counts))
        return PositionLists(starts[is_allowed], offsets[:-1], np.diff(offsets))


def _phrases(text: RunningText, sizes: tuple[int, int], least: int, top: int) -> Iterator[_Found]:
    """The best of each size. Frequent runs of words grow by a word at a time."""
    shortest, longest = sizes
    threads = text.settings.threads
    edges = Edges(text)
    symbol_of_word, at_edges, blank = symbols_by_word(text)
    symbols = symbols_of(text.words.stream, symbol_of_word, blank, threads, in_phrases=True)
    total = len(symbols.ids) - 1
    word_counts = symbols.counts
    counts_at: dict[int, Int32s] = {}  # by size: the count of the run that starts at each position

    def count_of(starts: Int32s, size: int) -> Int64s:
        if size == 1:
            return word_counts.take(symbols.ids[starts] & ~NEW_PHRASE).astype(np.int64)
        return counts_at[size][starts].astype(np.int64)

    # The second part of a longer phrase may start with a dropped word.
    lists = position_lists(symbols, at_edges if longest == 2 else blank)
    lists = some_lists(lists, np.flatnonzero(lists.counts >= least))
    for size in range(2, longest + 1):
        lists = split_lists(symbols.ids, blank, lists, size - 1, least, threads)
        if size < longest:
            counts_at[size] = np.zeros(total, np.int32)
            counts_at[size][_all_positions(lists)] = lists.counts.repeat(lists.counts)
        if size < shortest:
            continue
        starts = lists.positions[lists.starts]
        ends = np.maximum(symbols.ids[starts] & ~NEW_PHRASE, symbols.ids[starts + size - 1])
        candidates = edges.allowed(some_lists(lists, np.flatnonzero(ends < at_edges)), size)
        candidates = some_lists(candidates, np.flatnonzero(candidates.counts >= least))
        starts = candidates.positions[candidates.starts]
        scores = np.full(len(starts), np.inf)
        for cut in range(1, size):
            parts = count_of(starts, cut), count_of(starts + cut, size - cut)
            scores = np.minimum(scores, association(candidates.counts, *parts, total))
        best = _best(scores, top)
        spellings = _commonest_spellings(text, some_lists(candidates, best), size)
        yield _Found(spellings, candidates.counts[best], scores[best])


def _is_form_of(text: RunningText, word: str) -> NDArray[np.bool_]:
    """For each word of the corpus, whether it is this one or an inflection of it."""
    asked = all_words([Texts.of([word])], text.analyzer.without(DropNonAnswers), threads=1)
    if (count := len(asked.stream.ids)) != 1:
        raise SettingError(f"near={word!r:.80} is read as {plural(count, 'word')}. Give one.")
    if len(asked.terms):
        stem = Vocabulary(text.stemmed(asked.terms)).find(text.stems)
        return np.equal(text.by_word(stem[text.stem_of_term], -1), 0)
    return np.equal(Vocabulary(asked.words).find(text.words.words), 0)


def _within_window(hits: Int64s, offsets: Int64s, window: int) -> Int64s:
    """The positions that are so near to a hit and in its document, once each."""
    documents = offsets.searchsorted(hits, "right")
    starts = np.maximum(hits - window, offsets[documents - 1])
    stops = np.minimum(hits + window + 1, offsets[documents])
    starts[1:] = np.maximum(starts[1:], stops[:-1])
    return positions_in(starts, stops - starts)


def _with_negated_words(
    text: RunningText, ids: Int32s, is_form: NDArray[np.bool_]
) -> tuple[Strings, Int32s]:
    """The words and the stem of each, with `not good` as a further word. It edits `ids` to match.

    A word that is dropped, or is the one asked about, has the stem -1.
    """
    words = text.words.words
    stem_of_word = text.by_word(text.stem_of_term, -1)
    stem_of_word[is_form] = -1
    places, negators, _, _ = text.negations
    is_companion = ~is_form[ids[places]]
    places = places[is_companion]
    negators = negators[is_companion]
    pairs, numbers = number_distinct(text.negation.terms(negators, words.take(ids[places])))
    stems = text.negation.terms(negators, text.stems.take(stem_of_word[ids[places]]))
    stem_of_pair = np.empty(len(pairs), np.int32)
    stem_of_pair[numbers] = len(text.stems) + number_distinct(stems).numbers
    ids[places] = len(words) + numbers
    return Strings.concatenate([words, pairs]), np.append(stem_of_word, stem_of_pair)


def _companions(text: RunningText, word: str, window: int, least: int, top: int) -> _Found:
    stream = text.words.stream
    is_form = _is_form_of(text, word)
    ids = stream.ids & ~NEW_PHRASE
    hits = np.flatnonzero(is_form[ids])
    words, stem_of_word = _with_negated_words(text, ids, is_form)
    nearby = ids[_within_window(hits, stream.offsets, window)]
    stems = int(stem_of_word.max(initial=-1)) + 1
    stem_of_word[stem_of_word < 0] = stems

    def by_stem(word_counts: Int64s) -> Int64s:
        return np.bincount(stem_of_word, word_counts, stems + 1)[:-1].astype(np.int64)

    nearby_counts = np.bincount(nearby, minlength=len(words))
    counts = by_stem(nearby_counts)
    overall = by_stem(np.bincount(ids, minlength=len(words)))
    in_windows = np.full(stems, len(nearby) - len(hits))
    scores = association(counts, in_windows, overall, len(ids) - len(hits))
    best = _best(np.where(counts >= least, scores, 0), top)
    spellings = words.take(commonest_forms(stem_of_word, nearby_counts)[best])
    return _Found(spellings, counts[best], scores[best])


def _ranked(found: list[_Found], top: int) -> dict[str, Any]:
    phrases = Strings.concatenate([each.phrases for each in found])
    counts = np.concatenate([each.counts for each in found])
    scores = np.concatenate([each.scores for each in found])
    order = sorted_order(phrases)
    order = order[np.argsort(-scores[order], kind="stable")[:top]]
    return {"phrase": phrases.take(order), "count": counts[order], "score": scores[order]}


def best_phrases(text: RunningText, sizes: tuple[int, int], least: int, top: int) -> dict[str, Any]:
    """The columns `phrase, count, score`."""
    return _ranked(list(_phrases(text, sizes, least, top)), top)


def _sizes(value: Any) -> tuple[int, int]:
    try:
        shortest, longest = ngram_range(value)
    except ValueError:
        shortest = longest = 0
    if shortest < 2 or longest > LONGEST_COLLOCATION:
        raise ValueError(
            f"a number of words or a range such as 2-3, within 2-{LONGEST_COLLOCATION}"
        )
    return shortest, longest


@shows_settings
def collocations(  # type: ignore[misc]  # min_count is a setting too
    texts: TextInput,
    size: int | tuple[int, int] | str = 2,
    near: str | None = None,
    min_count: int = 3,
    top: int = 50,
    *,
    window: int | None = None,
    where: Where = None,
    **settings: Unpack[SettingArguments],
) -> Table:
    """`phrase, count, score`: the words that go together, by log-likelihood ratio.

    No phrase crosses punctuation or a blank line, or starts or ends with a stop word. Inflections
    count as one, under their commonest spelling. With `negation`, a negated word comes only with
    its negator.

    Args:
        texts: The documents, in any form that a Vectorizer takes.
        size: The words in a phrase, from 2 to 5, or a range such as (2, 3) or "2-3".
        near: Give this word's companions in place of phrases.
        min_count: How often a phrase or a companion must occur.
        top: The most rows to give.
        window: With `near`, how many words to look to each side. By default 5.
        where: Only the rows that meet this condition, such as "rating<=2", or all of several.
        **settings: The analysis settings of a Vectorizer.

    >>> texts = ["The Bank of England met.", "Ask the Bank of England.", "Bank of England rates"]
    >>> collocations(texts, size=3)["phrase"]
    ['bank of england']
    """
    sizes = checked("size", size, _sizes)
    least = max(checked("min_count", min_count, whole(0)), 1)
    top = checked("top", top, whole())
    if near is None and window is not None:
        raise SettingError("window is how far to look around near=WORD. Give near, or drop it.")
    if near is not None and sizes != (2, 2):
        raise SettingError("near=WORD gives single words, so size does not apply. Drop one.")
    if not isinstance(near, str | None):
        raise SettingError(f"near={near!r:.80} cannot be used. Give one word.")
    window = checked("window", _USUAL_WINDOW if window is None else window, whole(1, WIDEST_WINDOW))
    asked = context_settings("collocations", {"negation": False, **settings}, _UNFIT)
    text = RunningText(texts, asked, where, for_phrases=near is None)
    if near is None:
        columns = best_phrases(text, sizes, least, top)
        wanted = "phrase occurs"
    else:
        columns = _ranked([_companions(text, near, window, least, top)], top)
        wanted = f"word is near {near!r:.80}"
    used = describe(text.settings, weighted=False)
    note = sentences(used, "Scores are log-likelihood ratios.", text.language_doubt)
    if not len(columns["count"]):
        note += f" No {wanted} at least {plural(least, 'time')}, and more often than by chance."
    return Table(columns, note)
