"""The style that all charts share, and how they are saved."""

import contextlib
import io
import math
import os
import warnings
from collections.abc import Iterator
from typing import Any

import matplotlib as mpl
from matplotlib import font_manager
from matplotlib.figure import Figure

from termbag.base import guard
from termbag.base.atomic import replacing
from termbag.base.wording import printable
from termbag.errors import TermbagWarning
from termbag.tables.writers import format_of

PICTURE_SUFFIXES = ("png", "svg", "pdf")
COLOUR = "#2563eb"
BAR_HEIGHT = 0.19  # inches
_LONGEST_LABEL = 26
_PANELS_IN_A_ROW = 3
GREY = "#9ca3af"
FONTS = (
    *("DejaVu Sans", "Noto Sans CJK SC", "Noto Sans CJK JP", "Noto Sans Devanagari"),
    *("Noto Sans Thai", "Arial Unicode MS", "Microsoft YaHei", "Nirmala UI", "Leelawadee UI"),
)


@contextlib.contextmanager
def style() -> Iterator[None]:
    installed = {font.name for font in font_manager.fontManager.ttflist}
    settings: Any = {
        "font.family": [*(name for name in FONTS if name in installed), "sans-serif"],
        "font.size": 9,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "text.parse_math": False,  # a dollar sign in a term is a dollar sign
        "svg.fonttype": "none",  # the viewer draws the text, in any script
        "svg.hashsalt": "termbag",
    }
    with mpl.rc_context(settings):
        yield


def labels(names: list[str]) -> list[str]:
    return [printable(_cut_in_middle(name)) for name in names]


def _cut_in_middle(name: str) -> str:
    """Long names, such as paths, often differ only at the end."""
    if len(name) <= _LONGEST_LABEL:
        return name
    half = _LONGEST_LABEL // 2
    return f"{name[: half - 1]}…{name[-half:]}"


class _Chart(Figure):
    def _repr_svg_(self) -> str:
        """So that a notebook shows it without pyplot."""
        return render(self, "svg").decode()


def titled_axes(width: float, height: float, title: str) -> tuple[Figure, Any]:
    figure = _Chart(figsize=(width, height), layout="constrained")
    axes = figure.subplots()
    axes.set_title(title, loc="left", fontweight="bold")
    return figure, axes


def panels(names: list[str], bars: int, title: str) -> tuple[Figure, list[Any]]:
    """A grid with a named panel for each name, tall enough for this many bars."""
    columns = min(len(names), _PANELS_IN_A_ROW)
    rows = math.ceil(len(names) / columns)
    size = (2 + 3.5 * columns, 0.5 + rows * (0.7 + BAR_HEIGHT * max(bars, 3)))
    figure = _Chart(figsize=size, layout="constrained")
    figure.suptitle(title, x=0.01, ha="left", fontweight="bold")
    grid = [figure.add_subplot(rows, columns, number + 1) for number in range(len(names))]
    for axes, name in zip(grid, labels(names), strict=True):
        axes.set_title(name, loc="left", fontsize="medium")
    return figure, grid


def draw_bars(axes: Any, names: list[str], lengths: Any, captions: list[str]) -> None:
    """Named bars from the top down. Each has its figure at its end, so there is no scale."""
    bars = axes.barh(range(len(names)), lengths, color=COLOUR)
    axes.bar_label(bars, captions, padding=3)
    axes.set_yticks(range(len(names)), labels(names), parse_math=False)
    axes.set(xticks=[], ylim=(len(names) - 0.4, -0.6))
    axes.spines.bottom.set_visible(False)


def empty_chart(title: str, reason: str) -> Figure:
    """A chart that says why there is nothing to draw."""
    with style():
        figure, axes = titled_axes(5.5, 1.5, title)
        axes.text(0.5, 0.5, reason, ha="center", va="center")
        axes.set_axis_off()
    return figure


def render(figure: Figure, file_format: str) -> bytes:
    """The content of a PNG, SVG or PDF file."""
    picture = io.BytesIO()
    with style(), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        figure.savefig(
            picture,
            format=file_format,
            dpi=150,
            metadata={"Date": None} if file_format == "svg" else None,
        )
    if file_format != "svg" and any("missing from" in str(each.message) for each in caught):
        advice = "No installed font has some of these characters. Install Noto Sans, or write .svg."
        warnings.warn(advice, TermbagWarning, stacklevel=2)
    return picture.getvalue()


def check_path(path: str | os.PathLike[str]) -> None:
    """Refuse a path that `saved` would, before any work is done."""
    format_of(path, PICTURE_SUFFIXES)
    guard.check_file(path)


def saved(figure: Figure, path: str | os.PathLike[str] | None) -> Figure:
    """The figure. With a path, it is first written in the format that the name ends in."""
    if path is not None:
        picture = render(figure, format_of(path, PICTURE_SUFFIXES))
        with replacing(path) as draft:
            draft.write_bytes(picture)
    return figure
