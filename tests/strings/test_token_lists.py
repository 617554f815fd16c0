import itertools
import random
import sys

import numpy as np
import pytest

from termbag.sklearn import CountVectorizer
from termbag.strings import batches
from termbag.strings.batches import TokenLists
from termbag.strings.packed import NotTextError


def unpacked(lists):
    tokens = lists.tokens.to_list()
    return [tokens[start:stop] for start, stop in itertools.pairwise(lists.offsets)]


@pytest.mark.parametrize("kind", [list, tuple, iter, lambda tokens: map(np.str_, tokens)])
def test_generated_tokens_come_back_from_batches(kind, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_TOKENS", 3000)
    rng = random.Random(0)

    def token():
        letters = rng.choice(["ab ", "ab", "aé", "aя\ud800", "a😀"])
        return "".join(rng.choices(letters, k=rng.randrange(35)))

    lists = [[token() for _ in range(rng.randrange(20))] for _ in range(700)]
    lists += [[]] * 4000 + [["я" * 100_000], ["a"] * 20_000]
    found = list(TokenLists.batches(map(kind, lists)))
    assert len(found) > 3
    assert [tokens for batch in found for tokens in unpacked(batch)] == lists


def test_a_list_is_read_before_it_is_used_again():
    def refilled():
        tokens = []
        for number in range(3000):
            tokens[:] = [str(number)]
            yield tokens

    assert unpacked(TokenLists.of(refilled())) == [[str(number)] for number in range(3000)]


def test_lists_keep_their_reference_counts():
    lists = [["a"] * 5000, ("b", "c"), ["d"]]
    before = list(map(sys.getrefcount, lists))
    TokenLists.of(lists)
    assert list(map(sys.getrefcount, lists)) == before


def test_a_token_that_is_not_text_is_named_with_its_document():
    with pytest.raises(NotTextError) as caught:
        TokenLists.of([["a"]] * 500 + [["b", 7]])
    assert (caught.value.index, caught.value.item) == (500, 7)


@pytest.mark.parametrize("error", [ZeroDivisionError, KeyboardInterrupt, StopIteration])
def test_what_an_analyzer_raises_is_raised(error):
    def analyze(document):
        if document == "bad":
            raise error
        return [document]

    with pytest.raises(error):
        CountVectorizer(analyzer=analyze).fit(["good", "bad", "good"])


def test_an_analyzer_must_return_something_to_iterate_over():
    with pytest.raises(TypeError, match="not iterable"):
        CountVectorizer(analyzer=len).fit(["good"])
