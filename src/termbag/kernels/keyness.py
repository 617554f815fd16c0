"""Tallying how each term's uses are spread over the documents of each group."""

from typing import NamedTuple

from termbag.base.arrays import Floats, Int32s, Int64s
from termbag.kernels.jit.decorators import kernel


class CountRows(NamedTuple):
    """A CSR matrix of counts, and the number of words in each of its rows."""

    offsets: Int64s
    terms: Int32s
    counts: Floats
    lengths: Int64s


class Spread(NamedTuple):
    """Tallies over the members of a group that hold a term, for each group and term."""

    holders: Floats
    squares: Floats  # the sum of count x count
    products: Floats  # the sum of count x the member's share of the group's words
    lowest: Floats  # the group's count, if all of it used the term at the lowest holder's rate
    excess: Floats  # the most by which one member exceeds what the others predict


@kernel
def tally_spread(
    documents: CountRows,
    groups: CountRows,
    members: Int64s,
    member_offsets: Int64s,
    cell_of_term: Int64s,
    places: Int64s,
    spread: Spread,
) -> None:
    """Fill `spread`, which starts as zeros, at the place that `places` gives each cell of `groups`.

    A cell whose place is negative is passed over. `members` lists the documents, group by group.
    `cell_of_term` is scratch.
    """
    for group in range(len(groups.lengths)):
        for cell in range(groups.offsets[group], groups.offsets[group + 1]):
            cell_of_term[groups.terms[cell]] = cell
        for member in range(member_offsets[group], member_offsets[group + 1]):
            document = members[member]
            words = documents.lengths[document]
            other_words = groups.lengths[group] - words
            if words == 0 or other_words == 0:
                continue
            share = words / groups.lengths[group]
            for at in range(documents.offsets[document], documents.offsets[document + 1]):
                cell = cell_of_term[documents.terms[at]]
                place = places[cell]
                if place < 0:
                    continue
                count = documents.counts[at]
                if spread.holders[place] == 0 or count < spread.lowest[place] * share:
                    spread.lowest[place] = count / share
                spread.holders[place] += 1
                spread.squares[place] += count * count
                spread.products[place] += count * share
                if count > 1:
                    # With one use added, a few short texts cannot overrule a long one.
                    predicted = (groups.counts[cell] - count + 1) * words / other_words
                    spread.excess[place] = max(spread.excess[place], count - max(predicted, 1.0))
