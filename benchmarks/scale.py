"""Corpora larger than memory should be: streaming, Dask, and large saved models."""

import json
import os
import re
import shutil
from pathlib import Path

import termbag
from benchmarks import corpora, measure
from benchmarks.measure import Report, check, duration, speedup, timed
from termbag.base.threads import available_threads

_DASK_BYTES = 1e9


def peak_of(arguments):
    from termbag.cli.main import run

    seconds, status = timed(lambda: run(arguments), most_runs=1)
    check(status == 0, arguments)
    return seconds, measure.memory_now("VmHWM")


def _memory_rows(unit, documents, scratch):
    big, model = scratch / "big.jsonl", str(scratch / "model")
    for goal in (200e6, 2000e6):
        copies = max(1, round(goal / unit.stat().st_size))
        with big.open("wb") as file:
            for _ in range(copies):
                with unit.open("rb") as source:
                    shutil.copyfileobj(source, file)
        size = big.stat().st_size / 1e6
        for job in (["fit", "-o", model], ["matrix", "-o", str(scratch / "out.parquet")]):
            seconds, peak = measure.in_new_process(peak_of, [*job, str(big)])
            check(termbag.load(model).documents == copies * documents, "documents fitted")
            what = "`fit`" if job[0] == "fit" else "`matrix -o X.parquet`"
            yield [
                what,
                f"{size:,.0f} MB",
                duration(seconds),
                f"{size / seconds:.0f} MB/s",
                f"{peak:.0f} MB",
            ]
    big.unlink()


def _gensim_row(unit):
    from gensim.corpora import Dictionary
    from gensim.models import TfidfModel

    def tokens():
        with unit.open("rb") as lines:
            yield from (re.findall(r"\w+", json.loads(line)["text"].lower()) for line in lines)

    def by_gensim():
        dictionary = Dictionary(tokens(), prune_at=None)
        model = TfidfModel(dictionary=dictionary, smartirs="ntc")
        return sum(weight for each in tokens() for _, weight in model[dictionary.doc2bow(each)])

    def by_termbag():
        documents = termbag.read(unit)
        vectorizer = termbag.Vectorizer(token_pattern=r"\w+", weighting="smart:ntc").fit(documents)
        return sum(bag.matrix.sum() for bag in vectorizer.stream(documents))

    (slow, expected), (fast, found) = timed(by_gensim), measure.timed_warm(by_termbag)
    check(abs(found / expected - 1) < 1e-4, "streamed weights")  # composed accents differ a little
    return [
        "streaming fit and transform",
        f"gensim: {duration(slow)}",
        duration(fast),
        speedup(slow, fast),
    ]


def _repeated(path, content):
    with path.open("wb") as file:
        while file.tell() < _DASK_BYTES:
            file.write(content)
    return path


def _dask_inputs(unit, texts, scratch):
    """Each is about 1 GB on disk, and is deleted once it has been used."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    (folder := scratch / "parts").mkdir()
    for number in range(round(_DASK_BYTES / unit.stat().st_size)):
        os.link(unit, folder / f"{number:04}.jsonl")
    yield "a folder", folder
    shutil.rmtree(folder)

    yield "one JSON Lines file", (path := _repeated(scratch / "one.jsonl", unit.read_bytes()))
    path.unlink()

    lines = "".join(" ".join(text.splitlines()) + "\n" for text in texts)
    yield "one text file", (path := _repeated(scratch / "one.txt", lines.encode()))
    path.unlink()

    table, path = pa.table({"text": texts}), scratch / "one.parquet"
    with pq.ParquetWriter(path, table.schema) as writer:
        while path.stat().st_size < _DASK_BYTES:
            writer.write_table(table)
    yield "one Parquet file", path
    path.unlink()


def _dask_row(what, path, scratch):
    import termbag.dask

    slow, local = measure.timed_warm(lambda: termbag.Vectorizer().fit(termbag.read(path)))
    fast, shared = measure.timed_warm(
        lambda: termbag.dask.fit(termbag.Vectorizer(), termbag.read(path))
    )
    local.save(scratch / "local")
    shared.save(scratch / "shared")
    check((scratch / "local").read_bytes() == (scratch / "shared").read_bytes(), f"Dask on {what}")
    return [
        f"Dask `fit` of 1 GB in {what}",
        f"local threads: {duration(slow)}",
        duration(fast),
        speedup(slow, fast),
    ]


def dask_rows(unit, texts, scratch):
    from distributed import Client, LocalCluster

    options = {
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},  # else it listens everywhere
    }
    with LocalCluster(n_workers=available_threads(), **options) as cluster, Client(cluster):
        return [_dask_row(*each, scratch) for each in _dask_inputs(unit, texts, scratch)]


def first_use(path):
    load = termbag.load
    seconds, bag = timed(lambda: load(path).transform(["w5 w999999 new"]), most_runs=1)
    check(bag.matrix.nnz == 2, "a loaded model")
    return seconds


def _loading_row(scratch):
    termbag.Vectorizer().fit(f"w{n}" for n in range(1_000_000)).save(
        path := str(scratch / "million")
    )
    return [
        "loading a million terms, and one text",
        "-",
        duration(measure.in_new_process(first_use, path)),
        "-",
    ]


def reports(inputs):
    texts = corpora.texts(inputs.long[-1])
    unit = Path(corpora.write(inputs.scratch / "unit.jsonl", texts))
    header = ["job", "JSON Lines", "time", "speed", "peak memory"]
    yield Report("streaming", header, list(_memory_rows(unit, len(texts), inputs.scratch)))
    rows = [
        _gensim_row(unit),
        *dask_rows(unit, texts, inputs.scratch),
        _loading_row(inputs.scratch),
    ]
    yield Report("scale", ["job", "beside", "termbag", "speed-up"], rows)
