import random

import numpy as np
import pytest

import termbag

TEXTS = ["Die App stürzt ständig ab", "Die Stromrechnung ist falsch", "Schöne Verpackung"]


def test_a_scrap_of_a_word_is_no_match_but_a_compound_is():
    index = termbag.Index(TEXTS, language="de")
    assert index.search("Rechnung")["id"] == [1]
    assert index.search("Kündigung").note == "No match: no document has 'Kündigung'."


def test_a_misspelt_word_gets_a_suggestion():
    assert termbag.Index(TEXTS, language="de").suggest("Verpakcung") == "Verpackung"


def made_up(rng, count, words):
    def word():
        return "".join(rng.choices(["ba", "ko", "mi", "tu", "lo"], k=rng.randint(2, 5)))

    return [" ".join(word() for _ in range(rng.randint(1, words))) for _ in range(count)]


def truly_matches(query_terms, document_terms):
    grams_by_word = []
    for term in query_terms:
        if term.startswith("~"):
            grams_by_word[-1].append(term in document_terms)
        elif term in document_terms:
            return True
        else:
            grams_by_word.append([])
    return any(sum(held) >= 0.6 * len(held) for held in grams_by_word)


@pytest.mark.parametrize("weighting", ["bm25", "tfidf"])
def test_generated_queries_find_the_best_true_matches(weighting):
    rng = random.Random(0)
    texts, queries = made_up(rng, 150, 3), made_up(rng, 60, 2)
    index = termbag.Index(texts[:100], language="de", weighting=weighting).add(texts[100:])
    vectorizer = index.to_vectorizer()
    products = vectorizer.transform_queries(queries).matrix @ vectorizer.transform(texts).matrix.T
    documents = list(map(set, vectorizer.tokens(texts)["tokens"]))
    asked = vectorizer.tokens(queries)["tokens"]
    is_true = np.array([[truly_matches(terms, each) for each in documents] for terms in asked])
    expected = products.toarray() * is_true
    assert 0 < np.count_nonzero(expected) < products.nnz

    among = range(0, 150, 2)
    together = index.search(queries, top=8, among=among)
    for number, query in enumerate(queries):
        np.testing.assert_allclose(index.scores(query), expected[number])
        best = [score for score in sorted(expected[number, among], reverse=True)[:8] if score]
        hits = [hit for hit in together if hit["query_id"] == number]
        assert [hit["score"] for hit in hits] == pytest.approx(best)
        assert index.search(query, top=8, among=among)["id"] == [hit["id"] for hit in hits]
