"""Every command and public function, on three lines, 5 MB and 50 MB.

The other suites check values. Here a function's answer must have the size that its input implies,
and a command's table must be as long as the library's.
"""

import contextlib
import csv
import io
import json
import warnings
from functools import partial
from pathlib import Path

import pyarrow.parquet
import scipy.sparse

import termbag
from benchmarks import corpora
from benchmarks.measure import TERMBAG, Report, check, duration, run, timed
from termbag.langchain import TermbagRetriever
from termbag.sklearn import TextClassifier, TextVectorizer

THREE = ["I love dogs", "I hate dogs and knitting", "Knitting is my hobby and my passion"]
PNG = b"\x89PNG"


class Corpus:
    """Some texts, saved as in.jsonl, and the models that the jobs start from."""

    def __init__(self, texts):
        middle = sorted(map(len, texts))[len(texts) // 2]
        self.texts = texts
        self.labels = ["short" if len(text) < middle else "long" for text in texts]
        with open("in.jsonl", "w", encoding="utf-8") as file:
            for text, label in zip(texts, self.labels, strict=True):
                print(json.dumps({"text": text, "label": label}, ensure_ascii=False), file=file)
        Path("one.jsonl").write_text(json.dumps({"id": "1", "text": texts[0]}))
        self.vectorizer = termbag.Vectorizer()
        self.bag = self.vectorizer.fit_transform(texts)
        self.index = termbag.Index(texts)
        self.classifier = termbag.Classifier().fit(texts, self.labels)
        self.topics = termbag.topics(texts, 2)


def _has_rows(count):
    return lambda result: len(result) == count


def _some(table):
    return len(table) > 0


def _starts(path, signature):
    return lambda _: Path(path).read_bytes().lower().startswith(signature.lower())


def _functions(corpus):
    """Each job's name, its work, and the test of its answer."""
    texts, labels, bag = corpus.texts, corpus.labels, corpus.bag
    vectorizer, index, classifier = corpus.vectorizer, corpus.index, corpus.classifier
    a_row_each = _has_rows(len(texts))
    every_term = _has_rows(len(bag.terms))
    every_cell = _has_rows(bag.matrix.nnz)

    def whole_matrix(matrix):
        return matrix.nnz == bag.matrix.nnz

    def upsert_and_search():
        return index.upsert({0: texts[0]}).search(texts[0])

    def add_remove_and_search():
        return index.add({"new": texts[0]}).remove("new").search(texts[0])

    def finds_first(hits):
        return hits[0]["text"] == texts[0]

    def finds_at_all(hits):  # feedback may put another document first
        return texts[0] in hits["text"]

    def retrieves_first(retriever):
        return retriever.invoke(texts[0])[0].page_content == texts[0]

    return [
        ("read", lambda: list(termbag.read("in.jsonl")), lambda found: found == texts),
        ("Vectorizer.fit", lambda: termbag.Vectorizer().fit(texts).terms, every_term),
        (
            "Vectorizer.partial_fit",
            lambda: termbag.Vectorizer().partial_fit(texts).terms,
            every_term,
        ),
        (
            "Vectorizer.fit_transform",
            lambda: termbag.Vectorizer().fit_transform(texts).matrix,
            whole_matrix,
        ),
        ("Vectorizer.transform", lambda: vectorizer.transform(texts).matrix, whole_matrix),
        (
            "Vectorizer.transform_queries",
            lambda: vectorizer.transform_queries(texts).matrix,
            whole_matrix,
        ),
        ("Vectorizer.merge", lambda: vectorizer.merge(vectorizer).terms, every_term),
        ("Vectorizer.tokens", lambda: vectorizer.tokens(texts), a_row_each),
        ("Vectorizer.save, then load", lambda: _saved_and_loaded(vectorizer).terms, every_term),
        ("Bag.reweight", lambda: bag.reweight("bm25").matrix, whole_matrix),
        ("Bag.sum_by", lambda: bag.sum_by(labels), _has_rows(2)),
        ("Bag.term_table", bag.term_table, every_term),
        ("Bag.explain", lambda: bag.explain(0), _has_rows(bag.matrix[0].nnz)),
        ("Bag.to_pandas", bag.to_pandas, lambda frame: frame.shape == bag.shape),
        ("Bag.to_polars", bag.to_polars, every_cell),
        ("Bag.plot", lambda: bag.plot("terms", "terms.png"), _starts("terms.png", PNG)),
        ("repr(bag)", lambda: repr(bag), lambda shown: f"{len(texts):,} documents" in shown),
        ("keywords", lambda: termbag.keywords(texts), _some),
        ("keywords, by label", lambda: termbag.keywords(texts, by=labels), _some),
        ("keywords, 1-3-grams", lambda: termbag.keywords(texts, ngrams=(1, 3)), _some),
        ("kwic", lambda: termbag.kwic(texts, "dogs"), _some),
        ("collocations", lambda: termbag.collocations(texts, min_count=1), _some),
        ("cooccurrences", lambda: termbag.cooccurrences(texts).matrix, lambda matrix: matrix.nnz),
        ("Index", lambda: termbag.Index(texts), a_row_each),
        ("Index.search", lambda: index.search(texts[0]), finds_first),
        ("Index.search, expanded", lambda: index.search(texts[0], expand=True), finds_at_all),
        ("Index.scores", lambda: index.scores(texts[0]), a_row_each),
        ("Index.suggest", lambda: index.suggest("knittting"), lambda word: word == "knitting"),
        ("Index.upsert, then search", upsert_and_search, finds_first),
        ("Index.add and remove, then search", add_remove_and_search, finds_first),
        ("Index.save, then load", lambda: _saved_and_loaded(index), a_row_each),
        ("similar", lambda: termbag.similar(texts), _some),
        ("Classifier.fit", lambda: termbag.Classifier().fit(texts, labels).classes, _has_rows(2)),
        ("Classifier.predict", lambda: classifier.predict(texts), a_row_each),
        (
            "Classifier.evaluate",
            lambda: classifier.evaluate(texts, labels),
            lambda found: found.accuracy > 0.5,
        ),
        (
            "TextVectorizer.fit_transform",
            lambda: TextVectorizer().fit_transform(texts),
            whole_matrix,
        ),
        ("TextClassifier.fit", lambda: TextClassifier().fit(texts, labels).classes_, _has_rows(2)),
        (
            "TermbagRetriever.from_texts",
            lambda: TermbagRetriever.from_texts(texts),
            retrieves_first,
        ),
        ("topics", lambda: termbag.topics(texts, 2).assignments, a_row_each),
        ("Topics.assign", lambda: corpus.topics.assign(texts), a_row_each),
        ("report", lambda: termbag.report(texts, "out.html"), _starts("out.html", b"<!doctype")),
    ]


def _saved_and_loaded(model):
    model.save("saved")
    return termbag.load("saved")


def _prints(count):
    csv.field_size_limit(1 << 30)
    return lambda output: sum(1 for _ in csv.reader(io.StringIO(output.decode()))) == 1 + count


def _commands(corpus, answers):
    """Each command line, and the test of its output. `answers` are those of the functions."""
    bag = corpus.bag
    documents = len(corpus.texts)

    def as_library(name):
        return _prints(len(answers[name]))

    def saves_cells(path, count):
        return lambda _: scipy.sparse.load_npz(path).nnz == count

    def saves_long_table(_):
        return pyarrow.parquet.read_metadata("out.parquet").num_rows == bag.matrix.nnz

    def saves_classifier(path):
        return lambda _: termbag.load(path).classes == ["long", "short"]

    return [
        ("matrix in.jsonl -o out.npz", saves_cells("out.npz", bag.matrix.nnz)),
        ("matrix in.jsonl -o out.parquet", saves_long_table),
        ("matrix in.jsonl --long", _prints(bag.matrix.nnz)),
        ("terms in.jsonl", _prints(len(bag.terms))),
        ("terms in.jsonl --cloud --plot cloud.png", _starts("cloud.png", PNG)),
        ("tokens in.jsonl", _prints(documents)),
        ("explain in.jsonl --doc 1", as_library("Bag.explain")),
        ("keywords in.jsonl", as_library("keywords")),
        ("keywords in.jsonl --by label", as_library("keywords, by label")),
        ("kwic in.jsonl dogs", as_library("kwic")),
        ("collocations in.jsonl --min-count 1", as_library("collocations")),
        (
            "cooccurrences in.jsonl -o pairs.npz",
            saves_cells("pairs.npz", answers["cooccurrences"].nnz),
        ),
        ("fit in.jsonl -o model", lambda _: termbag.load("model").terms == bag.terms),
        ("info model", lambda output: str(len(bag.terms)).encode() in output),
        ("index in.jsonl -o index", lambda _: len(termbag.load("index")) == documents),
        ("index one.jsonl --upsert -o index", lambda _: len(termbag.load("index")) == documents),
        ("search index dogs", _prints(len(corpus.index.search("dogs")))),
        ("similar in.jsonl", as_library("similar")),
        ("similar in.jsonl --groups", _prints(len(termbag.similar(corpus.texts, groups=True)))),
        ("train in.jsonl -o classifier", saves_classifier("classifier")),
        ("train in.jsonl --classifier neural -o neural", saves_classifier("neural")),
        ("predict classifier in.jsonl", _prints(documents)),
        ("evaluate classifier in.jsonl", lambda output: b"short" in output),
        ("topics in.jsonl --topics 2 --assign", _prints(documents)),
        ("report in.jsonl -o page.html", _starts("page.html", b"<!doctype")),
    ]


def _column(texts):
    corpus = Corpus(texts)
    of_functions, of_commands, answers = {}, {}, {}
    for name, work, is_right in _functions(corpus):
        of_functions[f"`{name}`"], answers[name] = timed(work, most_runs=3)
        check(is_right(answers[name]), name)
    for line, is_right in _commands(corpus, answers):
        arguments = [*TERMBAG, *line.split()]
        of_commands[f"`termbag {line}`"], output = timed(partial(run, arguments), most_runs=3)
        check(is_right(output), line)
    return {"commands": of_commands, "functions": of_functions}


def reports(inputs):
    texts = corpora.texts((inputs.unseen or inputs.long)[-1])
    with contextlib.chdir(inputs.scratch), warnings.catch_warnings():
        warnings.simplefilter("ignore", termbag.TermbagWarning)  # three lines make a class of one
        larger = [THREE + corpora.about(texts, megabytes) for megabytes in (5, 50)]
        columns = [_column(each) for each in [THREE, *larger]]
    for table, names in columns[0].items():
        rows = [[name, *(duration(column[table][name]) for column in columns)] for name in names]
        yield Report(table, ["", "three lines", "5 MB", "50 MB"], rows)
