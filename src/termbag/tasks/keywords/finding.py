"""Signature words: of each document by weight or as keyphrases, or of each group by keyness."""

import functools
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, Unpack, cast

import numpy as np

from termbag.analysis.term_maps import TermMap
from termbag.base.arrays import Int64s
from termbag.base.checks import checked, whole
from termbag.base.wording import listing, plural, sentences
from termbag.documents.chunks import Wanted
from termbag.documents.conditions import Where
from termbag.documents.counting import read_and_count
from termbag.documents.groups import By, Grouping, Groups, grouped_documents
from termbag.documents.held import HeldDocuments
from termbag.documents.ids import id_at
from termbag.documents.joining import column_of
from termbag.documents.keeping import Keep, beside, kept_columns, wanted_by
from termbag.documents.memory import TextInput
from termbag.documents.metadata import Metadata
from termbag.documents.references import as_text, quoted
from termbag.errors import DataError, SettingError
from termbag.settings import SettingArguments, Settings, names_in, shows_settings
from termbag.tables.columns import Categorical, Column, pick
from termbag.tasks.defaults import describe, readable_settings
from termbag.tasks.given_bags import bag_settings, refitted, selected_rows
from termbag.tasks.keywords.examples import example_sentences, first_users
from termbag.tasks.keywords.keyness import cells_of, groups_within_chance, keyness
from termbag.tasks.keywords.keyphrases import Keyphrases
from termbag.tasks.keywords.pieces import without_pieces
from termbag.tasks.keywords.result import Keywords
from termbag.tasks.ranking import ranked_terms
from termbag.tasks.surface_forms import SurfaceCounts
from termbag.vectorizing.bag import Bag, contents_of
from termbag.vectorizing.pipeline import Pipeline


class _Ranked(NamedTuple):
    """The lines of a result, before they have ids."""

    rows: Int64s  # the document or group that each is about
    columns: dict[str, Column]
    note: str
    metadata: Metadata
    groups: Groups | None = None

    @property
    def terms(self) -> Categorical:
        return cast(Categorical, self.columns["term"])


@shows_settings
def keywords(
    texts: TextInput | Bag,
    by: By = None,
    top: int = 10,
    *,
    examples: int = 0,
    ids: Iterable[Any] | None = None,
    keep: Keep = None,
    where: Where = None,
    **settings: Unpack[SettingArguments],
) -> Keywords:
    """`id, rank, term, score`: the words that set each document, or each group, apart.

    By default stop words and bare numbers are dropped, inflections count as their commonest
    form, and no n-gram crosses punctuation or a dropped word. `ngrams=(1, 3)` gives keyphrases.

    Args:
        texts: The documents, in any form that a Vectorizer takes, or a Bag. A Bag's own terms
            are used, so it takes no analysis settings.
        by: Columns, such as "region" or ["region", "date:month"], or a group for each text. `id`
            is then the group, and `count` and `count_elsewhere` are added. A Bag has "label", and
            the columns that it kept.
        top: The most terms to give for each.
        examples: Add a column with up to this many sentences that hold each term.
        ids: The documents' ids, if they have none.
        keep: Columns of the input to add to the result, or "all".
        where: Only the rows that meet this condition, such as "rating<=2", or all of several.
        **settings: Those of a Vectorizer.

    >>> keywords(["I love dogs", "I hate dogs and knitting", "I knit"], top=1)["term"]
    ['love', 'hate', 'knit']
    """
    top = checked("top", top, whole())
    examples = checked("examples", examples, whole(0))
    kept = wanted_by(keep)
    if kept and by is not None:
        raise SettingError("keep=COLUMN is for documents, and by=COLUMN gives groups. Drop one.")
    if isinstance(texts, Bag):
        if examples:
            raise SettingError("A Bag holds no sentences. Drop examples, or give the texts.")
        asked = bag_settings(texts, settings)
        contents, grouping = selected_rows(texts, ids, by, where)
        bag = refitted(contents, asked)
        ranked = _by_weight(bag, top) if by is None else _by_keyness(bag, grouping, None, top)
        return _table(ranked, kept)
    asked = readable_settings(settings)
    documents, grouping = grouped_documents(texts, ids, by, where)
    wanted = kept or grouping.wanted
    if examples:
        documents = HeldDocuments(documents, wanted)
    corpus: Keyphrases | SurfaceCounts
    if by is None and _asks_for_keyphrases(asked, settings):
        find = functools.partial(Keyphrases, Pipeline.of(asked))
        corpus, metadata = read_and_count(documents, find, wanted=wanted)
        ranked = _as_keyphrases(corpus, metadata, top)
    else:
        corpus = SurfaceCounts(documents, asked, wanted)
        bag = corpus.bag()
        ranked = (
            _by_weight(bag, top) if by is None else _by_keyness(bag, grouping, corpus.stem, top)
        )
    ranked = ranked._replace(note=sentences(ranked.note, corpus.language_doubt))
    if examples:
        if ranked.groups is None:
            sources = ranked.rows[:, None].tolist()
        else:
            sources = first_users(
                bag, ranked.groups.codes, ranked.rows, ranked.terms.numbers, examples
            )
        held = cast(HeldDocuments, documents)
        terms = ranked.terms.decoded()
        ranked.columns["examples"] = example_sentences(held, corpus, sources, terms, examples)
    return _table(ranked, kept)


def _asks_for_keyphrases(asked: Settings, given: Mapping[str, Any]) -> bool:
    """A weighting, or a limit on terms, is about all n-grams, so then those are ranked."""
    has_phrases = asked.unit == "word" and asked.phrases and asked.ngram_range[1] > 1
    limits = asked.changed().keys() & names_in("vocabulary")
    return has_phrases and not limits and given.keys().isdisjoint(names_in("weights"))


def _by_weight(bag: Bag, top: int) -> _Ranked:
    contents = contents_of(bag)
    rows, columns = ranked_terms(bag.matrix, contents.terms, top, contents.settings.threads)
    return _Ranked(rows, columns, describe(contents.settings), contents.metadata)


def _as_keyphrases(corpus: Keyphrases, metadata: Metadata, top: int) -> _Ranked:
    rows, columns = corpus.ranked(top)
    method = "Keyphrases are scored by count, idf and first position."
    return _Ranked(rows, columns, f"{describe(corpus.settings, weighted=False)} {method}", metadata)


def _by_keyness(bag: Bag, grouping: Grouping, stem: TermMap | None, top: int) -> _Ranked:
    contents = contents_of(bag)
    used = contents.settings
    groups = grouping.groups(contents.metadata)
    if len(groups.names) < 2:
        raise DataError(
            f"Every text is in the group {quoted(groups.names[0])}. A contrast needs two groups."
        )
    found = keyness(contents.rows, groups.codes, len(groups.names))
    scores = without_pieces(found, contents.terms, stem, used, top)
    rows, columns = ranked_terms(scores, contents.terms, top, used.threads)
    terms = cast(Categorical, columns["term"]).numbers
    counts = cells_of(found.counts, rows, terms)
    columns |= {"count": counts, "count_elsewhere": bag.term_counts[terms] - counts}
    method = "Scores are log-likelihood ratios of counts, less what only a few documents add."
    doubt = _about_chance(groups, groups_within_chance(found))
    note = sentences(describe(used, weighted=False), method, doubt)
    return _Ranked(rows, columns, note, contents.metadata, groups)


def _about_chance(groups: Groups, doubtful: Int64s) -> str:
    if not len(doubtful):
        return ""
    names = [as_text(groups.names[code]) for code in doubtful]
    which = "any group" if len(names) == len(groups.names) else listing(names)
    return f"No word of {which} stands out beyond chance, given how many were compared."


def _table(ranked: _Ranked, kept: Wanted) -> Keywords:
    rows, columns, note, metadata, groups = ranked
    if groups is None:
        names = metadata.ids()
        note = sentences(note, metadata.about_repeated_ids())
        more = kept_columns(metadata, kept, rows)
    else:
        names = column_of(groups.names)
        more = groups.part_columns(rows)
    if len(without := np.flatnonzero(np.bincount(rows, minlength=len(names)) == 0)):
        noun = "document" if groups is None else "group"
        example = id_at(names, without[0])
        note += f" No keywords for {plural(len(without), noun)}, such as {quoted(example)}."
    return Keywords(beside({"id": pick(names, rows), **columns}, more), note)
