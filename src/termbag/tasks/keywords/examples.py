"""The sentences behind keywords, as their readers see them."""

import itertools
import textwrap
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import scipy

from termbag.analysis.languages import codes_in
from termbag.analysis.markup import StripMarkup
from termbag.base.arrays import Int32s, Int64s
from termbag.counting.passes import all_tokens
from termbag.documents.held import HeldDocuments
from termbag.reading.splitting import paragraphs_of, sentences_of
from termbag.settings import Settings
from termbag.strings.batches import Texts
from termbag.strings.interner import number_distinct
from termbag.strings.packed import Strings
from termbag.strings.ragged import running_total
from termbag.tables.columns import Categorical, ListColumn
from termbag.tasks.keywords.keyphrases import Keyphrases
from termbag.tasks.surface_forms import SurfaceCounts, stemmed
from termbag.vectorizing.bag import Bag, contents_of

_LONGEST = 1000  # characters: text without full stops is shown in parts
_SPARE_SOURCES = 4  # a document may hold only another form of the term
_WITHOUT_MARKUP = StripMarkup(b"\n\n")  # a block tag ends a paragraph


def first_users(
    bag: Bag, codes: Int64s, groups: Int64s, terms: Int64s, most: int
) -> list[list[int]]:
    """For each group and term, the group's first holders: enough for `most` examples."""
    distinct, columns = np.unique(terms, return_inverse=True)
    counted = contents_of(bag).rows
    holders = counted.matrix(counted.counts)[:, distinct].tocsc()
    users = []
    for group, column in zip(groups, columns, strict=True):
        rows = _rows_in(holders, column)
        users.append(rows[codes[rows] == group][: most + _SPARE_SOURCES].tolist())
    return users


def example_sentences(
    documents: HeldDocuments,
    corpus: Keyphrases | SurfaceCounts,
    sources: list[list[int]],
    terms: Strings,
    most: int,
) -> ListColumn:
    """For each term, distinct sentences that hold it, taken in turn from each of its sources.

    The sentences are analyzed as the texts were, so `not good` is found in "wasn't very good", and
    `good` is not. Those with the form that is shown come first: `awful` before `awfully`.
    """
    sentences, bounds = _sentences_in(documents, sources, corpus.settings)
    found, (ids, offsets) = all_tokens(
        [Texts.of(sentences)], corpus.analyzer, corpus.settings.threads
    )
    spellings = Strings.concatenate([found, terms])
    stems = spellings if corpus.stem is None else stemmed(spellings, corpus.stem, has_phrases=True)
    searches = []
    for forms in (spellings, stems):
        distinct, columns = number_distinct(forms)
        cells = (np.ones(len(ids), bool), columns[ids], offsets)
        holders = scipy.sparse.csr_matrix(cells, (len(sentences), len(distinct))).tocsc()
        searches.append((holders, columns[len(found) :]))
    chosen = []
    for term, rows in enumerate(sources):
        its_bounds = [bounds[row] for row in rows]
        hits = itertools.chain.from_iterable(
            _in_turn(_rows_in(holders, columns[term]), its_bounds) for holders, columns in searches
        )
        chosen.append(_first_distinct((sentences[hit] for hit in hits), most))
    items = Strings.of(itertools.chain.from_iterable(chosen))
    sizes = np.array([len(each) for each in chosen], np.int64)
    return ListColumn(Categorical(items, np.arange(len(items))), running_total(sizes), " | ")


def _sentences_in(
    documents: HeldDocuments, sources: list[list[int]], settings: Settings
) -> tuple[list[str], dict[int, Int32s]]:
    """The sentences of all the sources, and where those of each start and stop."""
    language = next(iter(codes_in(settings.language)), "en")
    rows = sorted(set(itertools.chain.from_iterable(sources)))
    texts = Texts.of([documents.text(row) for row in rows])
    if settings.strip_markup:
        texts = _WITHOUT_MARKUP(texts)
    sentences: list[str] = []
    bounds = {}
    for row, text in zip(rows, texts.to_list(), strict=True):
        first = len(sentences)
        for paragraph in paragraphs_of(text):
            for _, sentence in sentences_of(paragraph, language):
                is_short = len(sentence) <= _LONGEST
                sentences += [sentence] if is_short else textwrap.wrap(sentence, _LONGEST)
        bounds[row] = np.array([first, len(sentences)], np.int32)
    return sentences, bounds


def _rows_in(by_column: Any, column: int) -> Any:
    return by_column.indices[by_column.indptr[column] : by_column.indptr[column + 1]]


def _in_turn(hits: Int32s, bounds: list[Int32s]) -> Iterator[int]:
    """The first hit within each of the bounds, then the second within each, and so on."""
    by_source = [hits[slice(*hits.searchsorted(each))] for each in bounds]
    turns = itertools.chain.from_iterable(itertools.zip_longest(*by_source))
    return (hit for hit in turns if hit is not None)


def _first_distinct(sentences: Iterable[str], most: int) -> list[str]:
    chosen: dict[str, None] = {}
    for sentence in sentences:
        chosen[" ".join(sentence.split())] = None
        if len(chosen) == most:
            break
    return list(chosen)
