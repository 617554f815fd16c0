"""How good the tasks' defaults are, and what they cost."""

import numpy as np
from sklearn.metrics import normalized_mutual_info_score

import termbag
from benchmarks import corpora
from benchmarks.measure import TERMBAG, Report, check, duration, process_time, run


def _labelled(path):
    records = corpora.records(path)
    return tuple(
        np.array([str(each[field]) for each in records], object) for field in ("text", "label")
    )


def _task_rows(inputs):
    for path in inputs.labelled[:1]:
        texts, labels = _labelled(path)
        main = [
            topic or 0 for topic in termbag.topics(texts, len(set(labels))).assignments["topic"]
        ]
        yield [
            f"topics of {corpora.name(path)}: NMI with the labels",
            f"{normalized_mutual_info_score(labels, main):.3f}",
        ]
        first = termbag.keywords(texts, labels, 8)[:8]
        yield [f"keywords of {first['id'][0]}", ", ".join(first["term"])]
    large, out = inputs.long[-1], inputs.scratch / "out"
    for command, suffix in [("matrix", ".npz"), ("keywords", ".csv"), ("report", ".html")]:
        job = [*TERMBAG, command, large, "-o", out.with_suffix(suffix)]
        run(job)
        size = out.with_suffix(suffix).stat().st_size
        check(size > 0, command)
        yield [
            f"`{command}` of {corpora.name(large)}, to {suffix}",
            f"{duration(process_time(job))}, {size / 1e6:.1f} MB",
        ]


def reports(inputs):
    yield Report("tasks", ["task", "result"], list(_task_rows(inputs)))
