"""All the inputs of one call of `read`, and what is known of the readings of them."""

import dataclasses
from collections.abc import Iterable, Iterator
from typing import Any, Self

from termbag.base.wording import listing
from termbag.documents.chunks import Chunk, Wanted
from termbag.documents.filters import Filter
from termbag.errors import DataError
from termbag.reading.inputs import Input
from termbag.reading.options import ReadOptions
from termbag.reading.passes import Reading
from termbag.reading.source import Source
from termbag.reading.summary import Summary


@dataclasses.dataclass
class _Latest:
    """The summaries of the reading that began last, and of the one that finished last."""

    begun: Summary
    finished: Summary


def selected_chunks(
    sources: list[Source],
    options: ReadOptions,
    is_only_input: bool,
    summary: Summary,
    start: int = 0,
) -> Iterator[Chunk]:
    """The documents that meet the options' conditions. The first one read is at `start`."""
    row_filter = Filter(options.where, summary.tally, start)
    with_tested = dataclasses.replace(options, wanted=row_filter.wanted(options.wanted))
    chunks = Reading(with_tested, is_only_input, summary).chunks(sources)
    return row_filter.chunks(chunks, options.wanted)


class InputSet:
    """The inputs given to `read`, the options to read them with, and the latest summaries."""

    def __init__(self, inputs: list[Input], options: ReadOptions) -> None:
        self._inputs = inputs
        self.options = options
        self._latest = _Latest(Summary(), Summary())

    def __getstate__(self) -> dict[str, Any]:
        """A copy has no part in the readings that are under way."""
        return vars(self) | {"_latest": _Latest(Summary(), self.summary)}

    @property
    def names(self) -> list[str]:
        """The names of the inputs, fit to be shown."""
        return [each.name for each in self._inputs]

    @property
    def summary(self) -> Summary:
        """What the last whole reading found."""
        return self._latest.finished

    def progress(self) -> float:
        """The share of the input that the newest reading has read."""
        return self._latest.begun.progress()

    @property
    def is_spooled(self) -> bool:
        """Whether some input is a pipe or a URL, which only this process can read."""
        return any(each.is_spooled for each in self._inputs)

    def labelled_by(self, column: str) -> Self:
        """The same inputs and summaries, with labels from the named column."""
        twin = type(self)(self._inputs, dataclasses.replace(self.options, label=column))
        twin._latest = self._latest
        return twin

    def chunks(self, wanted: Wanted) -> Iterator[Chunk]:
        """A whole reading in this process."""
        listed_before = [each for each in self._inputs if each.is_listed]
        summary = Summary()
        self._latest.begun = summary
        options = dataclasses.replace(self.options, wanted=wanted)
        yield from selected_chunks(self.sources(), options, len(self._inputs) == 1, summary)
        for each in listed_before:
            each.refuse_new_files()
        self.finish([summary])

    def sources(self) -> list[Source]:
        """Every file to read, in order, as it was first seen. An archive counts as one."""
        return [source for each in self._inputs for source in each.listing().sources]

    def refuse_new_files(self) -> None:
        """Raise if a folder has gained a file since it was listed."""
        for each in self._inputs:
            each.refuse_new_files()

    def finish(self, parts: Iterable[Summary]) -> None:
        """Keep the summary of a whole reading, which was done in these parts."""
        whole = Summary(skipped=[name for each in self._inputs for name in each.listing().skipped])
        for part in parts:
            whole.add(part)
        self._latest.finished = whole
        whole.warn()
        if not whole.documents:
            raise DataError(f"There are no documents in {listing(self.names)}. {whole}")
        whole.tally.check(self.options.where)
