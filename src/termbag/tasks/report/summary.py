"""What the page says of the whole corpus. `Summary` in script/corpus.js describes each field."""

import functools
import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from termbag.analysis.languages import codes_in, english_name
from termbag.analysis.rules import LETTERS_WITH_DICTIONARIES
from termbag.base.wording import shortened
from termbag.tasks.context.phrases import best_phrases
from termbag.tasks.keywords.pieces import MOST_USES
from termbag.tasks.report.dates import Timeline
from termbag.tasks.report.findings import NEAR_DUPLICATE, Division, Duplicates
from termbag.tasks.report.privacy import Anonymity
from termbag.tasks.report.words import Term, Words
from termbag.vectorizing.bag import Bag, contents_of

Json = dict[str, Any]

_COMMONEST_WORDS = 30
_COMMONEST_PHRASES = 20
_CANDIDATE_PHRASES = 60
_PHRASE_SIZES = (2, 3)
_FEWEST_PHRASE_USES = 3
_LONGEST_TERM = 60
_LONGEST_NAME = 80
_BLANK_OF_SEGMENTING = re.compile(
    f"(?<=[{LETTERS_WITH_DICTIONARIES}]) (?=[{LETTERS_WITH_DICTIONARIES}])"
)


class Summarizer:
    """Each count is that of the term's own query, so a card agrees with the list behind it."""

    def __init__(self, words: Words, anonymity: Anonymity | None) -> None:
        self._words = words
        self._anonymity = anonymity
        self._term = functools.cache(words.term)

    def facts(self) -> Json:
        lengths = self._words.lengths
        return {
            "documents": len(lengths),
            "words": int(lengths.sum()),
            "distinctWords": len(self._words.spellings),
            "wordsUsedOnce": int(np.count_nonzero(self._words.uses == 1)),
            "medianWords": int(np.median(lengths)),
            "mostWords": int(lengths.max()),
            "emptyDocuments": self._words.empty_documents,
            "wordlessDocuments": int(np.count_nonzero(lengths == 0)),
            "languages": list(map(english_name, codes_in(self._words.settings.language))),
            "languageCodes": list(codes_in(self._words.settings.language)),
        }

    def commonest_words(self, bag: Bag) -> list[Json]:
        counts = bag.term_counts
        commonest = np.argsort(-counts, kind="stable")[:_COMMONEST_WORDS]
        texts = contents_of(bag).terms.take(commonest[counts[commonest] > 1]).to_list()
        return list(map(_card, self._shown(map(self._term, texts))))

    def commonest_phrases(self) -> list[Json]:
        """Of the strongest collocations, since the very commonest are such as "of the"."""
        found = best_phrases(
            self._words.text, _PHRASE_SIZES, _FEWEST_PHRASE_USES, _CANDIDATE_PHRASES
        )
        phrases = self._shown(map(self._words.phrase, found["phrase"].to_list()))
        wholes = [phrase for phrase in phrases if not _is_piece(phrase, phrases)]
        wholes.sort(key=lambda phrase: -phrase.uses)
        return list(map(_card, wholes[:_COMMONEST_PHRASES]))

    def topics(self, topics: Division) -> list[Json]:
        return [
            {"name": name, "documents": size, "words": self._keywords(topics, code)}
            for code, (name, size) in enumerate(zip(topics.names, topics.sizes(), strict=True))
        ]

    def groups(self, groups: Division) -> list[Json]:
        return [
            {
                "name": shortened(name, _LONGEST_NAME),
                "documents": size,
                "keywords": self._keywords(groups, code),
                "mayBeChance": code in groups.within_chance,
            }
            for code, (name, size) in enumerate(zip(groups.names, groups.sizes(), strict=True))
        ]

    def _keywords(self, division: Division, code: int) -> list[Json]:
        cards = []
        for term in filter(None, map(self._term, division.words[code])):
            inside = term.rows[division.codes[term.rows] == code]
            if self._anonymity is None or self._anonymity.allows(term, inside):
                outside = len(term.rows) - len(inside)
                cards.append(_card(term) | {"inside": len(inside), "outside": outside})
        return cards

    def _shown(self, terms: Iterable[Term | None]) -> list[Term]:
        return [
            term
            for term in filter(None, terms)
            if self._anonymity is None or self._anonymity.allows(term, term.rows)
        ]


def _card(term: Term) -> Json:
    return {
        "text": shortened(_BLANK_OF_SEGMENTING.sub("", term.text), _LONGEST_TERM),
        "query": term.query,
        "count": term.uses,
        "documents": len(term.rows),
    }


def _is_piece(phrase: Term, others: list[Term]) -> bool:
    """Whether a longer phrase has most of its uses."""
    return any(
        other is not phrase
        and f" {phrase.text} " in f" {other.text} "
        and other.uses > MOST_USES * phrase.uses
        for other in others
    )


def about_duplicates(duplicates: Duplicates) -> Json:
    sizes = duplicates.sizes.tolist()
    return {"cosine": NEAR_DUPLICATE, "documents": sum(sizes), "sizes": sizes}


def about_dates(timeline: Timeline, topics: Division) -> Json:
    # The first row is of the undated, and the first column of those with no topic.
    counts = np.zeros((len(timeline.periods) + 1, len(topics.names) + 1), np.int64)
    np.add.at(counts, (timeline.codes + 1, topics.codes + 1), 1)
    return {
        "column": timeline.column,
        "unit": timeline.unit,
        "first": timeline.first,
        "last": timeline.last,
        "undated": int(counts[0].sum()),
        "periods": [
            {"name": name, "documents": sum(row), "topics": row[1:]}
            for name, row in zip(timeline.periods, counts[1:].tolist(), strict=True)
        ],
    }
