"""Co-occurrences: a matrix of terms by terms."""

from typing import Any, Literal, Unpack

import numpy as np

from termbag.base.arrays import Int32s
from termbag.base.checks import checked, is_whole
from termbag.base.limits import WIDEST_WINDOW
from termbag.counting.columns import Vocabulary
from termbag.counting.neighbours import document_rows, symbol_counts, symbols_of, window_rows
from termbag.counting.prune import columns_of, prune_by
from termbag.counting.shard import Shard
from termbag.documents.chunks import Role
from termbag.documents.conditions import Where
from termbag.documents.memory import TextInput
from termbag.documents.metadata import Metadata
from termbag.settings import NOT_WORD_BY_WORD, SettingArguments, shows_settings
from termbag.strings.interner import number_distinct
from termbag.strings.ordering import sorted_order
from termbag.strings.packed import Strings
from termbag.tasks.context.running_text import RunningText, context_settings
from termbag.tasks.surface_forms import commonest_forms
from termbag.vectorizing.association import PairWeighting
from termbag.vectorizing.bag import Bag
from termbag.vectorizing.contents import BagContents


def _window(value: Any) -> int | str:
    if is_whole(value) and 1 <= value <= WIDEST_WINDOW:
        return int(value)
    if isinstance(value, str) and value == "document":
        return value
    raise ValueError(f"a number of words to each side, 1 to {WIDEST_WINDOW:,}, or 'document'")


def _chosen_columns(text: RunningText) -> tuple[Strings, Int32s]:
    """The stems within the limits, under their commonest forms, and each term's column."""
    terms = text.words.terms
    stream = text.words.stream
    stems = len(text.stems)
    term_of_word = text.by_word(np.arange(len(terms), dtype=np.int32), len(terms))
    term_counts, _ = symbol_counts(stream, term_of_word, len(terms))
    counts, holders = symbol_counts(stream, text.by_word(text.stem_of_term, stems), stems)
    forms = sorted_order(terms)  # so that a tie does not depend on the order of the texts
    names = terms.take(forms[commonest_forms(text.stem_of_term[forms], term_counts[forms])])
    order = sorted_order(names)
    corpus = Shard(names, counts, holders, len(stream.offsets) - 1, int(counts.sum())).take(order)
    if (kept := prune_by(corpus, text.settings)) is not None:
        order = order[kept]
    return names.take(order), columns_of(order, stems)[text.stem_of_term]


def _given_columns(text: RunningText, given: Vocabulary) -> tuple[Strings, Int32s]:
    """A term goes to the entry that is spelled like it, or else to the first with its stem."""
    stems, stem_of_entry = number_distinct(text.stemmed(given.terms))
    _, first_entries = np.unique(stem_of_entry, return_index=True)
    by_stem = np.append(first_entries, -1)[Vocabulary(stems).find(text.stems)]
    exact = given.find(text.words.terms)
    return given.terms, np.where(exact >= 0, exact, by_stem[text.stem_of_term]).astype(np.int32)


@shows_settings
def cooccurrences(
    texts: TextInput,
    window: int | Literal["document"] = 5,
    *,
    where: Where = None,
    **settings: Unpack[SettingArguments],
) -> Bag:
    """A symmetric Bag whose rows are terms too: how often each two terms are near each other.

    By default stop words and bare numbers are dropped, inflections count as their commonest form,
    and the weights are counts. `weighting="ppmi"` gives positive pointwise mutual information.

    Args:
        texts: The documents, in any form that a Vectorizer takes.
        window: How many words to look to each side, dropped ones included. With "document", a cell
            is the number of documents that hold both terms.
        where: Only the rows that meet this condition, such as "rating<=2", or all of several.
        **settings: Those of a Vectorizer. Limits such as `max_terms` go by counts in the texts.

    >>> bag = cooccurrences(["cats chase mice", "a cat and a dog"], window=2)
    >>> bag.terms
    ['cat', 'chase', 'dog', 'mice']
    >>> bag["cat"].matrix.toarray().tolist()
    [[0, 1, 0, 1]]
    """
    reach = checked("window", window, _window)
    asked = context_settings("cooccurrences", settings, NOT_WORD_BY_WORD, weighting="count")
    text = RunningText(texts, asked, where)
    fixed = text.pipeline.fixed
    terms, columns = _chosen_columns(text) if fixed is None else _given_columns(text, fixed)
    column_of_word = text.by_word(columns, len(terms))
    stream = text.words.stream
    threads = text.settings.threads
    if reach == "document":
        rows = document_rows(stream, column_of_word, len(terms), threads)
    else:
        symbols = symbols_of(stream, column_of_word, len(terms), threads, in_phrases=False)
        rows = window_rows(symbols, reach, threads)
    # The matrix is symmetric, so its rows' totals and sizes are its columns' too.
    sizes = np.diff(rows.indptr).astype(np.int64)
    corpus = Shard(terms, rows.lengths, sizes, len(terms), int(rows.lengths.sum()))
    weighting = PairWeighting(text.settings, corpus)
    return Bag(BagContents(rows, Metadata.of({Role.ID: terms}), weighting))
