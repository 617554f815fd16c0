import random

import pytest
from sklearn.feature_extraction import text as theirs

import termbag
from termbag import sklearn as ours
from termbag.analysis import ngrams, trie

RANGES = [(1, 2), (2, 2), (1, 3), (3, 5), (5, 5), (2, 7)]


def assert_same_counts(texts, **settings):
    mine = ours.CountVectorizer(**settings)
    reference = theirs.CountVectorizer(**settings)
    counts = mine.fit_transform(texts)
    expected = reference.fit_transform(texts)
    assert mine.vocabulary_ == reference.vocabulary_
    assert (counts != expected).nnz == 0


def tokens_of(texts, **settings):
    return list(termbag.Vectorizer(**settings).tokens(texts))


def sentences(rng, count, gaps=(" ",)):
    words = ["".join(rng.choices("abя", k=rng.choice([2, 3, 7, 16, 40]))) for _ in range(60)]
    lengths = rng.choices([0, 1, 2, 5, 30], k=count)
    return ["".join(rng.choice(words) + rng.choice(gaps) for _ in range(n)) for n in lengths]


@pytest.mark.parametrize("ngram_range", RANGES)
def test_many_words_give_scikit_learns_ngrams(small_shares, monkeypatch, ngram_range):
    monkeypatch.setattr(trie, "_FEWEST_WORDS", 1)
    assert_same_counts(sentences(random.Random(1), 2500), ngram_range=ngram_range)


@pytest.mark.parametrize("phrases", [False, True])
@pytest.mark.parametrize("lengths", RANGES)
def test_the_trie_lists_the_same_tokens_as_the_hash_table(monkeypatch, lengths, phrases):
    texts = sentences(random.Random(2), 100, [" ", " ", " ", " ", ". ", " the "])
    settings = {"ngrams": lengths, "phrases": phrases, "stop_words": ["the"]}
    monkeypatch.setattr(ngrams, "suits_trie", lambda words, high: False)
    expected = tokens_of(texts, **settings)
    monkeypatch.setattr(ngrams, "suits_trie", lambda words, high: True)
    assert tokens_of(texts, **settings) == expected


@pytest.mark.parametrize("odd", ["a b", "a\t", "", "a!"])
def test_odd_tokens_share_columns_and_sort_as_in_scikit_learn(monkeypatch, odd):
    monkeypatch.setattr(trie, "_FEWEST_WORDS", 1)
    rng = random.Random(3)
    texts = ["|".join(rng.choices(["a", "b", odd], k=9)) for _ in range(30)]
    split = {"tokenizer": lambda text: text.split("|"), "token_pattern": None}
    assert_same_counts(texts, ngram_range=(1, 3), **split)


@pytest.mark.parametrize("analyzer", ["char", "char_wb"])
@pytest.mark.parametrize("ngram_range", [(1, 1), (2, 4), (3, 9)])
def test_character_ngrams_of_long_texts_with_every_kind_of_space(analyzer, ngram_range):
    rng = random.Random(4)
    characters = "abcdefghij!~" * 3 + "    \n\t\x1c\x01\x7f\x85\xa0\u3000я"
    texts = ["".join(rng.choices(characters, k=size)) for size in [*range(30), 257, 258, 9000]]
    texts.append("".join(rng.choices("abc", k=3000)))
    assert_same_counts(texts, analyzer=analyzer, ngram_range=ngram_range)
