"""Keywords as bars: a panel for each group or document."""

from typing import Any

from matplotlib.figure import Figure

from termbag.tables.charts.figures import draw_bars, empty_chart, panels, style
from termbag.tables.columns import as_text, columns_of
from termbag.tables.table import Table

_MOST_PANELS = 12
_MOST_BARS = 30


def keyword_bars(keywords: Table) -> Figure:
    """The scores of an `id, rank, term, score` table, all on one scale."""
    if not len(keywords):
        return empty_chart("Keywords", "There are no keywords.")
    firsts = [row for row, rank in enumerate(keywords["rank"]) if rank == 1]
    ends = [*firsts[1:], len(keywords)]
    spans = list(zip(firsts, ends, strict=True))[:_MOST_PANELS]
    parts = [keywords[first:end][:_MOST_BARS] for first, end in spans]
    names = [as_text(columns_of(part)["id"]).to_list()[0] for part in parts]
    bars = max(map(len, parts))
    greatest = max(max(part["score"]) for part in parts)
    has_counts = "count_elsewhere" in keywords.columns
    title = "Keywords by score"
    if len(parts) < len(firsts):
        noun = "groups" if has_counts else "documents"
        title += f", for the first {len(parts)} of {len(firsts):,} {noun}"
    with style():
        figure, grid = panels(names, bars, title)
        for axes, part in zip(grid, parts, strict=True):
            draw_bars(axes, part["term"], part["score"], list(map(_caption, part)))
            axes.set(xlim=(0, 1.6 * greatest), ylim=(bars - 0.4, -0.6))
        if has_counts:
            figure.supxlabel("In brackets: the count in the group / elsewhere", fontsize="medium")
    return figure


def _caption(row: dict[str, Any]) -> str:
    score = f"{row['score']:,.0f}" if row["score"] >= 100 else f"{row['score']:.3g}"
    if "count_elsewhere" not in row:
        return score
    return f"{score} ({row['count']:,} / {row['count_elsewhere']:,})"
