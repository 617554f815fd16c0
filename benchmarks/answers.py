"""How good the tasks' defaults are, and what they cost."""

import time

import numpy as np
from sklearn.decomposition import NMF, LatentDirichletAllocation
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.metrics import normalized_mutual_info_score

import termbag
from benchmarks import corpora
from benchmarks.measure import TERMBAG, Report, check, duration, process_time, run


def _labelled(path):
    records = corpora.records(path)
    return tuple(
        np.array([str(each[field]) for each in records], object) for field in ("text", "label")
    )


def _nmf(texts, count):
    matrix = TfidfVectorizer(stop_words="english", min_df=2, max_df=0.5).fit_transform(texts)
    return NMF(count, init="nndsvda", random_state=0).fit_transform(matrix).argmax(1)


def _lda(texts, count):
    matrix = CountVectorizer(stop_words="english", min_df=2, max_df=0.5).fit_transform(texts)
    return LatentDirichletAllocation(count, random_state=0).fit_transform(matrix).argmax(1)


def _our_topics(texts, count):
    return [topic or 0 for topic in termbag.topics(texts, count).assignments["topic"]]


def _topic_row(path):
    texts, labels = _labelled(path)
    count = len(set(labels))
    found = termbag.topics(texts, count)
    check(np.array_equal(found.assign(texts).mix, found.mix), "assign")
    row = [corpora.name(path)]
    for find in (_nmf, _lda, _our_topics):
        start = time.perf_counter()
        main = find(texts, count)
        seconds = time.perf_counter() - start
        row.append(f"{normalized_mutual_info_score(labels, main):.3f} in {duration(seconds)}")
    return [*row, f"{np.mean(~found.mix.any(1)):.1%}"]


def _task_rows(inputs):
    for path in inputs.labelled[:1]:
        texts, labels = _labelled(path)
        first = termbag.keywords(texts, labels, 8)[:8]
        yield [f"keywords of {first['id'][0]}", ", ".join(first["term"])]
    large, out = inputs.long[-1], inputs.scratch / "out"
    for command, suffix in [("matrix", ".npz"), ("keywords", ".csv")]:
        job = [*TERMBAG, command, large, "-o", out.with_suffix(suffix)]
        run(job)
        size = out.with_suffix(suffix).stat().st_size
        check(size > 0, command)
        yield [
            f"`{command}` of {corpora.name(large)}, to {suffix}",
            f"{duration(process_time(job))}, {size / 1e6:.1f} MB",
        ]


def reports(inputs):
    if inputs.labelled:
        header = ["corpus", "scikit-learn's NMF", "its LDA", "`topics`", "given no topic"]
        yield Report("topics", header, [_topic_row(path) for path in inputs.labelled[:2]])
    yield Report("tasks", ["task", "result"], list(_task_rows(inputs)))
