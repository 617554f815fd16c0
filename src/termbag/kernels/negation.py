"""Finding the word that each negator in a stream of words is about."""

from termbag.base.arrays import Bytes, Int64s
from termbag.kernels.jit.decorators import kernel
from termbag.kernels.scan import NEW_PHRASE, Stream

# The kinds of word.
CONTENT = 0
PASSED_OVER = 1  # not a good
CANCELS = 2  # not only good
AUXILIARY = 3  # the don of don't, where an apostrophe ends a word
CLITIC = 4  # its t
FIRST_NEGATOR = 5  # negator n is of kind FIRST_NEGATOR + n. The first is what n't stands for.

_NOWHERE = -1


@kernel
def find_negated(
    stream: Stream, kinds: Bytes, dropped: int, phrases: bool, places: Int64s, negators: Bytes
) -> int:
    """List where each negated word is and which negator it has, and return how many there are.

    Those negators get the id `dropped`. The marks of phrases are cleared, unless `phrases` is set.
    """
    ids, offsets = stream
    kept_bits = -1 if phrases else ~NEW_PHRASE
    count = 0
    for text in range(1, len(offsets)):
        start = stop = _NOWHERE  # the words of the negator that is waiting
        negator = 0
        for at in range(offsets[text - 1], offsets[text]):
            marked = ids[at]
            ids[at] = marked & kept_bits
            kind = kinds[marked & ~NEW_PHRASE]
            if kind < CLITIC and start == _NOWHERE:
                continue
            is_first = at == offsets[text - 1]
            if kind >= FIRST_NEGATOR:
                start, stop = at, at + 1
                negator = kind - FIRST_NEGATOR
            elif kind == CLITIC and not is_first and kinds[ids[at - 1] & ~NEW_PHRASE] == AUXILIARY:
                start, stop = at - 1, at + 1
                negator = 0
            elif marked & NEW_PHRASE or kind == CANCELS:
                start = _NOWHERE
            elif kind == CONTENT:
                for word in range(start, stop):
                    ids[word] = dropped
                places[count] = at
                negators[count] = negator
                count += 1
                start = _NOWHERE
    return count


@kernel
def mark_used(stream: Stream, is_used: Bytes) -> None:
    """Set the flag of each id in the stream."""
    for at in range(stream.offsets[len(stream.offsets) - 1]):
        is_used[stream.ids[at] & ~NEW_PHRASE] = 1
