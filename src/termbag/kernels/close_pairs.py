"""Joining the groups of the close pairs in a bucket of rows, by comparing them all.

A bucket is an array of entries:

    | is a stranger: 1 bit | mass: 30 bits | row: 32 bits |

A mass is the squared norm of the part of the row that can still count in this bucket, so a pair
whose masses have too small a product is not close. Strangers are the rows outside the bucket's main
group. Every pair worth comparing has one, so a bucket that is all one group costs no comparison.

Strangers are laid side by side in a tile, and another row is compared with them all at once, in
16-bit levels. That can only overestimate. A pair that passes is checked with the exact weights.
"""

from typing import NamedTuple

from termbag.base.arrays import Bytes, Int32s, Int64s, UInt16s, UInt64s
from termbag.kernels.groups import group_of, unite
from termbag.kernels.jit.decorators import helper, inline, kernel
from termbag.kernels.jit.instructions import prefetch, trailing_zeros
from termbag.kernels.jit.tiles import LEVEL_BITS, TILE, lanes_reaching
from termbag.kernels.postings import SparseRows
from termbag.kernels.sorting import sort_by_high_bits

TOP_LEVEL = (1 << LEVEL_BITS) - 1  # stands for a weight of 1

_ROW_BITS = 32
_STRANGER = 1 << 62
_MASS_SHIFT = 3  # so that a row's mass fits its field
_UNIT_MASS = TOP_LEVEL**2 / (1 << _MASS_SHIFT)
_UNIT_PRODUCT = TOP_LEVEL**2 / (1 << LEVEL_BITS)
_AHEAD = 8  # entries
_TERMS_PER_CACHE_LINE = 16


class Join(NamedTuple):
    """The rows to group, of length 1 or 0, and the groups so far."""

    exact: SparseRows  # each in the order of its columns
    # The same rows with only the terms that several hold, numbered and sorted rarest first.
    offsets: Int64s
    terms: Int32s
    levels: UInt16s  # weights, rounded up
    floor: float  # the least cosine of a close pair, above 0
    parents: Int64s


@inline
def entry_of(row: int, mass: int) -> int:
    """An entry that is not marked as a stranger."""
    return mass << _ROW_BITS | row


@inline
def row_of(entry: int) -> int:
    return entry & ((1 << _ROW_BITS) - 1)


@inline
def mass_of(entry: int) -> int:
    return (entry & (_STRANGER - 1)) >> _ROW_BITS


@inline
def cell_mass(join: Join, cell: int) -> int:
    """A cell's squared weight, rounded up."""
    return int(join.levels[cell] * join.levels[cell] >> _MASS_SHIFT) + 1


@inline
def even_mass(join: Join) -> int:
    """A mass that one of each close pair has."""
    return int(join.floor * _UNIT_MASS)


@inline
def least_mass(join: Join, other_mass: int) -> int:
    """The mass that a row needs to be close to one that has `other_mass`."""
    return max(int((join.floor * _UNIT_MASS) ** 2 / max(other_mass, 1)), 1)


@inline
def greatest_mass(entries: UInt64s, count: int) -> int:
    greatest = 0
    for at in range(count):
        greatest = max(greatest, mass_of(entries[at]))
    return greatest


@inline
def fetch_ahead(join: Join, entries: UInt64s, at: int, count: int) -> None:
    """Start loading the rows of the entries that come next."""
    prefetch(join.offsets, row_of(entries[min(at + 2 * _AHEAD, count - 1)]))
    start = join.offsets[row_of(entries[min(at + _AHEAD, count - 1)])]
    prefetch(join.terms, start)
    prefetch(join.terms, start + _TERMS_PER_CACHE_LINE)
    prefetch(join.levels, start)


@helper
def _cosine(rows: SparseRows, one: int, other: int) -> float:
    left = rows.offsets[one]
    right = rows.offsets[other]
    total = 0.0
    while left < rows.offsets[one + 1] and right < rows.offsets[other + 1]:
        difference = rows.members[left] - rows.members[right]
        total += rows.weights[left] * rows.weights[right] * (difference == 0)
        left += difference <= 0
        right += difference >= 0
    return total


@inline
def _main_group(join: Join, entries: UInt64s, count: int) -> int:
    """The group of most of the entries if there is one, by Boyer and Moore's vote."""
    leader = lead = 0
    for at in range(count):
        group = group_of(join.parents, row_of(entries[at]))
        if not lead:
            leader = group
        lead += 1 if group == leader else -1
    return leader


@helper
def arrange(join: Join, entries: UInt64s, count: int, arranged: UInt64s) -> tuple[int, int]:
    """Copy the entries that may be in a close pair: the main group, then the strangers by mass.

    Return how many there are, and how many of them are strangers.
    """
    needed = least_mass(join, greatest_mass(entries, count))
    kept = 0
    for at in range(count):
        arranged[kept] = entries[at] & (_STRANGER - 1)
        kept += mass_of(entries[at]) >= needed
    main_group = _main_group(join, arranged, kept)
    strangers = 0
    for at in range(kept):
        if group_of(join.parents, row_of(arranged[at])) != main_group:
            arranged[at] |= _STRANGER
            strangers += 1
    if strangers:
        sort_by_high_bits(arranged, kept, _ROW_BITS)
    return kept, strangers


@inline
def _lay_out(join: Join, lanes: UInt64s, width: int, tile: UInt16s, is_wanted: bool) -> None:
    """Write rows into an empty tile, or wipe them. Terms that share a slot give their greatest."""
    last_slot = len(tile) // TILE - 1
    for lane in range(width):
        row = row_of(lanes[lane])
        for cell in range(join.offsets[row], join.offsets[row + 1]):
            at = (join.terms[cell] & last_slot) * TILE + lane
            tile[at] = max(tile[at], join.levels[cell]) if is_wanted else 0


@inline
def _join_with_tile(join: Join, row: int, lanes: UInt64s, width: int, tile: UInt16s) -> None:
    start = join.offsets[row]
    end = join.offsets[row + 1]
    least = max(int(join.floor * _UNIT_PRODUCT) - (end - start), 0)  # each product is rounded down
    hits = lanes_reaching(tile, join.terms, join.levels, start, end, least)
    if width < TILE:
        hits &= (1 << width) - 1
    while hits:
        other = row_of(lanes[trailing_zeros(hits)])
        hits &= hits - 1
        are_apart = group_of(join.parents, row) != group_of(join.parents, other)
        if are_apart and _cosine(join.exact, row, other) >= join.floor:
            unite(join.parents, row, other)


@helper
def _compare_tile(join: Join, entries: UInt64s, first: int, end: int, tile: UInt16s) -> None:
    """`compare`, for at most TILE entries."""
    lanes = entries[first:]
    width = end - first
    needed = least_mass(join, greatest_mass(lanes, width))
    _lay_out(join, lanes, width, tile, True)
    for at in range(end - 1):
        if mass_of(entries[at]) >= needed:
            fetch_ahead(join, entries, at, end)
            _join_with_tile(join, row_of(entries[at]), lanes, width, tile)
    _lay_out(join, lanes, width, tile, False)


@helper
def compare(join: Join, entries: UInt64s, first: int, end: int, tile: UInt16s) -> None:
    """Compare each entry from `first` to `end` with all before it."""
    for tile_end in range(end, first, -TILE):
        _compare_tile(join, entries, max(tile_end - TILE, first), tile_end, tile)


@helper
def probe(join: Join, entries: UInt64s, count: int, tile: UInt16s) -> None:
    """Compare a sample with all the entries, which finds the large groups. It reorders them."""
    width = min(TILE, count)
    for lane in range(width):
        at = lane * (count // width)
        entries[at], entries[count - 1 - lane] = entries[count - 1 - lane], entries[at]
    _compare_tile(join, entries, count - width, count, tile)


@kernel
def first_bucket(join: Join, rows: Int64s, entries: UInt64s) -> None:
    """Make an entry for each of the rows, with all its mass."""
    for at in range(len(rows)):
        mass = 0
        for cell in range(join.offsets[rows[at]], join.offsets[rows[at] + 1]):
            mass += cell_mass(join, cell)
        entries[at] = entry_of(rows[at], mass)


@kernel
def arrange_bucket(join: Join, entries: UInt64s, arranged: UInt64s) -> tuple[int, int]:
    """`arrange`, for a bucket that threads will share."""
    return arrange(join, entries, len(entries), arranged)


@kernel
def probe_bucket(join: Join, entries: UInt64s, tile: UInt16s, groups: Int64s) -> None:
    """`probe`, and give the group of each entry."""
    probe(join, entries, len(entries), tile)
    for at in range(len(entries)):
        groups[at] = group_of(join.parents, row_of(entries[at]))


@kernel
def flag_within_reach(
    join: Join, members: UInt64s, others: UInt64s, envelope: UInt16s, flags: Bytes
) -> None:
    """Flag the others that may be close to a member: those close to the members' greatest levels.

    `envelope` comes with a zero for each term.
    """
    for at in range(len(members)):
        row = row_of(members[at])
        for cell in range(join.offsets[row], join.offsets[row + 1]):
            envelope[join.terms[cell]] = max(envelope[join.terms[cell]], join.levels[cell])
    for at in range(len(others)):
        fetch_ahead(join, others, at, len(others))
        row = row_of(others[at])
        product = 0
        for cell in range(join.offsets[row], join.offsets[row + 1]):
            product += envelope[join.terms[cell]] * join.levels[cell]
        flags[at] = product >= int(join.floor * TOP_LEVEL**2)


@kernel
def compare_share(join: Join, entries: UInt64s, first: int, end: int, tile: UInt16s) -> None:
    """`compare`, for one thread's share of a bucket."""
    compare(join, entries, first, end, tile)
