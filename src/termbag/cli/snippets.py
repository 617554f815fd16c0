"""Search results for a person at a terminal: snippets with the matching words marked."""

import sys
from typing import TYPE_CHECKING

from termbag.base.wording import printable
from termbag.cli import console

if TYPE_CHECKING:
    from termbag import Index, Table


def show(index: "Index", query: str, hits: "Table") -> None:
    from rich.console import Console
    from rich.padding import Padding
    from rich.text import Text

    screen = Console()
    length = max(3 * screen.width - 30, 40)  # about three lines
    if hits.note:
        console.say(hits.note)
    for hit in hits:
        name = (printable(str(hit["id"])), "bold")
        score = (f"  {hit['score']:.3f}", "dim")
        screen.print(Text.assemble(f"{hit['rank']}. ", name, score))
        pieces = index.snippet(query, hit["text"], length)
        marked = ((printable(text), "bold yellow" if is_hit else "") for text, is_hit in pieces)
        screen.print(Padding(Text.assemble(*marked), (0, 0, 0, 3), expand=False))


def keep_asking(index: "Index", top: int) -> None:
    console.say("Type a question. An empty line ends.")
    while True:
        print("? ", end="", file=sys.stderr, flush=True)
        query = sys.stdin.readline().strip()
        if not query:
            return
        show(index, query, index.search(query, top))
