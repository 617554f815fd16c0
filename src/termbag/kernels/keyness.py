"""Finding how much of a term's count in a group is owed to one document's fondness for it."""

from typing import NamedTuple

from termbag.base.arrays import Floats, Int32s, Int64s
from termbag.kernels.jit.decorators import kernel


class CountRows(NamedTuple):
    """A CSR matrix of counts, and the number of words in each of its rows."""

    offsets: Int64s
    terms: Int32s
    counts: Floats
    lengths: Int64s


@kernel
def largest_excess(
    documents: CountRows,
    groups: CountRows,
    members: Int64s,
    member_offsets: Int64s,
    cell_of_term: Int64s,
    excess: Floats,
) -> None:
    """For each cell of `groups`, the most by which a member exceeds what the others predict.

    `members` lists the documents, group by group. `cell_of_term` is scratch, and `excess` starts
    as zeros.
    """
    for group in range(len(groups.lengths)):
        for cell in range(groups.offsets[group], groups.offsets[group + 1]):
            cell_of_term[groups.terms[cell]] = cell
        for member in range(member_offsets[group], member_offsets[group + 1]):
            document = members[member]
            other_words = groups.lengths[group] - documents.lengths[document]
            if other_words == 0:
                continue
            relative_length = documents.lengths[document] / other_words
            for at in range(documents.offsets[document], documents.offsets[document + 1]):
                count = documents.counts[at]
                if count > 1:
                    cell = cell_of_term[documents.terms[at]]
                    # With one use added, a few short texts cannot overrule a long one.
                    predicted = (groups.counts[cell] - count + 1) * relative_length
                    excess[cell] = max(excess[cell], count - max(predicted, 1.0))
