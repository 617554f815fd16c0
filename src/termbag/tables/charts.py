"""The charts that `Bag.plot`, `terms --plot` and the report share."""

import contextlib
import io
import os
import warnings
from collections.abc import Iterator
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib import font_manager
from matplotlib.figure import Figure

from termbag.base.atomic import replacing
from termbag.base.wording import shortened
from termbag.errors import TermbagWarning
from termbag.tables.columns import as_text, take
from termbag.tables.labelled_matrix import LabelledMatrix
from termbag.tables.table import Table, take_rows
from termbag.tables.writers import format_of

PICTURE_SUFFIXES = ("png", "svg", "pdf")
_COLOUR = "#2563eb"
_LONGEST_LABEL = 22
_MAP_ROWS = 20
_MAP_COLUMNS = 30
_FONTS = (
    *("DejaVu Sans", "Noto Sans CJK SC", "Noto Sans CJK JP", "Noto Sans Devanagari"),
    *("Noto Sans Thai", "Arial Unicode MS", "Microsoft YaHei", "Nirmala UI", "Leelawadee UI"),
)


@contextlib.contextmanager
def _style() -> Iterator[None]:
    installed = {font.name for font in font_manager.fontManager.ttflist}
    settings: Any = {
        "font.family": [*(name for name in _FONTS if name in installed), "sans-serif"],
        "font.size": 9,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "text.parse_math": False,  # a dollar sign in a term is a dollar sign
        "svg.fonttype": "none",  # the viewer draws the text, in any script
        "svg.hashsalt": "termbag",
    }
    with mpl.rc_context(settings):
        yield


def _labels(names: list[str]) -> list[str]:
    return [shortened(name, _LONGEST_LABEL) for name in names]


class _Chart(Figure):
    def _repr_svg_(self) -> str:
        """So that a notebook shows it without pyplot."""
        return render(self, "svg").decode()


def _axes(width: float, height: float, title: str) -> tuple[Figure, Any]:
    figure = _Chart(figsize=(width, height), layout="constrained")
    axes = figure.subplots()
    axes.set_title(title, loc="left", fontweight="bold")
    return figure, axes


def commonest_terms(terms: Table, top: int = 20) -> Figure:
    """Bars for the first rows of a `term, count` table."""
    shown = terms[:top]
    with _style():
        figure, axes = _axes(5.5, 0.9 + 0.19 * max(len(shown), 5), "Commonest terms")
        bars = axes.barh(range(len(shown)), shown["count"], color=_COLOUR)
        axes.bar_label(bars, fmt="{:,.0f}", padding=3)
        axes.set_yticks(range(len(shown)), _labels(shown["term"]), parse_math=False)
        axes.set(xticks=[], ylim=(len(shown) - 0.4, -0.6))
        axes.margins(x=0.14)
        axes.spines.bottom.set_visible(False)
    return figure


def rank_frequency(terms: Table) -> Figure:
    """Count against rank, on log scales, beside Zipf's law."""
    spaced = np.geomspace(1, max(len(terms), 1), 400)
    ranks = np.unique(spaced.round().astype(np.int64))[: len(terms)]
    counts = np.array(take_rows(terms, ranks - 1)["count"])
    with _style():
        figure, axes = _axes(5.5, 4.7, "Rank and frequency")
        axes.loglog(ranks, counts.clip(0.5), color=_COLOUR, label="this corpus")
        axes.loglog(ranks, counts[:1].clip(1) / ranks, "--", color="#9ca3af", label="Zipf's law")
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
    with _style():
        title = f"Weights in {len(rows):,} of {len(labelled.rows):,} documents"
        figure, axes = _axes(11, 2 + 0.2 * len(rows), title)
        mesh = axes.pcolormesh(weights[:, order], cmap="Blues", vmin=0, edgecolors="white")
        names = _labels(labelled.columns.take(columns[order]).to_list())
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
            _labels(as_text(take(labelled.rows, rows)).to_list()),
            parse_math=False,
        )
        axes.invert_yaxis()
        figure.colorbar(mesh, ax=axes, pad=0.01)
    return figure


def render(figure: Figure, file_format: str) -> bytes:
    """The content of a PNG, SVG or PDF file."""
    picture = io.BytesIO()
    with _style(), warnings.catch_warnings(record=True) as caught:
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


def save(figure: Figure, path: str | os.PathLike[str]) -> None:
    """Write in the format that the name ends in, whole or not at all."""
    picture = render(figure, format_of(path, PICTURE_SUFFIXES))
    with replacing(path) as draft:
        draft.write_bytes(picture)
