"""Every command and public function, on three lines, 5 MB and 50 MB."""

import contextlib
import json
import warnings

import termbag
from benchmarks import corpora
from benchmarks.measure import TERMBAG, Report, check, duration, process_time, run, timed

COMMANDS = [
    "matrix in.jsonl -o out.npz",
    "matrix in.jsonl -o out.parquet",
    "matrix in.jsonl --long",
    "terms in.jsonl",
    "tokens in.jsonl",
    "explain in.jsonl --doc 1",
    "keywords in.jsonl",
    "keywords in.jsonl --by label",
    "kwic in.jsonl dogs",
    "collocations in.jsonl",
    "cooccurrences in.jsonl -o pairs.npz",
    "fit in.jsonl -o model",
    "info model",
    "index in.jsonl -o index",
    "search index dogs",
    "similar in.jsonl",
    "similar in.jsonl --groups",
    "train in.jsonl -o classifier",
    "predict classifier in.jsonl",
    "train in.jsonl --classifier neural -o neural",
    "topics in.jsonl --topics 2",
    "report in.jsonl -o out.html",
]
THREE = ["I love dogs", "I hate dogs and knitting", "Knitting is my hobby and my passion"]


def _functions(texts, labels):
    vectorizer = termbag.Vectorizer()
    bag = vectorizer.fit_transform(texts)
    index = termbag.Index(texts)
    classifier = termbag.Classifier().fit(texts, labels)
    return {
        "read": lambda: list(termbag.read("in.jsonl")),
        "Vectorizer.fit": lambda: termbag.Vectorizer().fit(texts).terms,
        "Vectorizer.fit_transform": lambda: termbag.Vectorizer().fit_transform(texts).matrix,
        "Vectorizer.transform": lambda: vectorizer.transform(texts).matrix,
        "Vectorizer.merge": lambda: vectorizer.merge(vectorizer).terms,
        "Vectorizer.tokens": lambda: vectorizer.tokens(texts),
        "load": lambda: termbag.load("model").terms,
        "Bag.reweight": lambda: bag.reweight("bm25").matrix,
        "Bag.sum_by": lambda: bag.sum_by(labels).matrix,
        "Bag.to_pandas": bag.to_pandas,
        "Bag.to_polars": bag.to_polars,
        "repr(bag)": lambda: repr(bag),
        "keywords": lambda: termbag.keywords(texts),
        "kwic": lambda: termbag.kwic(texts, "dogs"),
        "collocations": lambda: termbag.collocations(texts),
        "cooccurrences": lambda: termbag.cooccurrences(texts).matrix,
        "Index": lambda: termbag.Index(texts),
        "Index.search": lambda: index.search(texts[0]),
        "Index.add, then search": lambda: index.add(texts[:1]).search(texts[0]),
        "similar": lambda: termbag.similar(texts),
        "Classifier.fit": lambda: termbag.Classifier().fit(texts, labels),
        "Classifier.predict": lambda: classifier.predict(texts),
        "topics": lambda: termbag.topics(texts, 2),
    }


def _column(texts, is_first):
    middle = sorted(map(len, texts))[len(texts) // 2]
    labels = ["short" if len(text) < middle else "long" for text in texts]
    with open("in.jsonl", "w", encoding="utf-8") as file:
        rows = ({"text": text, "label": label} for text, label in zip(texts, labels, strict=True))
        file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    times = {}
    for line in COMMANDS:
        if is_first:
            run([*TERMBAG, *line.split()])
        times[f"`termbag {line}`"] = process_time([*TERMBAG, *line.split()], most_runs=2)
    for name, work in _functions(texts, labels).items():
        times[f"`{name}`"], result = timed(work, most_runs=3)
        check(result is not None, name)
    return times


def reports(inputs):
    texts = corpora.texts((inputs.unseen or inputs.long)[-1])
    with contextlib.chdir(inputs.scratch), warnings.catch_warnings():
        warnings.simplefilter("ignore", termbag.TermbagWarning)  # three lines make a class of one
        sizes = [THREE, corpora.about(texts, 5), corpora.about(texts, 50)]
        columns = [_column(each, each is THREE) for each in sizes]
    rows = [[name, *(duration(column[name]) for column in columns)] for name in columns[0]]
    yield Report("commands", ["", "three lines", "5 MB", "50 MB"], rows)
