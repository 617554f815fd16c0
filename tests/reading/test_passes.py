"""Reading the same Documents again: from other threads, after an interrupt, or after a change."""

import copy
import io
import itertools
import os
import pickle
import sys
from pathlib import Path

import pytest
from support.changes import _is_interrupted, assert_all_or_nothing, side_by_side

import termbag
from termbag.reading import gathering, passes
from termbag.reading.file_documents import input_set_of

LINES = [f"line {at}" for at in range(30_000)]


@pytest.fixture
def send(monkeypatch):
    def send_lines(lines):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("\n".join(lines).encode())))

    return send_lines


@pytest.fixture
def corpus(write, monkeypatch):
    """A folder whose every file is a chunk of its own."""
    monkeypatch.setattr(gathering, "_CHUNK_CHARACTERS", 0)
    monkeypatch.setattr(passes, "_FILES_AT_ONCE", 1)
    for name in "abc":
        write(f"corpus/{name}.txt", f"text {name}")
    write("corpus/.hidden", "")
    return "corpus"


def test_threads_share_standard_input(send):
    send(LINES)
    documents, results = termbag.read("-"), []
    summaries = side_by_side(
        [lambda: results.append(list(documents))] * 4, lambda: str(documents.summary)
    )
    assert results == [LINES] * 4
    assert set(summaries) <= {
        "Read 0 documents from 0 files.",
        "Read 30,000 documents from 1 file.",
    }


def test_readings_that_overlap_have_their_own_summaries(corpus):
    documents = termbag.read(corpus)
    first, second = iter(documents), iter(documents)
    assert [next(first), next(second), *first] == ["text a", "text a", "text b", "text c"]
    assert input_set_of(documents).progress() < 1
    hidden = os.path.join("corpus", ".hidden")
    whole = f"Read 3 documents from 3 files; skipped 1 file: {hidden!r}."
    assert str(documents.summary) == whole
    assert list(second) == ["text b", "text c"]
    assert (str(documents.summary), input_set_of(documents).progress()) == (whole, 1)


def test_an_interrupted_reading_has_not_happened(corpus):
    assert_all_or_nothing(lambda: termbag.read(corpus), len, lambda each: str(each.summary))


def test_interrupted_standard_input_is_whole_or_an_error(send, monkeypatch):
    monkeypatch.setattr("termbag.reading.streams._PIECE", 8)
    outcomes = set()
    for step in itertools.count():
        send(LINES[:3])
        documents = termbag.read("-")
        if not _is_interrupted(documents.__len__, step):
            break
        try:
            outcomes.add(tuple(documents))
        except termbag.DataError as error:
            outcomes.add(str(error).partition(",")[0])
    assert outcomes == {tuple(LINES[:3]), "An earlier reading of stdin broke off"}


@pytest.mark.parametrize("is_read", [False, True])
@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda each: pickle.loads(pickle.dumps(each))]
)
def test_a_copy_gives_the_same_texts(corpus, send, duplicate, is_read):
    send(["piped"])
    documents = termbag.read(corpus, "-", "corpus/a.txt")
    if is_read:
        len(documents)
    twin = duplicate(documents)
    assert list(twin) == ["text a", "text b", "text c", "piped", "text a"]
    assert documents.summary.documents == (5 if is_read else 0)
    assert (list(documents), documents.ids) == (list(twin), twin.ids)


def test_a_relative_path_outlives_a_change_of_folder(corpus, write):
    documents = termbag.read(corpus, write("x.txt", "here"))
    write("other/x.txt", "there")
    os.chdir("other")
    assert list(documents) == ["text a", "text b", "text c", "here"]
    assert documents.ids == ["corpus/a.txt", "corpus/b.txt", "corpus/c.txt", "x.txt"]


def rewrite(path, text, later):
    before = os.stat(path).st_mtime_ns
    Path(path).write_text(text)
    os.utime(path, ns=(before, before + later))


CHANGES = {
    "size": (lambda: rewrite("corpus/c.txt", "other text", 0), "c.txt changed"),
    "time": (lambda: rewrite("corpus/c.txt", "text z", 10**9), "c.txt changed"),
    "gone": (lambda: os.remove("corpus/c.txt"), "c.txt went missing"),
    "added": (lambda: Path("corpus/d.txt").write_text("new"), "d.txt was added"),
}
each_change = pytest.mark.parametrize(("change", "message"), CHANGES.values(), ids=CHANGES)


@each_change
@pytest.mark.parametrize("taken", [0, 1])
def test_a_change_before_or_during_a_later_pass_is_an_error(corpus, change, message, taken):
    documents = termbag.read(corpus)
    before, later = list(documents), iter(documents)
    given = list(itertools.islice(later, taken))
    change()
    with pytest.raises(termbag.DataError, match=rf"corpus[/\\]{message}.*call read again"):
        given.extend(later)
    assert given == before[: len(given)]
    assert len(termbag.read(corpus)) == len(list(Path(corpus).glob("*.txt")))


@each_change
def test_a_change_is_an_error_on_dask(corpus, change, message):
    dask = pytest.importorskip("termbag.dask")
    parts = dask.Partitions.of(termbag.read(corpus))
    vectorizer = dask.fit(termbag.Vectorizer(), parts)
    change()
    with pytest.raises(termbag.DataError, match=message):
        dask.write_parquet(vectorizer, parts, "out")
    assert not os.path.exists("out")


def test_the_command_writes_nothing_from_input_that_changed(command, write, monkeypatch):
    fit = termbag.Vectorizer.fit

    def fit_and_append(vectorizer, documents):
        fit(vectorizer, documents)
        write("x.csv", "text\nold\nnew\n")

    monkeypatch.setattr(termbag.Vectorizer, "fit", fit_and_append)
    outcome = command("matrix", write("x.csv", "text\nold\n"), "-o", "y.parquet")
    assert (outcome.status, os.listdir()) == (1, ["x.csv"])
    assert "x.csv changed" in outcome.err


def test_what_read_returns_adds_only_its_summary(corpus):
    added = set(dir(termbag.read(corpus))) - set(dir(termbag.Documents))
    assert {name for name in added if not name.startswith("_")} == {"summary"}
