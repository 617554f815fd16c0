"""Building the tries that `kernels/dictionary.py` walks, and matching wildcards with one."""

import itertools
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from termbag.kernels.dictionary import STAR, PatternTrie, match_wildcards
from termbag.kernels.scan import Stream
from termbag.strings.packed import Strings
from termbag.strings.ragged import running_total

Labels = tuple[int, ...]


def _ragged(rows: Sequence[Sequence[int]]) -> Stream:
    ids = np.fromiter(itertools.chain.from_iterable(rows), np.int32)
    return Stream(ids, running_total(np.fromiter(map(len, rows), np.int64)))


def trie_of(sequences: Iterable[tuple[Labels, int]]) -> PatternTrie:
    """Each sequence of labels comes with its value."""
    values: defaultdict[Labels, set[int]] = defaultdict(set)
    for labels, value in sequences:
        values[labels].add(value)
    prefixes = {labels[:size] for labels in values for size in range(1, len(labels) + 1)}
    nodes = [(), *sorted(prefixes, key=lambda prefix: (len(prefix), prefix))]
    edges: dict[Labels, list[int]] = {node: [] for node in nodes}
    for node in nodes[1:]:
        edges[node[:-1]].append(node[-1])
    endings = [sorted(values.get(node, ())) for node in nodes]
    return PatternTrie(_ragged(list(edges.values())), _ragged(endings))


def room_for_nodes(trie: PatternTrie) -> np.ndarray:
    return np.empty(len(trie.edges.offsets), np.int32)


def listed_by(fill: Callable[[Stream], None], rows: int, room: int) -> Stream:
    """Run a kernel that lists ids for each row, and again if they need more room."""
    found = Stream(np.empty(room, np.int32), np.zeros(rows + 1, np.int64))
    fill(found)
    needed = int(found.offsets[-1])
    return found if needed <= room else listed_by(fill, rows, needed)


def _labels(pattern: str) -> Labels:
    encoded = re.sub(r"\*+", "*", pattern).encode(errors="surrogatepass")
    return tuple(STAR if byte == ord("*") else byte for byte in encoded)


class Wildcards:
    """Patterns for whole words, in which `*` stands for any characters or none."""

    def __init__(self, patterns: Iterable[str]) -> None:
        self._trie = trie_of((_labels(each), number) for number, each in enumerate(patterns))

    def __call__(self, words: Strings) -> Stream:
        """For each word, the numbers of the patterns that it fits. It is read once for them all."""
        nodes = room_for_nodes(self._trie)
        stars = room_for_nodes(self._trie)

        def fill(found: Stream) -> None:
            match_wildcards(words.data, words.offsets, self._trie, nodes, stars, found)

        return listed_by(fill, len(words), len(words))
