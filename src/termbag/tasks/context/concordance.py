"""Keywords in context: every hit of a word or phrase, with the words on either side."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

import numpy as np
from numpy.typing import NDArray

from termbag.base.arrays import Int64s
from termbag.base.checks import checked, whole
from termbag.base.threads import in_parallel
from termbag.base.wording import listing, plural, sentences
from termbag.counting.excerpts import Excerpts
from termbag.documents.conditions import Where
from termbag.documents.counting import read_and_count
from termbag.documents.keeping import Keep, beside, kept_columns, wanted_by
from termbag.documents.memory import TextInput
from termbag.errors import SettingError
from termbag.kernels.concordance import find_phrase
from termbag.settings import WORD_SETTINGS, SettingArguments, shows_settings
from termbag.strings.batches import Batch
from termbag.strings.interner import number_distinct
from termbag.strings.packed import Strings
from termbag.strings.ragged import rows_of
from termbag.tables.columns import Column, pick
from termbag.tables.table import Table
from termbag.tasks.context.word_patterns import WordPattern
from termbag.tasks.defaults import task_settings
from termbag.vectorizing.pipeline import Pipeline

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_WIDEST_WINDOW = 1 << 31


class _Spread(NamedTuple):
    """The id and the length of every document, and the row and the position of every hit."""

    ids: Column
    lengths: Int64s
    rows: Int64s
    positions: Int64s


class Concordance(Table):
    """`id, position, left, match, right`: a table of hits, which can draw where they fall."""

    def __init__(
        self, columns: Mapping[str, Column], note: str, pattern: str, spread: _Spread
    ) -> None:
        super().__init__(columns, note)
        self._pattern = pattern
        self._spread = spread

    def plot(self, path: str | os.PathLike[str] | None = None) -> "Figure":
        """A strip for each document, with a mark at each hit.

        With a `path`, the figure is also saved as .png, .svg or .pdf.
        """
        from termbag.tables.charts.dispersion import dispersion
        from termbag.tables.charts.figures import saved

        return saved(dispersion(self._pattern, *self._spread), path)


class _Hits(NamedTuple):
    """Those of some consecutive documents."""

    lengths: Int64s  # of each document, in words
    rows: Int64s
    positions: Int64s
    left: Strings
    match: Strings
    right: Strings
    is_seen: np.ndarray  # for each word of the pattern, whether any text has it


class _Search:
    def __init__(self, pattern: str, window: int, pipeline: Pipeline) -> None:
        self.pattern = WordPattern.of(pattern, pipeline.analyzer)
        self._window = window
        self._analyzer = pipeline.analyzer
        self._threads = pipeline.settings.threads

    def __call__(self, batches: Iterable[Batch]) -> list[_Hits]:
        found = []
        for batch in batches:
            shares: Sequence[Batch] = batch.split(self._threads)
            found += in_parallel(self._hits_in, shares, self._threads)
        return found

    def _hits_in(self, batch: Batch) -> _Hits:
        length = len(self.pattern.words)
        excerpts = Excerpts(batch, self._analyzer, marks_phrases=length > 1)
        stream = excerpts.stream
        fits = self.pattern.fits(excerpts.words)
        hits = np.empty(len(stream.ids), np.int64)
        count = find_phrase(stream, fits.ravel(), length, self.pattern.has_punctuation, hits)
        firsts = hits[:count]
        for position in self.pattern.endings:
            firsts = firsts[self._have_ending(excerpts, firsts + position, position)]
        lasts = firsts + length - 1
        rows = rows_of(stream.offsets, firsts)
        line_firsts = np.maximum(firsts - self._window, stream.offsets[rows])
        line_lasts = np.minimum(lasts + self._window, stream.offsets[rows + 1] - 1)
        left, match, right = _lines(excerpts, np.stack([line_firsts, firsts, lasts, line_lasts]))
        positions = firsts - stream.offsets[rows]
        is_seen = fits.max(axis=1, initial=0)
        return _Hits(np.diff(stream.offsets), rows, positions, left, match, right, is_seen)

    def _have_ending(self, excerpts: Excerpts, places: Int64s, position: int) -> NDArray[np.bool_]:
        """The stream has `Emma` for `Emma's`, so only the text can tell."""
        _, written, _ = _lines(excerpts, np.stack([places] * 4))
        forms, numbers = number_distinct(written)
        fit = [self.pattern.has_ending(position, form, self._analyzer) for form in forms.to_list()]
        return np.array(fit, bool)[numbers]


def _lines(excerpts: Excerpts, edges: Int64s) -> list[Strings]:
    """`edges` has each line's first word, the ends of its hit, and its last word."""
    if not edges.size:
        return [Strings.of([])] * 3
    data, ranges = excerpts.spans(edges)
    line_starts, starts, _, _ = ranges.starts
    _, _, stops, line_stops = ranges.stops
    parts = [(line_starts, starts), (starts, stops), (stops, line_stops)]
    return [Strings.spans(data, low, (high - low).clip(0)) for low, high in parts]


def _why_no_hits(pattern: WordPattern, found: list[_Hits], documents: int) -> str:
    if not documents:
        return "No hits: there are no documents."
    is_seen = np.any([hits.is_seen for hits in found], axis=0)
    absent = [word for word, seen in zip(pattern.words, is_seen, strict=True) if not seen]
    if not absent and pattern.endings:
        endings = " and ".join(pattern.endings.values())
        return f"No hits: {' '.join(pattern.words)!r} is never written with {endings}."
    if not absent:
        how = "" if pattern.has_punctuation else " with no punctuation between them"
        return f"No hits: the words {listing(pattern.words)} all occur, but never in a row{how}."
    advice = "" if "*" in absent[0] else f" Words are not stemmed: *{absent[0]}* finds longer ones."
    return f"No hits: no word of the {plural(documents, 'document')} is {absent[0]!r}.{advice}"


@shows_settings
def kwic(
    texts: TextInput,
    pattern: str,
    window: int = 5,
    *,
    ids: Iterable[Any] | None = None,
    keep: Keep = None,
    where: Where = None,
    **settings: Unpack[SettingArguments],
) -> Concordance:
    """`id, position, left, match, right`: every hit of a word or phrase, with the words around it.

    `position` counts a document's words from 0. `left`, `match` and `right`, joined, are a piece
    of the text just as it was given.

    Args:
        texts: The documents, in any form that a Vectorizer takes.
        pattern: A word or several, in which `*` stands for any letters. Case and accents are
            treated as in the texts. Stop words count, and nothing is stemmed.
        window: How many words to give on each side.
        ids: The documents' ids, if they have none.
        keep: Columns of the input to add to the result, or "all".
        where: Only the rows that meet this condition, such as "rating<=2", or all of several.
        **settings: Those of a Vectorizer that say what a word is, such as `keep_case`.

    >>> kwic(["Dogs bark.", "I love my dog, Rex, dearly"], "dog*", window=1)[1]
    {'id': 1, 'position': 3, 'left': 'my ', 'match': 'dog', 'right': ', Rex'}
    """
    window = min(checked("window", window, whole(0)), _WIDEST_WINDOW)
    kept = wanted_by(keep)
    used = task_settings(settings, segment=True)
    if unfit := settings.keys() - {*WORD_SETTINGS, "threads"}:
        raise SettingError(
            f"kwic shows words as they stand, so {min(unfit)}=VALUE cannot apply. Drop it."
        )
    search = _Search(pattern, window, Pipeline.of(used, stop_words=()))
    found, metadata = read_and_count(texts, search, ids, wanted=kept, where=where)
    no_hits = np.zeros(0, np.int64)
    firsts = np.cumsum([0, *(len(hits.lengths) for hits in found)])
    rows = np.concatenate(
        [no_hits, *(hits.rows + first for hits, first in zip(found, firsts, strict=False))]
    )
    positions = np.concatenate([no_hits, *(hits.positions for hits in found)])
    columns: dict[str, Column] = {
        "id": pick(metadata.ids(), rows),
        "position": positions,
        "left": Strings.concatenate([hits.left for hits in found]),
        "match": Strings.concatenate([hits.match for hits in found]),
        "right": Strings.concatenate([hits.right for hits in found]),
    }
    if len(rows):
        holders = 1 + np.count_nonzero(np.diff(rows))
        note = f"{plural(len(rows), 'hit')} in {holders:,} of {plural(metadata.count, 'document')}."
        note = sentences(note, metadata.about_repeated_ids())
    else:
        note = _why_no_hits(search.pattern, found, metadata.count)
    lengths = np.concatenate([no_hits, *(hits.lengths for hits in found)])
    spread = _Spread(metadata.ids(), lengths, rows, positions)
    return Concordance(beside(columns, kept_columns(metadata, kept, rows)), note, pattern, spread)
