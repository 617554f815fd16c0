"""Texts without HTML's tags, and with its entities decoded."""

import functools
from dataclasses import dataclass

import numpy as np

from termbag.analysis.editing import Trail, edited, room_for_edits, table_of, trail_of
from termbag.base.arrays import Int64s
from termbag.kernels import markup
from termbag.strings.batches import Texts
from termbag.strings.packed import Strings

_ELEMENTS = {
    markup.INLINE: """
        a abbr acronym b bdi bdo big blink cite code data del dfn em font i ins kbd mark nobr q ruby
        s samp small span strike strong sub sup time tt u var wbr
    """,
    markup.BLOCK_LEVEL: """
        address applet area article aside audio base basefont blockquote body br button canvas
        caption center col colgroup datalist dd details dialog dir div dl dt embed fieldset
        figcaption figure footer form frame frameset h1 h2 h3 h4 h5 h6 head header hgroup hr html
        iframe img input label legend li link main map marquee math menu meta meter nav noframes
        noscript object ol optgroup option output p param picture pre progress rp rt search section
        select slot source summary svg table tbody td template textarea tfoot th thead title tr
        track ul video
    """,
    markup.SCRIPT: "script",
    markup.STYLE: "style",
}
_BARE_ATTRIBUTES = """
    allowfullscreen alt async autofocus autoplay border checked compact contenteditable controls
    crossorigin defer disabled download hidden inert ismap itemscope loop multiple muted nomodule
    noshade novalidate nowrap open playsinline readonly required reversed scoped selected
"""
_NO_ROWS = np.zeros(0, np.int64)


@functools.cache
def _html() -> markup.Html:
    from html import entities, unescape

    kinds = {name: kind for kind, names in _ELEMENTS.items() for name in names.split()}
    named = {name[:-1]: text for name, text in entities.html5.items() if name.endswith(";")}
    meanings = Strings.of(named.values())
    controls = range(markup.FIRST_CONTROL, markup.FIRST_CONTROL + 32)
    return markup.Html(
        table_of(list(kinds)),
        np.array(list(kinds.values()), np.uint8),
        table_of(_BARE_ATTRIBUTES.split()),
        table_of(list(named)),
        meanings.data,
        meanings.offsets,
        np.array([ord(unescape(f"&#{point};")) for point in controls], np.int32),
    )


def _is_one_plain_string(texts: Texts) -> bool:
    """Python sees that a query has no markup sooner than room for the kernel can be made."""
    if not isinstance(texts.owner, tuple) or len(texts.owner) != 1:
        return False
    return "<" not in texts.owner[0] and "&" not in texts.owner[0]


@dataclass(frozen=True)
class StripMarkup:
    """Calling one gives the texts without markup. `separator` takes the place of a block tag."""

    separator: bytes

    def __call__(self, texts: Texts) -> Texts:
        if _is_one_plain_string(texts):
            return texts
        texts, rows = self._stripped(texts)
        if not len(rows):
            return texts
        unescaped, _ = self._stripped(texts.take(rows))  # feeds write a tag as &lt;b&gt;
        return texts.replaced(rows, unescaped)

    def trails(self, texts: Strings) -> list[Trail]:
        """The same edits, with the way back from each. There are none if nothing changes."""
        trails: list[Trail] = []
        rows = np.arange(len(texts))
        while len(rows) and len(trails) < 2:
            chosen = Texts.packed(texts.data, texts.offsets).take(rows)
            edits = room_for_edits(chosen, self.separator, traced=True)
            may_hold_tags = np.empty(len(rows), np.uint8)
            count = markup.strip_texts(chosen.pointers, _html(), edits, may_hold_tags)
            if not count:
                break
            edits.rows[:count] = rows[edits.rows[:count]]
            trails.append(trail_of(texts, edits, count))
            texts = trails[-1].edited
            rows = edits.rows[np.flatnonzero(may_hold_tags[:count])]
        return trails

    def _stripped(self, texts: Texts) -> tuple[Texts, Int64s]:
        """Also give the rows in which decoding may have made new tags."""
        edits = room_for_edits(texts, self.separator)
        may_hold_tags = np.empty(len(texts), np.uint8)
        count = markup.strip_texts(texts.pointers, _html(), edits, may_hold_tags)
        rows = edits.rows[np.flatnonzero(may_hold_tags[:count])] if count else _NO_ROWS
        return edited(texts, edits, count), rows
