"""From a Bag's contents to the chart of its terms' shares."""

import dataclasses
import difflib
from collections.abc import Iterable
from datetime import datetime
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from termbag.analysis.building import build_analyzer, stop_words_of
from termbag.base.wording import listing
from termbag.documents.groups import By, Grouping
from termbag.documents.references import BLANK, Reference, as_text
from termbag.errors import DataError, SettingError
from termbag.notation.columns import DATES, NUMBERS, read_wholly
from termbag.notation.dates import start_of
from termbag.settings import Settings
from termbag.strings.batches import Texts
from termbag.tables.charts.shares import MOST_TERMS, GroupCounts, share_bars, share_lines
from termbag.vectorizing.contents import BagContents, membership

_USUAL_TERMS = 5


def share_chart(
    contents: BagContents, by: By, terms: str | Iterable[str] | None, top: int | None
) -> Figure:
    """These terms, or else the commonest, over the groups."""
    grouping = Grouping.of(by)
    groups = contents.groups(by)
    rows = contents.rows
    if terms is None:
        commonest = np.argsort(-rows.term_counts(), kind="stable")
        columns = commonest[: min(top or _USUAL_TERMS, MOST_TERMS)]
        names = contents.terms.take(columns).to_list()
    else:
        names = [terms] if isinstance(terms, str) else list(dict.fromkeys(map(str, terms)))
        columns = np.array(_columns_of(names, contents), np.int64)
    members = membership(groups.codes, len(groups.names))
    found = GroupCounts(
        groups=list(map(as_text, groups.names)),
        terms=names,
        counts=(members @ rows.matrix(rows.counts)[:, columns]).toarray(),
        lengths=members @ rows.lengths,
    )
    starts = _starts(groups.names, grouping)
    return share_bars(found) if starts is None else share_lines(found, starts)


def _analyzed(typed: str, settings: Settings) -> str:
    """The term that these words would be in a text. Only words and their n-grams have one."""
    if settings.unit != "word" or settings.dictionary is not None or settings.hashing:
        return typed
    analyzer = build_analyzer(settings, stop_words_of(settings, []))
    in_order = dataclasses.replace(analyzer, ngrams=(1, 1), parts=None)
    return " ".join(next(in_order.token_lists([Texts.of([typed])])))


def _columns_of(wanted: list[str], contents: BagContents) -> list[int]:
    if len(wanted) > MOST_TERMS:
        raise SettingError(f"A chart has room for {MOST_TERMS} terms. Give no more than that.")
    known = contents.terms.to_list()
    columns = []
    for typed in wanted:
        term = typed if typed in known else _analyzed(typed, contents.settings)
        if term not in known:
            near = difflib.get_close_matches((term or typed).lower(), known)
            advice = f"Nearest: {listing(near)}. " if near else ""
            raise DataError(f"There is no term {typed!r}. {advice}Choose one that is counted.")
        columns.append(known.index(term))
    return columns


def _starts(names: list[Any], grouping: Grouping) -> list[datetime | None] | None:
    """When each group begins, if the groups are dates or periods. A blank has no start."""
    if len(grouping.columns) > 1:
        return None
    reference = Reference.parse(grouping.columns[0] if grouping.columns else "label")
    named = [name for name in names if name != BLANK]
    if reference.period:
        starts = [start_of(name, reference.period) for name in named]
    elif read_wholly(named, NUMBERS, reference.convention):
        return None  # though Excel's day numbers could be read as dates
    else:
        starts = read_wholly(named, DATES, reference.convention) or []
    if not starts:
        return None
    return list(map(dict(zip(named, starts, strict=True)).get, names))
