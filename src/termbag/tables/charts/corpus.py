"""A corpus at a glance: the charts of `Bag.plot`."""

import numpy as np
from matplotlib.figure import Figure

from termbag.tables.charts.figures import (
    BAR_HEIGHT,
    COLOUR,
    GREY,
    draw_bars,
    labels,
    style,
    titled_axes,
)
from termbag.tables.columns import as_text, take
from termbag.tables.labelled_matrix import LabelledMatrix
from termbag.tables.table import Table, take_rows

_USUAL_BARS = 20
_MOST_BARS = 100
_MAP_ROWS = 20
_MAP_COLUMNS = 30


def commonest_terms(terms: Table, top: int | None = None) -> Figure:
    """Bars for the first rows of a `term, count` table."""
    shown = terms[: min(top or _USUAL_BARS, _MOST_BARS)]
    with style():
        figure, axes = titled_axes(5.5, 0.9 + BAR_HEIGHT * max(len(shown), 5), "Commonest terms")
        draw_bars(axes, shown["term"], shown["count"], [f"{count:,}" for count in shown["count"]])
        axes.margins(x=0.14)
    return figure


def rank_frequency(terms: Table) -> Figure:
    """Count against rank, on log scales, beside Zipf's law."""
    spaced = np.geomspace(1, max(len(terms), 1), 400)
    ranks = np.unique(spaced.round().astype(np.int64))[: len(terms)]
    counts = np.array(take_rows(terms, ranks - 1)["count"])
    with style():
        figure, axes = titled_axes(5.5, 4.7, "Rank and frequency")
        axes.loglog(ranks, counts.clip(0.5), color=COLOUR, label="this corpus")
        axes.loglog(ranks, counts[:1].clip(1) / ranks, "--", color=GREY, label="Zipf's law")
        axes.set(xlabel="rank of the term", ylabel="count")
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter("{x:,g}")
            axis.set_minor_formatter("")
        axes.legend(frameon=False)
    return figure


def heat_map(labelled: LabelledMatrix) -> Figure:
    """Evenly spaced documents, and the terms that weigh most in them."""
    spaced = np.linspace(0, len(labelled.rows) - 1, _MAP_ROWS)
    rows = np.unique(spaced.round().astype(np.int64))[: len(labelled.rows)]
    sample = labelled.matrix.to_scipy()[rows]
    totals = np.bincount(sample.indices, sample.data, sample.shape[1])
    columns = np.argsort(-totals, kind="stable")[:_MAP_COLUMNS]
    weights = sample[:, columns].toarray()
    order = np.argsort(weights.argmax(0), kind="stable") if len(rows) else np.arange(len(columns))
    with style():
        title = f"Weights in {len(rows):,} of {len(labelled.rows):,} documents"
        figure, axes = titled_axes(11, 2 + 0.2 * len(rows), title)
        mesh = axes.pcolormesh(weights[:, order], cmap="Blues", vmin=0, edgecolors="white")
        names = labels(labelled.columns.take(columns[order]).to_list())
        axes.set_xticks(
            np.arange(len(columns)) + 0.5,
            names,
            rotation=55,
            ha="right",
            rotation_mode="anchor",
            parse_math=False,
        )
        axes.set_yticks(
            np.arange(len(rows)) + 0.5,
            labels(as_text(take(labelled.rows, rows)).to_list()),
            parse_math=False,
        )
        axes.invert_yaxis()
        figure.colorbar(mesh, ax=axes, pad=0.01)
    return figure
