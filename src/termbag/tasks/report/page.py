"""One HTML file in which to explore a corpus: from the user's arguments to the page."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, Unpack

from termbag.base import limits
from termbag.base.atomic import replacing
from termbag.base.wording import plural, sentences
from termbag.documents.conditions import Where
from termbag.documents.groups import By
from termbag.documents.keeping import Keep
from termbag.documents.memory import TextInput
from termbag.settings import SettingArguments, shows_settings
from termbag.tables.writers import format_of
from termbag.tasks.report.assembling import assemble
from termbag.tasks.report.payload import as_json, element
from termbag.tasks.report.study import ReportOptions, Study

_SHARE_FOR_MARKUP = 0.01  # of the largest page: the script, the style and the elements' tags


class Written(NamedTuple):
    """Sentences on a page that was written."""

    settings: str
    contents: str


def _kind_of_page(options: ReportOptions, held: int, documents: int) -> tuple[str, str]:
    """Its name in the summary, and a sentence for whoever is about to pass the page on."""
    if not options.with_texts:
        return "none", "It holds no text of any document."
    if held == documents:
        return "whole", f"It holds the whole text of {plural(documents, 'document')}."
    return "sample", (
        f"It holds the whole text of a sample: {held:,} of {plural(documents, 'document')}. "
        "Its summary counts them all."
    )


def write_report(
    texts: TextInput,
    path: str | os.PathLike[str],
    options: ReportOptions,
    settings: Mapping[str, Any],
) -> Written:
    """What `report` does. It also says what the page holds."""
    format_of(path, ("html", "htm"))
    study = Study(texts, options, settings)
    summary = study.summary()
    rules = study.rules()
    room = int(limits.LARGEST_REPORT * (1 - _SHARE_FOR_MARKUP))
    held, payload = study.documents(room - len(element(as_json(summary), as_json(rules))))
    kind, contents = _kind_of_page(options, held, summary["facts"]["documents"])
    summary |= {"texts": kind, "held": held}
    payload = {"summary": element(as_json(summary), as_json(rules)), **payload}
    page = assemble(summary["title"], {f"data-{name}": text for name, text in payload.items()})
    with replacing(path) as draft:
        draft.write_bytes(page)
    dated = f"Dates are from the column {study.timeline.column!r}." if study.timeline else ""
    return Written(study.settings, sentences(contents, dated))


@shows_settings
def report(
    texts: TextInput,
    path: str | os.PathLike[str],
    by: By = None,
    *,
    topics: int | None = None,
    title: str = "Corpus report",
    date: str | None = None,
    keep: Keep = None,
    with_texts: bool = True,
    ids: Iterable[Any] | None = None,
    where: Where = None,
    **settings: Unpack[SettingArguments],
) -> str:
    """Write one HTML file, which opens offline, to explore the corpus. Return the settings used.

    The page holds the whole texts, or a sample if they would take it past 25 MB.

    Args:
        texts: The documents, in any form that a Vectorizer takes.
        path: The file to write.
        by: Columns, such as "date:month", or a group for each text. By default the labels.
        topics: How many topics to find. By default up to 8.
        title: The page's heading.
        date: The column of dates, and perhaps a period, as in "created:month". By default one is
            found, if there is one. "none" shows no dates.
        keep: Columns of the input to show with each document, or "all".
        with_texts: False gives a page that holds no text, id or rare word of any document.
        ids: The documents' ids, if they have none.
        where: Only the rows that meet this condition, such as "rating<=2", or all of several.
        **settings: Those of a Vectorizer.
    """
    options = ReportOptions(
        by=by,
        topics=topics,
        title=title,
        date=date,
        keep=keep,
        with_texts=with_texts,
        ids=ids,
        where=where,
    )
    return write_report(texts, path, options, settings).settings
