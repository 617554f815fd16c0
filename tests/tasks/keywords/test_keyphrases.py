import math
from collections import Counter

import numpy as np
import pytest

import termbag
from termbag.tasks.keywords import keyphrases


def slow_keyphrases(texts, low, high):
    words_of = [set(text.replace(",", " ").split()) for text in texts]
    expected = {}
    for row, text in enumerate(texts):
        counts, firsts, shares = Counter(), {}, {}
        position = 0
        for run in (tuple(run.split()) for run in text.split(",")):
            for start in range(len(run)):
                for stop in range(start + 1, len(run) + 1):
                    counts[run[start:stop]] += 1
                    firsts.setdefault(run[start:stop], position + start)
            position += len(run)
            shares[run[-high:]] = max(shares.get(run[-high:], 0), 1 if len(run) <= high else 0.2)
        repeated = [phrase for phrase in counts if counts[phrase] > 1]
        shares |= dict.fromkeys(repeated, 1)
        for phrase in repeated:
            for piece in [phrase[:-1], phrase[1:]][: 1 + (len(phrase) <= high)]:
                if counts[phrase] > 2 / 3 * counts[piece] and phrase[:-1] != phrase[1:]:
                    shares.pop(piece, None)
        for phrase, share in shares.items():
            if low <= len(phrase) <= high:
                holders = [sum(word in words for words in words_of) for word in phrase]
                idf = sum(math.log((1 + len(texts)) / (1 + each)) + 0.1 for each in holders)
                score = (
                    share
                    * counts[phrase]
                    * idf
                    / math.sqrt(1 + firsts[phrase] / max(10, position / 10))
                )
                expected[row, " ".join(phrase)] = score * (0.3 if len(phrase) == 1 else 1)
    return expected


@pytest.mark.parametrize(("low", "high"), [(1, 2), (1, 3), (2, 2), (2, 5)])
def test_scores_agree_with_a_slow_twin(low, high, monkeypatch, small_shares):
    monkeypatch.setattr(keyphrases, "_BLOCK_WORDS", 50)
    random = np.random.default_rng(high)
    pieces = ["aa", "bb", "cc", "dd ee", "ff gg hh ii", ",", ","]
    texts = [" ".join(random.choice(pieces, random.integers(25))) for _ in range(60)]
    texts.append(" ".join(random.choice(pieces, 200)))
    found = termbag.keywords(texts, top=99, ngrams=(low, high), language=None)
    scores = {(row["id"], row["term"]): row["score"] for row in found}
    assert scores == pytest.approx(slow_keyphrases(texts, low, high))
    order = [(row["id"], -row["score"]) for row in found]
    assert order == sorted(order)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Neural networks, and a neural network of cells", ["neural networks", "cells"]),
        ("Web-based platforms - cheap", ["web based platforms", "cheap"]),
        ("It wasn't good value, and the soup is good", ["not good value", "soup", "good"]),
        ("Große Straße", ["große straße"]),
    ],
)
def test_phrases_come_whole(text, expected):
    assert termbag.keywords([text], ngrams=(1, 3), language="en")["term"] == expected


def test_a_book_is_not_judged_by_its_first_page():
    book = "Dull preface. " * 10 + "Tea. " * 2000 + "White whale. " * 40
    assert termbag.keywords([book], top=1, ngrams=(2, 3))["term"] == ["white whale"]


def test_a_word_that_every_book_has_does_not_lead():
    books = [f"Said. Said. Said. {name}. " * 50 for name in ["Emma", "Elinor", "Syme"]]
    assert termbag.keywords(books, top=1, ngrams=(1, 3))["term"] == ["emma", "elinor", "syme"]


def test_a_weighting_or_a_limit_ranks_every_ngram():
    for given in ({"weighting": "tfidf"}, {"max_terms": 9}):
        found = termbag.keywords(["green tea"], ngrams=(1, 2), **given)
        assert found["term"] == ["green", "green tea", "tea"]
        assert "weighting=tfidf" in found.note


def test_texts_without_phrases():
    assert "No keywords for 2 documents" in termbag.keywords(["tea", "", "hot tea"], ngrams=2).note
    with pytest.raises(termbag.DataError, match="Stop words"):
        termbag.keywords(["the", "and"], ngrams=(1, 3))
