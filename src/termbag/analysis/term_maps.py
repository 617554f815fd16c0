"""Steps that map a list of distinct words to a list as long."""

from collections.abc import Callable
from dataclasses import dataclass

from termbag.strings.packed import Strings

TermMap = Callable[[Strings], Strings]


@dataclass(frozen=True)
class _Chain:
    steps: tuple[TermMap, ...]

    def __call__(self, words: Strings) -> Strings:
        for step in self.steps:
            words = step(words)
        return words


def chained(*steps: TermMap | None) -> TermMap | None:
    """Those of the steps that exist, one after another."""
    present = tuple(step for step in steps if step is not None)
    return _Chain(present) if present else None
