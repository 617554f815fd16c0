import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_svmlight_file
from support import generated

import termbag
from termbag.documents.documents import chunks_of
from termbag.reading import decoding, gathering
from termbag.reading.formats import packed_pages
from termbag.reading.formats.grids import cell_rows

TEXTS = generated.prose(300, longest=400)
LABELS = ["c", "a", "b"] * 100


@pytest.fixture
def corpus(write, monkeypatch):
    """A file that is read in several chunks."""
    monkeypatch.setattr(decoding, "_BLOCK", 20_000)
    monkeypatch.setattr(cell_rows, "_PAGE_CHARACTERS", 20_000)
    monkeypatch.setattr(packed_pages, "_PAGE_BYTES", 20_000)
    monkeypatch.setattr(gathering, "_CHUNK_CHARACTERS", 20_000)
    name = write("in.csv", pd.DataFrame({"text": TEXTS, "label": LABELS}).to_csv(index=False))
    assert len(list(chunks_of(termbag.read(name)))) > 5
    return name


@pytest.mark.parametrize("piped", [False, True])
def test_a_streamed_matrix_is_the_one_made_in_memory(command, corpus, folder, piped):
    bag = termbag.Vectorizer(min_df=2).fit_transform(TEXTS, ids=map(str, range(1, 301)))
    bag.write("whole.parquet")
    for name in ("out.parquet", "out.svmlight"):
        given = ["-" if piped else corpus, "--min-df", 2, "-o", name]
        assert command("matrix", *given, stdin=(folder / corpus).read_bytes()).status == 0
    pd.testing.assert_frame_equal(pd.read_parquet("out.parquet"), pd.read_parquet("whole.parquet"))
    matrix, targets = load_svmlight_file("out.svmlight")
    assert (matrix != bag.matrix).nnz == 0
    assert targets.tolist() == [2, 0, 1] * 100


def test_fit_then_matrix_with_the_model(command, corpus):
    assert command("fit", corpus, "--ngrams", "1-2", "--max-terms", 9, "-o", "m").status == 0
    direct = command("matrix", corpus, "--ngrams", "1-2", "--max-terms", 9)
    assert command("matrix", corpus, "--model", "m").rows == direct.rows
    assert command("matrix", corpus, "--model", "m", "--stem", "en").status == 2
    facts = {row["name"]: row["value"] for row in command("info", "m").rows}
    assert (facts["kind"], facts["documents"], facts["terms"]) == ("vectorizer", "300", "9")
    assert command("info", corpus).status == 1


def test_a_spent_generator_is_not_read_as_empty():
    texts = iter(TEXTS)
    with pytest.raises(termbag.DataError, match="only once"):
        termbag.Vectorizer().fit(texts).transform(texts)


def test_batches_are_the_same_from_a_bag_and_from_a_stream(corpus):
    vectorizer = termbag.Vectorizer(max_terms=20)
    bag = vectorizer.fit_transform(termbag.read(corpus))
    assert bag.classes == ["a", "b", "c"]
    sources = [
        bag.batches(64),
        vectorizer.batches(termbag.read(corpus), 64),
        vectorizer.batches(iter(TEXTS), 64, labels=LABELS),
    ]
    for batches in sources:
        features, labels = zip(*batches, strict=True)
        assert [len(each) for each in features] == [64, 64, 64, 64, 44]
        np.testing.assert_array_equal(np.vstack(features), bag.matrix.toarray().astype(np.float32))
        assert np.concatenate(labels).tolist() == [2, 0, 1] * 100


def test_shuffled_batches_keep_rows_with_their_labels():
    bag = termbag.Vectorizer(weighting="count").fit_transform(LABELS)
    features, labels = next(bag.batches(300, labels=LABELS, seed=1))
    assert features.argmax(1).tolist() == labels.tolist() != [2, 0, 1] * 100
