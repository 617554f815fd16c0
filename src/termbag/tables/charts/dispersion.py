"""Where in each document a word falls."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from termbag.base.arrays import Int64s
from termbag.base.wording import plural, shortened
from termbag.tables.charts.figures import COLOUR, empty_chart, labels, style, titled_axes
from termbag.tables.columns import Column, as_text, take

_MOST_DOCUMENTS = 40
_LONGEST_PATTERN = 30
_STRIP_HEIGHT = 0.7  # of the room between two documents
_STRIP_COLOUR = "#e5e7eb"


def dispersion(
    pattern: str, ids: Column, lengths: Int64s, rows: Int64s, positions: Int64s
) -> Figure:
    """A strip for each document, as long as it is, with a mark at each hit.

    `ids` and `lengths` are those of every document, and `rows` and `positions` those of the hits.
    """
    title = f"Where “{shortened(pattern, _LONGEST_PATTERN)}” falls"
    if not len(rows):
        return empty_chart(title, "There are no hits.")
    shown = np.arange(len(lengths))
    if len(shown) > _MOST_DOCUMENTS:
        hits = np.bincount(rows)
        most = np.argsort(-hits, kind="stable")[:_MOST_DOCUMENTS]
        shown = np.sort(most[hits[most] > 0])
        title += f", in the {len(shown)} of {plural(len(lengths), 'document')} with most hits"
    is_drawn = np.isin(rows, shown)
    middles = shown.searchsorted(rows[is_drawn])
    half = _STRIP_HEIGHT / 2
    with style():
        figure, axes = titled_axes(9, 0.9 + 0.24 * max(len(shown), 2), title)
        # Word n takes the room from n - 0.5 to n + 0.5, so a mark never lies on a strip's edge.
        axes.barh(range(len(shown)), lengths[shown], _STRIP_HEIGHT, -0.5, color=_STRIP_COLOUR)
        axes.vlines(positions[is_drawn], middles - half, middles + half, COLOUR, linewidth=1)
        names = labels(as_text(take(ids, shown)).to_list())
        axes.set_yticks(range(len(shown)), names, parse_math=False)
        axes.set(xlabel="position, in words", ylim=(len(shown) - 0.4, -0.6))
        axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, steps=[1, 2, 5, 10]))
        axes.xaxis.set_major_formatter("{x:,.0f}")
    return figure
