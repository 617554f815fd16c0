"""A word cloud, laid out by the wordcloud library."""

import contextlib
import re
import warnings
from typing import Any

from matplotlib import font_manager
from matplotlib.figure import Figure
from PIL import features

from termbag.base.wording import listing, plural, shortened
from termbag.errors import TermbagWarning, import_extra
from termbag.tables.charts.figures import FONTS, empty_chart, style, titled_axes
from termbag.tables.table import Table

_TITLE = "Commonest terms"
_USUAL_WORDS = 100
_MOST_WORDS = 500
_LONGEST_WORD = 40
# From Hebrew and Arabic through the scripts of India to Myanmar, and Khmer.
_NEEDS_SHAPING = re.compile("[\u0590-\u109f\u1780-\u17ff]")
_COLOURS = ("#1e3a8a", "#2563eb", "#0f766e", "#b45309", "#475569")


def word_cloud(terms: Table, top: int | None = None) -> Figure:
    """The first rows of a `term, count` table, each in a size that follows its count."""
    cloud = laid_out(terms, top)
    if cloud is None:
        return empty_chart(_TITLE, "There is no term that can be drawn.")
    with style():
        figure, axes = titled_axes(8, 5.2, _TITLE)
        axes.imshow(cloud.to_array())
        axes.set_axis_off()
    return figure


def laid_out(terms: Table, top: int | None) -> Any:
    """The library's WordCloud, or None if it would be empty."""
    wordcloud = import_extra("wordcloud", "cloud", "A word cloud")
    shown = terms[: min(top or _USUAL_WORDS, _MOST_WORDS)]
    counts: dict[str, int] = {}
    for row in shown:
        if row["count"] and row["term"].strip():
            counts.setdefault(shortened(row["term"], _LONGEST_WORD), row["count"])
    font, lacking = _best_font(list(counts))
    if lacking and _found_new_fonts():
        font, lacking = _best_font(list(counts))
    if lacking:
        warnings.warn(
            f"The cloud leaves out {plural(len(lacking), 'term')}, such as {listing(lacking, 3)}. "
            "It takes one font, and none that is installed has the characters of every term. "
            "Install one that has, such as Noto Sans for that script.",
            TermbagWarning,
            stacklevel=2,
        )
    counts = {word: count for word, count in counts.items() if word not in lacking}
    if not counts:
        return None
    _warn_if_unshaped(list(counts))
    cloud = wordcloud.WordCloud(
        font_path=font,
        width=800,
        height=480,
        scale=2,
        margin=8,
        max_words=len(counts),
        max_font_size=110,
        prefer_horizontal=1,
        background_color="white",
        color_func=lambda *_, random_state, **__: random_state.choice(_COLOURS),
        random_state=0,
    )
    return cloud.generate_from_frequencies(counts)


def _warn_if_unshaped(words: list[str]) -> None:
    """Without its Raqm layout, Pillow sets letters one by one from left to right."""
    shaped = [word for word in words if _NEEDS_SHAPING.search(word)]
    if shaped and not features.check("raqm"):
        warnings.warn(
            f"The cloud has the letters of {plural(len(shaped), 'term')} unjoined or out of order, "
            f"such as {listing(shaped, 3)}. Install the FriBiDi library, which Pillow needs for "
            "that script, or draw bars as .svg.",
            TermbagWarning,
            stacklevel=3,
        )


def _found_new_fonts() -> bool:
    """Matplotlib lists the fonts once and for all, so tell it of those installed since."""
    fonts = font_manager.fontManager
    known = {entry.fname for entry in fonts.ttflist}
    for path in set(font_manager.findSystemFonts()) - known:
        with contextlib.suppress(OSError, RuntimeError):  # unreadable, or not scalable
            fonts.addfont(path)
    return any(entry.fname not in known for entry in fonts.ttflist)


def _best_font(words: list[str]) -> tuple[str, list[str]]:
    """The file of the installed font that can write the most words, and the words it cannot."""
    lacking_by_file: dict[str, list[str]] = {}
    for entry in sorted(font_manager.fontManager.ttflist, key=_preference):
        if entry.name.startswith("Last Resort"):  # it has a box for every character
            continue
        try:
            glyph_of = font_manager.get_font(entry.fname).get_char_index
        except OSError:  # removed since Matplotlib listed it
            continue
        lacking = [word for word in words if not all(map(glyph_of, map(ord, word)))]
        if not lacking:
            return entry.fname, []
        lacking_by_file[entry.fname] = lacking
    return min(lacking_by_file.items(), key=lambda item: len(item[1]))


def _preference(entry: font_manager.FontEntry) -> tuple[Any, ...]:
    """The other charts' fonts come first, in their plainest faces."""
    rank = FONTS.index(entry.name) if entry.name in FONTS else len(FONTS)
    is_plain = entry.style == entry.stretch == "normal" and entry.weight in (400, "normal")
    return rank, not is_plain, entry.fname
