import random
from collections import Counter

import numpy as np
import pytest

from termbag.counting import merging
from termbag.counting.merging import merge
from termbag.counting.shard import Shard
from termbag.strings.packed import Strings


def checked_merge(shards, threads, expected):
    total, ranks = merge(shards.copy(), threads)
    terms = total.terms.to_list()
    assert terms == sorted(expected)
    assert total.counts.tolist() == [expected[term] for term in terms]
    assert total.document_frequencies.tolist() == [2 * expected[term] for term in terms]
    for shard, places in zip(shards, ranks, strict=True):
        assert [terms[place] for place in places] == shard.terms.to_list()
    return total


@pytest.mark.parametrize("threads", [1, 2, 7])
@pytest.mark.parametrize(("count", "prefix"), [(0, ""), (5, ""), (400, ""), (30_000, "https://x/")])
def test_merging_sorts_by_code_point_and_adds_up(small_shares, threads, count, prefix):
    rng, shards, expected = random.Random(count), [], Counter()
    for _ in range(4):
        spelled = ("".join(rng.choices("ab\0\uffff😀", k=rng.randrange(12))) for _ in range(count))
        counts = {prefix + term: rng.randrange(1, 9) << 10 * threads // 2 for term in spelled}
        values = np.array(list(counts.values()), np.int64)
        shards.append(Shard(Strings.of(counts), values, 2 * values, 3, 5))
        expected.update(counts)
    total = checked_merge(shards, threads, expected)
    assert (total.documents, total.length) == (12, 20)


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("sizes", [[90], [300, 300], [0, 0, 50], [200, 1, 0, 40, 300]])
def test_shards_that_are_in_order_add_up_alike(small_shares, monkeypatch, threads, sizes):
    monkeypatch.setattr(merging, "_FEWEST_TO_INTERLEAVE", 1)
    monkeypatch.delattr(merging, "_Pooled")
    rng = random.Random(len(sizes))
    shards = []
    expected = Counter()
    for size in sizes:
        ends = ("".join(rng.choices("a\0😀", k=rng.randrange(4))) for _ in range(size))
        terms = sorted({"a" * rng.choice([0, 7, 14, 31]) + end for end in ends})
        counts = {term: rng.randrange(1, 1 << 40) for term in terms}
        values = np.array(list(counts.values()), np.int64)
        shards.append(Shard(Strings.of(terms), values, 2 * values, 3, 5))
        expected.update(counts)
    checked_merge(shards, threads, expected)
