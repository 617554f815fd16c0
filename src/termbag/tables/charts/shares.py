"""Some terms' shares of the words of each group: lines over time, or else bars."""

from datetime import datetime
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from termbag.base.arrays import Int64s
from termbag.base.wording import plural
from termbag.tables.charts.figures import draw_bars, empty_chart, labels, panels, style, titled_axes

MOST_TERMS = 10  # Matplotlib has this many colours for lines
_MOST_GROUPS = 30
_MOST_TICKS = 7
_MOST_LARGE_MARKERS = 60
_MARKERS = "os^vD<>phX"
_TITLE = "Share of the counted words"


class GroupCounts(NamedTuple):
    """`counts[g, t]` is how often term t is among the `lengths[g]` words of group g."""

    groups: list[str]
    terms: list[str]
    counts: Int64s
    lengths: Int64s


def share_bars(found: GroupCounts) -> Figure:
    """A panel for each term, with a bar for each of the largest groups, all on one scale."""
    if not found.counts.size:
        return empty_chart(_TITLE, "There are no terms.")
    shown = np.sort(np.argsort(-found.lengths, kind="stable")[:_MOST_GROUPS])
    shares = found.counts[shown] / found.lengths[shown, None].clip(1)
    title = f"{_TITLE} in each group"
    if len(shown) < len(found.groups):
        title = f"{_TITLE} in the largest {len(shown)} of {len(found.groups):,} groups"
    names = [found.groups[group] for group in shown]
    with style():
        figure, grid = panels(found.terms, len(shown), title)
        for axes, lengths in zip(grid, shares.T, strict=True):
            draw_bars(axes, names, lengths, list(map(_percent, lengths)))
            axes.set_xlim(0, 1.25 * shares.max() or 1)
            axes.tick_params(labelleft=axes.get_subplotspec().is_first_col())
    return figure


def _percent(share: float) -> str:
    return np.format_float_positional(100 * share, 3, fractional=False, trim="-") + "%"


def share_lines(found: GroupCounts, starts: list[datetime | None]) -> Figure:
    """A line for each term. Each group is at its start, so a gap in time is a gap on the axis."""
    dated = {group: start for group, start in enumerate(starts) if start and found.lengths[group]}
    if not (dated and found.terms):
        return empty_chart(_TITLE, "There are no dated words.")
    shown = list(dated)
    moments = list(dated.values())
    shares = found.counts[shown] / found.lengths[shown, None]
    undated = sum(found.lengths[group] for group, start in enumerate(starts) if start is None)
    with style():
        figure, axes = titled_axes(9, 4.2, f"{_TITLE} over time")
        size = 6 if len(shown) <= _MOST_LARGE_MARKERS else 1.5
        lines = axes.plot(moments, shares, markersize=size, fillstyle="none", clip_on=False)
        for line, marker in zip(lines, _MARKERS, strict=False):
            line.set_marker(marker)  # so that a line shows where another lies over it
        axes.legend(
            lines, labels(found.terms), frameon=False, loc="upper left", bbox_to_anchor=(1, 1)
        )
        ticks = _spaced(dated)
        names = labels([found.groups[group] for group in ticks])
        axes.set_xticks([dated[group] for group in ticks], names, parse_math=False)
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.set_ylim(0, 1.05 * shares.max() or 1)
        if undated:
            axes.set_xlabel(f"Left out: {plural(undated, 'word')} with no date")
    return figure


def _spaced(dated: dict[int, datetime]) -> list[int]:
    """Groups that are far enough apart in time for each to have its name on the axis."""
    least = (max(dated.values()) - min(dated.values())) / _MOST_TICKS
    chosen: list[int] = []
    for group, start in dated.items():
        if not chosen or start - dated[chosen[-1]] >= least:
            chosen.append(group)
    return chosen
