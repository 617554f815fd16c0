"""Slow, obvious versions of what the engine does."""

import os
import unicodedata
from collections import Counter

import numpy as np

from termbag.analysis.rules import Role

# A long campaign: TERMBAG_TEST_ROUNDS=100 NUMBA_BOUNDSCHECK=1 pytest -k generated
ROUNDS = int(os.environ.get("TERMBAG_TEST_ROUNDS", "1"))


def words(text, rule):
    """termbag's words, a character at a time."""
    runs = []  # each is (is spaceless, clusters), or None between words
    for character in rule.normalize(text):
        current = runs[-1] if runs else None
        if unicodedata.category(character)[0] in "LN":
            spaceless = rule.role(character) is Role.SPACELESS
            if current is None or current[0] != spaceless:
                runs.append(current := (spaceless, []))
            current[1].append(character)
        elif unicodedata.category(character)[0] == "M" and current:
            current[1][-1] += character
        else:
            runs.append(None)
    found = []
    for spaceless, clusters in filter(None, runs):
        if spaceless and len(clusters) > 1:
            found += map(str.__add__, clusters, clusters[1:])
        else:
            found.append("".join(clusters))
    return found


def count_matrix(token_lists, terms=None):
    counters = [Counter(tokens) for tokens in token_lists]
    terms = sorted(set().union(*counters)) if terms is None else terms
    return terms, np.array([[counter[term] for term in terms] for counter in counters])


def assert_same_bag(left, right):
    assert left.terms == right.terms
    assert left.shape == right.shape
    for part in ("indptr", "indices", "data"):
        np.testing.assert_array_equal(getattr(left.matrix, part), getattr(right.matrix, part))


def assert_best(hits, scores, top, least=0.0):
    """`hits` are the best (position, score) pairs of `scores`. Rounding may reorder a near tie."""
    expected = np.sort(scores[(scores > 0) & (scores >= least - 1e-12)])[::-1][:top]
    np.testing.assert_allclose([score for _, score in hits], expected, rtol=1e-9)
    np.testing.assert_allclose([scores[at] for at, _ in hits], expected, rtol=1e-9)
    assert hits == sorted(set(hits), key=lambda hit: (-hit[1], hit[0]))
    if hits:
        last = hits[-1][0]
        assert set(np.flatnonzero(scores[:last] == scores[last])) <= {at for at, _ in hits}
