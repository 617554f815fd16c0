"""What a page, which gets passed on, must not give away."""

import os
from typing import Any

import numpy as np

from termbag.base import s3
from termbag.base.arrays import Int64s
from termbag.reading.file_documents import Files, input_set_of
from termbag.reading.files import with_slashes
from termbag.strings.packed import Strings
from termbag.tasks.report.words import Term, Words

FEWEST_WITNESSES = 5


class Anonymity:
    """For a page with no texts: a word is shown only if several documents use it.

    Near-duplicates count as one, or a text that was sent five times could be pieced together.
    """

    def __init__(self, words: Words, leaders: Int64s) -> None:
        self._leaders = leaders
        originals = words.of_rows(leaders == np.arange(len(leaders)))
        _, holders = words.counts_in(originals)
        self.allows_word = holders >= FEWEST_WITNESSES

    def allows(self, term: Term, rows: Int64s) -> bool:
        """Whether the term may be said of the documents in these rows, which hold it."""
        witnesses = len(np.unique(self._leaders[rows]))
        return witnesses >= FEWEST_WITNESSES and bool(self.allows_word[term.words].all())


def private_folders(texts: Any) -> list[str]:
    """The folders that lead to the input files, as the ids made from their names begin."""
    if not isinstance(texts, Files):
        return []
    given = [name for name in input_set_of(texts).names if "://" not in name]
    tidied = map(os.path.normpath, given)  # as in the ids of a folder's files
    names = [with_slashes(name).rstrip("/") for name in (*given, *tidied)]
    folders = {name.removesuffix(os.path.basename(name)) for name in names}
    addresses = filter(s3.is_address, input_set_of(texts).names)
    folders |= {s3.folder_of(address.rstrip("/")) for address in addresses}
    return sorted(folders - {""}, key=len, reverse=True)


def without_folders(ids: Strings, folders: list[str]) -> Strings:
    def shortened(name: str) -> str:
        return name.removeprefix(next(filter(name.startswith, folders), ""))

    return Strings.of(map(shortened, ids.to_list())) if folders else ids
