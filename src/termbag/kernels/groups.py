"""Union-find that threads can share: each item points towards the lowest member of its group."""

from termbag.base.arrays import Int64s
from termbag.kernels.jit.atomics import load_shared, replace_shared
from termbag.kernels.jit.decorators import inline, kernel


@inline
def group_of(parents: Int64s, item: int) -> int:
    """The lowest member of an item's group. Items that once gave the same are in one for good."""
    while True:
        parent = load_shared(parents, item)
        grandparent = load_shared(parents, parent)
        if parent == grandparent:
            return int(parent)
        replace_shared(parents, item, parent, grandparent)
        item = grandparent


@inline
def unite(parents: Int64s, one: int, other: int) -> None:
    """Join the groups of two items."""
    while True:
        one = group_of(parents, one)
        other = group_of(parents, other)
        higher = max(one, other)
        if replace_shared(parents, higher, higher, min(one, other)):
            return


@kernel
def flatten_groups(parents: Int64s) -> None:
    """Point each item straight at the lowest member of its group."""
    for item in range(len(parents)):
        parents[item] = parents[parents[item]]
