"""How a search's hits are shown: as a list with marks, a table, or a file."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import termbag
from termbag.base.wording import printable
from termbag.cli import console
from termbag.cli.outputs import OutputOptions, screen_width

if TYPE_CHECKING:
    from termbag import Index, Table
    from termbag.tasks.search.snippets import Snippets

_WIDEST_SNIPPET = 300
_NARROWEST_SNIPPET = 20
_COLUMN_GAP = 2
_OWN_COLUMNS = ("query_id", "rank", "id", "score", "text")
_WIDEST_VALUE = 40  # of a kept column, in the list


@dataclass(frozen=True, kw_only=True)
class HitsView:
    """Shows the hits of one index."""

    index: "Index"
    output: OutputOptions
    operators: bool
    whole: bool

    @property
    def shortens(self) -> bool:
        """Files for programs keep the whole text."""
        path = self.output.path
        return not self.whole and (path is None or path.lower().endswith(".xlsx"))

    def show_list(self, query: str, hits: "Table") -> None:
        """For a person at a terminal, with the matching words marked."""
        from rich.console import Console
        from rich.padding import Padding
        from rich.text import Text

        if hits.note:
            console.say(hits.note)
        screen = Console()
        texts = hits["text"]
        three_lines = max(3 * screen.width - 30, 40)
        width = max(map(len, texts), default=1) if self.whole else three_lines
        for hit, pieces in zip(hits, self._snippets([query], width).marked(texts), strict=True):
            name = (printable(str(hit["id"])), "bold")
            score = (f"  {hit['score']:.3f}", "dim")
            screen.print(Text.assemble(f"{hit['rank']}. ", name, score, _kept_values(hit)))
            marked = ((printable(text), "bold yellow" if is_hit else "") for text, is_hit in pieces)
            screen.print(Padding(Text.assemble(*marked), (0, 0, 0, 3), expand=False))

    def show_whole(self, hits: "Table") -> None:
        from termbag.tables import display
        from termbag.tables.table import preview_of

        if not self.output.prints_table:
            self.output.show(hits)
            return
        if hits.note:
            console.say(hits.note)
        print(display.as_text(preview_of(hits, None)._replace(note=""), sys.maxsize))

    def show_shortened(self, hits: "Table", queries: Sequence[str], owners: Sequence[int]) -> None:
        """`owners` has the number of each hit's query."""
        import numpy as np

        from termbag.tables.columns import Categorical, columns_of
        from termbag.tasks.search.snippets import ELLIPSES

        columns = columns_of(hits)
        if len(hits):
            texts = columns["text"]
            assert isinstance(texts, Categorical)
            snippets = self._snippets(queries, self._room_beside(hits) - ELLIPSES)
            columns = columns | {"text": snippets.shortened(texts, np.array(owners))}
        self.output.show(termbag.Table(columns, hits.note))

    def _snippets(self, queries: Sequence[str], width: int) -> "Snippets":
        from termbag.tasks.search.index import snapshot_of
        from termbag.tasks.search.snippets import Snippets

        return Snippets(snapshot_of(self.index).pipeline.analyzer, queries, width, self.operators)

    def _room_beside(self, hits: "Table") -> int:
        """A table would cut off the end of a longer snippet, perhaps with the match."""
        from termbag.tables import display
        from termbag.tables.columns import columns_of
        from termbag.tables.table import preview_of

        if not self.output.prints_table:
            return _WIDEST_SNIPPET
        others = {name: column for name, column in columns_of(hits).items() if name != "text"}
        preview = preview_of(termbag.Table(others), self.output.screen_rows())
        lines = display.as_text(preview, screen_width()).split("\n")[: len(preview.columns[0]) + 1]
        room = screen_width() - max(map(display.width_of, lines)) - _COLUMN_GAP
        return min(max(room, _NARROWEST_SNIPPET), _WIDEST_SNIPPET)


def _kept_values(hit: dict[str, object]) -> str:
    from termbag.tables.display import fitted
    from termbag.tables.values import value_text

    shown = ""
    for name, value in hit.items():
        text = printable(" ".join(value_text(value).split())) if name not in _OWN_COLUMNS else ""
        if text:
            shown += f"  {printable(name)}: {fitted(text, _WIDEST_VALUE, False).rstrip()}"
    return shown
