"""`iter` and `len` for documents in files, such that `list(documents)` reads them once.

`list`, `tuple` and `sorted` make an iterator, then ask for the length, then take every text. The
length costs a whole reading, so that reading hands its texts to the waiting iterator.

It does so only if one instruction of the caller asked for both. A program that asks for each in
turn, as in `tqdm(enumerate(documents), total=len(documents))`, may not have room for all the texts.
"""

import collections
import inspect
import threading
import weakref
from collections.abc import Iterator, Sequence

from termbag.documents.documents import Documents, batches_of

_CallSite = tuple[int, int]  # the id of a frame, and the offset of the instruction that it is at
_OWN_FRAMES = 3  # `_call_site`, the function that uses it, and `__iter__` or `__len__`


def _call_site() -> _CallSite | None:
    frame = inspect.currentframe()
    for _ in range(_OWN_FRAMES):
        frame = frame.f_back if frame else None
    return (id(frame), frame.f_lasti) if frame else None


class _Iteration:
    """The state of one iterator. Only that iterator keeps it, and any texts in it, alive."""

    def __init__(self, documents: Documents, call_site: _CallSite | None) -> None:
        self._documents = documents
        self._call_site = call_site
        self._is_started = False
        self._read_ahead: collections.deque[Sequence[str]] | None = None

    def is_waiting_for(self, documents: Documents, call_site: _CallSite | None) -> bool:
        if self._is_started or call_site is None:
            return False
        return documents is self._documents and call_site == self._call_site

    def read_ahead(self) -> int:
        """Read every text, and say how many there are."""
        batches = batches_of(self._documents)
        self._read_ahead = collections.deque(batch.to_list() for batch in batches)
        return sum(map(len, self._read_ahead))

    def texts(self) -> Iterator[str]:
        self._is_started = True
        if self._read_ahead is None:
            for batch in batches_of(self._documents):
                yield from batch.to_list()
        while self._read_ahead:
            yield from self._read_ahead.popleft()


class _Newest(threading.local):
    """The iteration that this thread made last."""

    reference: weakref.ref[_Iteration] | None = None

    def iteration(self) -> _Iteration | None:
        return self.reference() if self.reference else None


_newest = _Newest()


def texts_of(documents: Documents) -> Iterator[str]:
    """For `__iter__` to call."""
    iteration = _Iteration(documents, _call_site())
    _newest.reference = weakref.ref(iteration)
    return iteration.texts()


def length_of(documents: Documents) -> int:
    """For `__len__` to call."""
    iteration = _newest.iteration()
    if iteration and iteration.is_waiting_for(documents, _call_site()):
        return iteration.read_ahead()
    return sum(map(len, batches_of(documents)))
