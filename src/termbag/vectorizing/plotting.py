"""From a Bag's contents to the chart of its terms' shares."""

import difflib
from collections.abc import Iterable
from datetime import datetime
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from termbag.base.wording import listing
from termbag.documents.groups import By, Grouping
from termbag.documents.references import BLANK, Reference, as_text
from termbag.errors import DataError, SettingError
from termbag.notation.columns import DATES, NUMBERS, read_wholly
from termbag.notation.dates import start_of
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
    else:
        columns = np.array(_columns_of(terms, contents.terms.to_list()), np.int64)
    members = membership(groups.codes, len(groups.names))
    found = GroupCounts(
        groups=list(map(as_text, groups.names)),
        terms=contents.terms.take(columns).to_list(),
        counts=(members @ rows.matrix(rows.counts)[:, columns]).toarray(),
        lengths=members @ rows.lengths,
    )
    starts = _starts(groups.names, grouping)
    return share_bars(found) if starts is None else share_lines(found, starts)


def _columns_of(terms: str | Iterable[str], known: list[str]) -> list[int]:
    wanted = [terms] if isinstance(terms, str) else list(dict.fromkeys(map(str, terms)))
    if len(wanted) > MOST_TERMS:
        raise SettingError(f"A chart has room for {MOST_TERMS} terms. Give no more than that.")
    for term in wanted:
        if term not in known:
            near = difflib.get_close_matches(term.lower(), known)
            advice = f"Nearest: {listing(near)}. " if near else ""
            raise DataError(
                f"There is no term {term!r}. {advice}Write it as the table of terms does."
            )
    return list(map(known.index, wanted))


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
