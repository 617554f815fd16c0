"""Union-find: each item points towards the lowest member of its group."""

from termbag.base.arrays import Int64s
from termbag.kernels.jit.decorators import inline, kernel, python_kernel


@inline
def _root(parents: Int64s, item: int) -> int:
    while parents[item] != item:
        parents[item] = parents[parents[item]]
        item = parents[item]
    return item


@python_kernel
def unite(parents: Int64s, left: Int64s, right: Int64s) -> None:
    """Join the groups of each pair under their lowest member. The GIL keeps threads apart."""
    for at in range(len(left)):
        one, other = _root(parents, left[at]), _root(parents, right[at])
        parents[max(one, other)] = min(one, other)


@kernel
def flatten_groups(parents: Int64s) -> None:
    """Point each item straight at the lowest member of its group."""
    for item in range(len(parents)):
        parents[item] = parents[parents[item]]
