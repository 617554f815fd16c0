"""Did you mean: a query with its unknown words respelled, from the documents that it may find."""

import itertools
from collections.abc import Iterator

from termbag.analysis.analyzer import Analyzer
from termbag.strings.batches import Texts
from termbag.tasks.search.answering import answer_one
from termbag.tasks.search.query_words import QueryWord, QueryWords
from termbag.tasks.search.questions import words_of
from termbag.tasks.search.visible import VisibleWords
from termbag.tasks.surface_forms import as_written

_SHORTEST_WORD = 3  # characters
_SHORTEST_FOR_TWO_EDITS = 6
_LONGEST_WORD = 40
_MOST_CORRECTIONS = 8  # words of one query
_MOST_TRIES = 8  # each is a search
_LONGEST_TEXT_TO_READ = 20_000  # bytes, to see how it spells a word


def _may_be_typo(word: QueryWord) -> bool:
    return (
        word.is_missing
        and not (word.is_prefix or word.is_ignored)
        and _SHORTEST_WORD <= len(word.text) <= _LONGEST_WORD
        and any(map(str.isalpha, word.text))
    )


def _closest(word: str, visible: VisibleWords) -> list[str]:
    closest = visible.close_to(word, 1)
    if not closest and len(word) >= _SHORTEST_FOR_TWO_EDITS:
        return visible.close_to(word, 2)
    return closest


def _choices(closest: dict[str, list[str]]) -> Iterator[dict[str, str]]:
    """The likeliest spelling of every typo. Then the same with one changed, for each in turn."""
    likeliest = {typo: words[0] for typo, words in closest.items()}
    yield likeliest
    for rank in range(1, _MOST_TRIES):
        for typo, words in closest.items():
            if rank < len(words):
                yield likeliest | {typo: words[rank]}


def _as_documents_spell(word: str, analyzer: Analyzer, visible: VisibleWords) -> str:
    """The index has strasse and cafe for what a document may spell straße and café."""
    text, place = next(visible.occurrences(word))
    if text.size > _LONGEST_TEXT_TO_READ or text.to_bytes().isascii():
        return word
    unfolding, _ = as_written(analyzer)
    terms, (ids, _) = unfolding.scan(Texts.packed(text.data, text.offsets), marks_phrases=False)
    written = terms[ids[place]] if place < len(ids) else word
    if written == word or words_of(Texts.of([written]), analyzer).to_list() == [word]:
        return written
    return word


def _respelled(query: QueryWords, spellings: dict[str, str]) -> str:
    """All else stays as it was typed, and so does a capital."""
    analyzer = query.ranker.pipeline.analyzer
    rule = analyzer.normalizing
    pieces = []
    end = 0
    for word, start, stop in query.spans:
        if word not in spellings or start < end:
            continue
        spelling = _as_documents_spell(spellings[word], analyzer, query.visible)
        capitalized = spelling.capitalize()
        if query.text[start].isupper() and rule.normalize(capitalized) == rule.normalize(spelling):
            spelling = capitalized
        pieces += [query.text[end:start], spelling]
        end = stop
    return "".join([*pieces, query.text[end:]])


def suggestion(query: QueryWords) -> str | None:
    """The query with close spellings, if there are any with which it has a hit."""
    traced = {span.word for span in query.spans}
    typos = [word.text for word in query.wanted if word.text in traced and _may_be_typo(word)]
    closest = {
        typo: words
        for typo in typos[:_MOST_CORRECTIONS]
        if (words := _closest(typo, query.visible))
    }
    if not closest:
        return None
    options = query.options._replace(top=1)
    for spellings in itertools.islice(_choices(closest), _MOST_TRIES):
        respelled = _respelled(query, spellings)
        if answer_one(query.ranker, Texts.of([respelled]), options).sizes[0]:
            return respelled
    return None
