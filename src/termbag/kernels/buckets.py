"""Splitting a bucket of rows into smaller ones that still hold every close pair.

This is a prefix filter, applied again and again. Terms are in order, rarest first. A pair belongs
in the child bucket of the next term that both rows hold. The terms that a row passes over to get
there add nothing to that pair's cosine, so it loses their mass, and it enters no more children once
it has too little. A last child takes the pairs that share no further term. A term that every row of
the bucket holds tells none apart: it has no child, and costs no mass.

A bucket is split only if its children are cheaper to compare than it is. Costs are in passes over
one row. Each choice changes only the time that is taken, never the groups.
"""

from typing import NamedTuple

from termbag.base.arrays import Int32s, Int64s, UInt16s, UInt64s
from termbag.kernels.close_pairs import (
    Join,
    arrange,
    cell_mass,
    compare,
    entry_of,
    even_mass,
    fetch_ahead,
    greatest_mass,
    least_mass,
    mass_of,
    probe,
    row_of,
)
from termbag.kernels.groups import group_of
from termbag.kernels.jit.decorators import helper, inline, kernel
from termbag.kernels.jit.instructions import copy
from termbag.kernels.jit.tiles import TILE

NO_TERM = -1  # of the bucket that holds all the rows
UNSPLIT = -2  # in place of a term: not worth splitting, yet too costly to compare in one call

_ENTRY_COST = 6  # to write an entry, fetch its row and lay it out
_DROPPED = -1  # in place of a child's next free entry
_MOST_ENTRIES = (1 << 31) - 1  # in the children of one bucket, since tallies have 32 bits

# What is noted of each term while a bucket is split.
_HOLDERS = 0  # how many of the bucket's rows hold it
_SIZE = 1  # of its child
_HEAVY = 2  # how many in the child have the even mass
_GROUP = 3  # of the child's first row
_STRANGERS = 4  # how many in the child are in another group
_NEXT = 5  # the child's next free entry
TALLY_FIELDS = 6


class Buckets(NamedTuple):
    """Buckets, as ranges of one array."""

    entries: UInt64s
    starts: Int64s
    sizes: Int64s
    terms: Int64s  # the last that all in the bucket were chosen for


class Effort(NamedTuple):
    """How work is cut up."""

    worth_splitting: int  # a bucket with fewer strangers is compared at once
    per_call: int  # a cost


class BucketScratch(NamedTuple):
    """One thread's work space."""

    arranged: UInt64s  # the bucket in hand, with room to sort it
    tile: UInt16s  # zeros between uses
    tallies: Int32s  # TALLY_FIELDS for each term and for the last child; zeros between buckets
    seen: Int32s  # the terms that have tallies


@inline
def _tally(scratch: BucketScratch, term: int) -> Int32s:
    return scratch.tallies[term * TALLY_FIELDS :]


@inline
def _last_child(scratch: BucketScratch) -> int:
    return len(scratch.seen) - 1


@inline
def _comparing_cost(size: int, heavy: int, strangers: int) -> int:
    """Each pair that is compared has a heavy row, and a stranger."""
    active = min(heavy, strangers)
    return size * _ENTRY_COST + active * (size - active // 2) // TILE


@helper
def _count_holders(join: Join, count: int, after: int, scratch: BucketScratch) -> int:
    """Note the terms that follow `after` in the rows, and return how many there are."""
    scratch.seen[0] = _last_child(scratch)
    seen = 1
    for at in range(count):
        fetch_ahead(join, scratch.arranged, at, count)
        row = row_of(scratch.arranged[at])
        for cell in range(join.offsets[row], join.offsets[row + 1]):
            term = join.terms[cell]
            if term > after:
                tally = _tally(scratch, term)
                if not tally[_HOLDERS]:
                    scratch.seen[seen] = term
                    seen += 1
                tally[_HOLDERS] += 1
    return seen


@inline
def _count_entry(tally: Int32s, group: int, is_heavy: bool) -> None:
    if not tally[_SIZE]:
        tally[_GROUP] = group
    tally[_SIZE] += 1
    tally[_HEAVY] += is_heavy
    tally[_STRANGERS] += group != tally[_GROUP]


@inline
def _write_entry(tally: Int32s, entry: int, entries: UInt64s) -> None:
    if tally[_NEXT] != _DROPPED:
        entries[tally[_NEXT]] = entry
        tally[_NEXT] += 1


@helper
def _deal(
    join: Join, count: int, after: int, scratch: BucketScratch, entries: UInt64s, writes: bool
) -> None:
    """Give each row to its children: count it in their tallies, or else write it in `entries`."""
    needed = least_mass(join, greatest_mass(scratch.arranged, count))
    heavy = even_mass(join)
    for at in range(count):
        fetch_ahead(join, scratch.arranged, at, count)
        row = row_of(scratch.arranged[at])
        mass = mass_of(scratch.arranged[at])
        group = group_of(join.parents, row)
        end = join.offsets[row + 1]
        for cell in range(join.offsets[row], end + 1):
            term = join.terms[cell] if cell < end else _last_child(scratch)
            tally = _tally(scratch, term)
            if term <= after or tally[_HOLDERS] == count:
                continue
            if writes:
                _write_entry(tally, entry_of(row, mass), entries)
            else:
                _count_entry(tally, group, mass >= heavy)
            if cell < end:
                mass -= cell_mass(join, cell)
            if mass < needed:
                break


@inline
def _is_worth_keeping(tally: Int32s) -> bool:
    """Whether a child may hold a close pair that is not in one group yet."""
    return bool(tally[_HEAVY] > 0 and tally[_STRANGERS] > 0)


@inline
def _measure_children(scratch: BucketScratch, seen: int) -> tuple[int, int]:
    """The cost of comparing the children, and how many entries they have."""
    cost = entries = 0
    for at in range(seen):
        tally = _tally(scratch, scratch.seen[at])
        if _is_worth_keeping(tally):
            cost += _comparing_cost(tally[_SIZE], tally[_HEAVY], tally[_STRANGERS])
            entries += tally[_SIZE]
    return cost, entries


@inline
def _end_of(buckets: Buckets, count: int) -> int:
    """How many entries the first `count` buckets have."""
    return int(buckets.starts[count - 1] + buckets.sizes[count - 1]) if count else 0


@inline
def _add_bucket(buckets: Buckets, count: int, size: int, term: int) -> int:
    """Reserve a bucket after the first `count`, and return its start."""
    buckets.starts[count] = _end_of(buckets, count)
    buckets.sizes[count] = size
    buckets.terms[count] = term
    return int(buckets.starts[count])


@inline
def _add_children(scratch: BucketScratch, seen: int, children: Buckets, made: int) -> int:
    for at in range(seen):
        term = scratch.seen[at]
        tally = _tally(scratch, term)
        tally[_NEXT] = _DROPPED
        if _is_worth_keeping(tally):
            tally[_NEXT] = _add_bucket(children, made, tally[_SIZE], term)
            made += 1
    return made


@inline
def _clear_tallies(scratch: BucketScratch, seen: int) -> None:
    for at in range(seen):
        tally = _tally(scratch, scratch.seen[at])
        for field in range(TALLY_FIELDS):
            tally[field] = 0


@inline
def _own_cost(join: Join, count: int, strangers: int, scratch: BucketScratch) -> int:
    heavy = 0
    for at in range(count):
        heavy += mass_of(scratch.arranged[at]) >= even_mass(join)
    return _comparing_cost(count, heavy, strangers)


@kernel
def work_through(
    join: Join, buckets: Buckets, first: int, effort: Effort, scratch: BucketScratch,
    children: Buckets,
) -> tuple[int, int, int]:  # fmt: skip
    """Compare or split buckets from `first` on, for a while. A child has two entries or more.

    Return the next bucket, the number of children, and the entries that the next bucket's children
    need if they did not fit.
    """
    arranged = scratch.arranged
    made = spent = 0
    for bucket in range(first, len(buckets.starts)):
        if spent > effort.per_call:
            return bucket, made, 0
        entries = buckets.entries[buckets.starts[bucket] :]
        count, strangers = arrange(join, entries, buckets.sizes[bucket], arranged)
        if strangers >= effort.worth_splitting:
            probe(join, arranged, count, scratch.tile)
            count, strangers = arrange(join, arranged, count, arranged)
        cost = _own_cost(join, count, strangers, scratch)
        spent += count * _ENTRY_COST
        room = len(children.entries) - _end_of(children, made)
        if strangers >= effort.worth_splitting:
            after = buckets.terms[bucket]
            seen = _count_holders(join, count, after, scratch)
            _deal(join, count, after, scratch, children.entries, False)
            split_cost, size = _measure_children(scratch, seen)
            splits = split_cost < cost and size <= _MOST_ENTRIES
            if splits and size <= room:
                made = _add_children(scratch, seen, children, made)
                _deal(join, count, after, scratch, children.entries, True)
            _clear_tallies(scratch, seen)
            if splits and size > room:
                return bucket, made, size
            if splits:
                continue
        if strangers and cost > effort.per_call:
            if count > room:
                return bucket, made, count
            copy(children.entries, _add_bucket(children, made, count, UNSPLIT), arranged, 0, count)
            made += 1
        else:
            compare(join, arranged, count - strangers, count, scratch.tile)
            spent += cost
    return len(buckets.starts), made, 0
