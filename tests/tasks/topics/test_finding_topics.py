import pickle
import random
import subprocess
import sys

import numpy as np
import pytest
import scipy
from sklearn.decomposition import non_negative_factorization
from sklearn.metrics import normalized_mutual_info_score
from support.reports import summary_of
from support.themes import FOREIGN, TEXTS, THEMES, noisy

import termbag
from termbag.tasks.topics import clustering, factors


@pytest.mark.parametrize("learned_from", [30_000, 60])
def test_planted_topics_are_found_repeatably(monkeypatch, learned_from):
    monkeypatch.setattr(factors, "MOST_TO_LEARN_FROM", learned_from)
    found = termbag.topics(TEXTS, 3, top=4)
    assert sorted(sorted(found["term"][at : at + 4]) for at in (0, 4, 8)) == sorted(
        map(sorted, THEMES)
    )
    main = found.assignments["topic"]
    assert (main, sorted(main[:3])) == (main[:3] * 50 + [None], [1, 2, 3])
    np.testing.assert_allclose(found.mix.sum(1), [1] * 150 + [0])
    assert list(termbag.topics(TEXTS, 3, top=4)) == list(found)


def test_the_command_marks_a_text_with_no_topic(command, write):
    name = write("x.txt", "\n".join(TEXTS))
    assert list(command("topics", name, "--topics", 3).rows[0]) == [
        "topic",
        "rank",
        "term",
        "score",
    ]
    assert command("topics", name, "--topics", 3, "--assign").rows[-1] == {
        "id": "151",
        "topic": "",
        "score": "",
        "words": "",
    }


def test_more_topics_than_documents():
    with pytest.raises(termbag.DataError, match="topics=3 .* Use 2 or fewer"):
        termbag.topics(["cat dog", "fish bird"], 3)


def test_a_large_corpus_with_no_word_in_common_still_has_topics():
    assert termbag.topics([f"w{at}" for at in range(120)], 1).mix.shape == (120, 1)


def test_short_noisy_texts_find_their_themes_largest_first():
    texts, themes = noisy(900)
    found = termbag.topics(texts, 3)
    main = [topic or 0 for topic in found.assignments["topic"]]
    assert normalized_mutual_info_score(themes, main) > 0.85
    assert main.count(0) < 0.02 * len(texts)
    sizes = [main.count(topic) for topic in (1, 2, 3)]
    assert found.summary["documents"] == sizes == sorted(sizes, reverse=True)


def test_threads_change_nothing(small_shares):
    texts, _ = noisy(300)
    one, three = (termbag.topics(texts, 5, threads=threads) for threads in (1, 3))
    assert list(one) == list(three)
    np.testing.assert_array_equal(one.mix, three.mix)


@pytest.mark.parametrize("index_type", [np.int32, np.int64])
def test_generated_mixes_are_those_of_scikit_learn(index_type):
    rng = np.random.default_rng(0)
    matrix = scipy.sparse.csr_matrix(rng.poisson(0.5, (40, 30)).astype(np.float32))
    weights = np.ascontiguousarray(rng.dirichlet(np.ones(30), 4).T, np.float32)
    options = {"solver": "mu", "beta_loss": "kullback-leibler", "max_iter": 8, "tol": 0}
    expected, _, _ = non_negative_factorization(
        matrix, H=weights.T.copy(), n_components=4, update_H=False, **options
    )
    matrix.indices = matrix.indices.astype(index_type)
    matrix.indptr = matrix.indptr.astype(index_type)
    mix = factors.mixes(matrix, weights, None)
    np.testing.assert_allclose(mix, expected / expected.sum(1, keepdims=True), atol=0.002)


def test_the_embedding_is_that_of_an_exact_svd():
    rng = np.random.default_rng(0)
    dense = rng.random((60, 4)) @ rng.random((4, 50)) + 0.01 * rng.random((60, 50))
    left, lengths, _ = np.linalg.svd(dense)
    embedding = clustering._embedding(scipy.sparse.csr_matrix(dense, dtype=np.float32), 3)
    np.testing.assert_allclose(abs(embedding), abs(left[:, :3] * lengths[:3]), atol=1e-3)


@pytest.mark.parametrize(
    "texts",
    [
        ["The cat sat on the mat.", "Dogs chase balls.", "Markets fell sharply."],
        ["cat", "dog", "fish"],
        ["cat dog", "dog fish", "fish cat bird"],
    ],
)
def test_three_sentences_can_be_three_topics(texts):
    found = termbag.topics(texts, 3)
    assert sorted(found.assignments["topic"]) == [1, 2, 3]
    assert sorted(found.summary["example"]) == sorted(texts)


def test_a_topic_without_documents_has_no_example():
    found = termbag.topics(["cat dog fish"] * 4, 2)
    assert found.summary["documents"] == [4, 0]
    assert (found.summary["id"], found.summary["example"]) == ([0, None], ["cat dog fish", None])
    assert len(repr(found).splitlines()) >= 3


def test_generated_small_corpora_give_whole_answers():
    rng = random.Random(0)
    for _ in range(40):
        words = ["cat", "dog", "fish", "bird", "the"]
        texts = ["cat", *(" ".join(rng.choices(words, k=rng.randrange(5))) for _ in range(7))]
        weighting = rng.choice(["count", "tfidf", "bm25"])
        found = termbag.topics([*texts, "dog"], 2, weighting=weighting, norm="auto")
        has_word = [bool(text.replace("the", "").strip()) for text in [*texts, "dog"]]
        np.testing.assert_allclose(found.mix.sum(1), has_word)


def test_a_few_texts_in_another_language_get_no_topic(folder):
    texts, _ = noisy(600)
    texts += [f"{FOREIGN} {theme[0]}" for theme in THEMES]
    found = termbag.topics(texts, 3, language="en", by=[len(text) > 100 for text in texts])
    assert found.assignments["topic"][-3:] == [None] * 3
    assert not found.mix[-3:].any()
    assert found.shares["documents"][-3:] == [0, 0, 0]
    termbag.report(texts, "page.html", topics=3, language="en")
    misfits = found.assignments["topic"].count(None)
    assert summary_of(folder / "page.html")["unassigned"] == misfits


def test_a_topic_is_shown_on_one_line(command, write, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    texts = [f"<p>{text}\n\x1b</p>" for text in TEXTS]
    found = termbag.topics(texts, 3, top=4)
    for row in found.summary:
        assert found.assignments["topic"][row["id"]] == row["topic"]
        assert row["example"].startswith(TEXTS[row["id"]])
    lines = repr(found).splitlines()
    assert lines[0].split() == ["topic", "documents", "words", "example"]
    for line, row in zip(lines[1:4], found.summary, strict=True):
        assert line.split()[:2] == [str(row["topic"]), "50"]
        assert ", ".join(row["words"]) in line
        assert row["example"][:20] in line
    assert max(map(len, lines)) <= 80
    assert "\x1b" not in repr(found)
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    shown = command("topics", write("x.txt", "\n".join(TEXTS)), "--topics", 3).out.splitlines()
    assert (len(shown), shown[0].split()) == (4, lines[0].split())


def test_the_result_can_be_pickled():
    found = termbag.topics(TEXTS, 3)
    assert list(pickle.loads(pickle.dumps(found)).assign(TEXTS)) == list(found.assignments)


def test_scikit_learn_is_not_imported():
    code = "import sys, termbag; termbag.topics(['cat', 'dog'], 2); exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_large_topic_does_not_swamp_a_small_one():
    found = termbag.topics(["cat dog"] * 90 + ["bank money"], 2)
    assert [sorted(words) for words in found.summary["words"]] == [
        ["cat", "dog"],
        ["bank", "money"],
    ]
