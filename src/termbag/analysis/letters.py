"""Texts without the lone letters of hyphenated words and abbreviations."""

from dataclasses import dataclass

from termbag.analysis.editing import Trail, edited, room_for_edits, trails_of
from termbag.kernels.letters import drop_lone_letters
from termbag.strings.batches import Texts
from termbag.strings.packed import Strings


@dataclass(frozen=True)
class DropLoneLetters:
    """Calling one leaves `Mail` of `E-Mail`, and nothing of `z. B.`. `vitamin C` stays."""

    def __call__(self, texts: Texts) -> Texts:
        edits = room_for_edits(texts, b"")
        return edited(texts, edits, drop_lone_letters(texts.pointers, edits))

    def trails(self, texts: Strings) -> list[Trail]:
        """The same edit, with the way back from it. There is none if nothing changes."""
        return trails_of(texts, b"", drop_lone_letters)
