"""The sentences behind keywords, as their authors wrote them."""

import itertools
import textwrap
from typing import Any

import numpy as np
import scipy

from termbag.analysis.languages import codes_in
from termbag.base.arrays import Int64s
from termbag.counting.passes import all_tokens
from termbag.documents.held import HeldDocuments
from termbag.reading.splitting import paragraphs_of, sentences_of
from termbag.strings.batches import Texts
from termbag.strings.interner import number_distinct
from termbag.strings.packed import Strings
from termbag.strings.ragged import running_total
from termbag.tables.columns import Categorical, ListColumn
from termbag.tasks.keywords.keyphrases import Keyphrases
from termbag.tasks.surface_forms import SurfaceCounts, stemmed
from termbag.vectorizing.bag import Bag, contents_of

_LONGEST = 1000  # characters: text without full stops is shown in parts


def first_users(
    bag: Bag, codes: Int64s, groups: Int64s, terms: Int64s, most: int
) -> list[list[int]]:
    """For each group and term, the group's first documents that hold the term."""
    distinct, columns = np.unique(terms, return_inverse=True)
    counted = contents_of(bag).rows
    holders = counted.matrix(counted.counts)[:, distinct].tocsc()
    users = []
    for group, column in zip(groups, columns, strict=True):
        rows = _rows_in(holders, column)
        users.append(rows[codes[rows] == group][:most].tolist())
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
    `good` is not.
    """
    language = next(iter(codes_in(corpus.settings.language)), "en")
    sentences: list[str] = []
    bounds = {}
    for row in set(itertools.chain.from_iterable(sources)):
        first = len(sentences)
        for paragraph in paragraphs_of(documents.text(row)):
            for _, sentence in sentences_of(paragraph, language):
                is_short = len(sentence) <= _LONGEST
                sentences += [sentence] if is_short else textwrap.wrap(sentence, _LONGEST)
        bounds[row] = np.array([first, len(sentences)], np.int32)
    found, (ids, offsets) = all_tokens(
        [Texts.of(sentences)], corpus.analyzer, corpus.settings.threads
    )
    both = Strings.concatenate([found, terms])
    if corpus.stem is not None:
        both = stemmed(both, corpus.stem, has_phrases=True)
    stems, columns = number_distinct(both)
    cells = (np.ones(len(ids), bool), columns[ids], offsets)
    holders = scipy.sparse.csr_matrix(cells, (len(sentences), len(stems))).tocsc()
    chosen: list[list[str]] = []
    for rows, column in zip(sources, columns[len(found) :], strict=True):
        hits = _rows_in(holders, column)
        by_source = [hits[slice(*hits.searchsorted(bounds[row]))] for row in rows]
        chosen.append(_in_turn(by_source, sentences, most))
    items = Strings.of(itertools.chain.from_iterable(chosen))
    sizes = np.array([len(each) for each in chosen], np.int64)
    return ListColumn(Categorical(items, np.arange(len(items))), running_total(sizes))


def _rows_in(by_column: Any, column: int) -> Any:
    return by_column.indices[by_column.indptr[column] : by_column.indptr[column + 1]]


def _in_turn(by_source: list[Any], sentences: list[str], most: int) -> list[str]:
    chosen: dict[str, None] = {}
    for number in itertools.chain.from_iterable(itertools.zip_longest(*by_source)):
        if number is not None:
            chosen[" ".join(sentences[number].split())] = None
        if len(chosen) == most:
            break
    return list(chosen)
