"""A real scheduler and two worker processes, on loopback."""

import os
import platform
import socket
from pathlib import Path

import dask.bag
import dask.dataframe
import pandas as pd
import pytest
from distributed import Client, LocalCluster
from support import generated

import termbag
import termbag.dask
from termbag.dask.allocator import reusing_memory

TEXTS = generated.prose(600)
SETTINGS = {"ngrams": (1, 2), "min_df": 2, "stem": "en"}
FLAGS = ["--ngrams", "1-2", "--min-df", 2, "--stem", "en"]


@pytest.fixture(scope="module")
def address():
    options = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        yield cluster.scheduler_address


@pytest.fixture
def expected(folder):
    vectorizer = termbag.Vectorizer(**SETTINGS)
    bag = vectorizer.fit_transform(TEXTS)
    vectorizer.save("local")
    return bag, Path("local").read_bytes()


def as_series(texts):
    return dask.dataframe.from_pandas(pd.Series(texts), npartitions=11)


def as_bag(texts):
    return dask.bag.concat(
        [dask.bag.from_sequence(texts, npartitions=5), dask.bag.from_sequence([""]).filter(bool)]
    )


@pytest.mark.parametrize("collection", [as_series, as_bag])
def test_fit_and_transform(address, expected, collection):
    bag, content = expected
    with Client(address):
        vectorizer = termbag.dask.fit(termbag.Vectorizer(**SETTINGS), collection(TEXTS))
        matrix = termbag.dask.transform(vectorizer, collection(TEXTS)).compute()
    vectorizer.save("distributed")
    assert Path("distributed").read_bytes() == content
    assert (matrix != bag.matrix).nnz == 0


def test_a_dictionary_counts_the_same_on_workers(address):
    settings = {"dictionary": {"z": ["*e *"], "a": ["t*"]}, "stem": "en"}
    with Client(address):
        vectorizer = termbag.dask.fit(termbag.Vectorizer(**settings), as_bag(TEXTS))
        matrix = termbag.dask.transform(vectorizer, as_bag(TEXTS)).compute()
    assert matrix.nnz
    assert (matrix != termbag.Vectorizer(**settings).fit_transform(TEXTS).matrix).nnz == 0


def test_a_worker_killed_midway_changes_nothing(address, expected, folder):
    def die_once(texts, marker=folder / "died"):
        if TEXTS[400] in texts and not marker.exists():
            marker.touch()
            os._exit(1)
        return texts

    with Client(address):
        texts = dask.bag.from_sequence(TEXTS, npartitions=12).map_partitions(die_once)
        termbag.dask.fit(termbag.Vectorizer(**SETTINGS), texts).save("distributed")
    assert (folder / "died").exists()
    assert Path("distributed").read_bytes() == expected[1]


def test_the_commands_over_many_files(address, expected, command, write):
    _, content = expected
    for start in range(0, len(TEXTS), 50):
        rows = pd.DataFrame({"text": TEXTS[start : start + 50]})
        write(f"in/{start:04}.jsonl", rows.to_json(orient="records", lines=True))
    assert (
        "Read 600 documents from 12 files"
        in command("fit", "in", *FLAGS, "--scheduler", address, "-o", "m").err
    )
    assert Path("m").read_bytes() == content
    termbag.load("m").transform(TEXTS, ids=map(str, range(1, 601))).write("whole.parquet")
    for flags in (FLAGS, ["--model", "m"]):
        assert command("matrix", "in", *flags, "--scheduler", address, "-o", "parts").status == 0
        assert len(os.listdir("parts")) > 2
        pd.testing.assert_frame_equal(pd.read_parquet("parts"), pd.read_parquet("whole.parquet"))
    assert "not a folder of" in command("matrix", "in", "--scheduler", address, "-o", "in").err
    write("in/9999.jsonl", "{")
    assert "9999.jsonl, line 1" in command("fit", "in", "--scheduler", address, "-o", "m").err


def test_the_commands_cut_one_file(address, expected, command, write, monkeypatch):
    monkeypatch.setattr("termbag.reading.partitioning._SMALLEST_PIECE", 1)
    lines = pd.DataFrame({"text": TEXTS}).to_json(orient="records", lines=True)
    arguments = [write("a.jsonl", lines), *FLAGS, "--scheduler", address, "-o"]
    assert "Read 600 documents from 1 file" in command("fit", *arguments, "m").err
    assert Path("m").read_bytes() == expected[1]
    assert command("matrix", *arguments, "parts").status == 0
    assert len(os.listdir("parts")) == 8
    command("matrix", "a.jsonl", *FLAGS, "-o", "whole.parquet")
    pd.testing.assert_frame_equal(pd.read_parquet("parts"), pd.read_parquet("whole.parquet"))
    write("a.jsonl", lines + "{")
    assert "a.jsonl, line 601," in command("fit", *arguments, "m").err


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc is tuned")
def test_a_worker_reuses_memory_only_during_a_task(address):
    def page_faults():
        import resource

        before = resource.getrusage(resource.RUSAGE_THREAD).ru_minflt
        for _ in range(20):
            bytearray(1 << 20)
        return resource.getrusage(resource.RUSAGE_THREAD).ru_minflt - before

    def during_and_after():
        with reusing_memory():
            during = page_faults()
        return during, page_faults()

    with Client(address) as client:
        during, after = client.submit(during_and_after).result()
    assert during < after / 4


def test_ids_are_positions_in_a_bag_and_the_index_of_a_series(folder):
    texts = ["hot tea", "cold tea", "tea", "more tea"]
    vectorizer = termbag.Vectorizer(vocabulary=["tea"]).fit(texts)

    def written_ids(collection):
        with dask.config.set(scheduler="synchronous"):
            termbag.dask.write_parquet(vectorizer, collection, "parts")
        return pd.read_parquet("parts")["id"].tolist()

    assert written_ids(as_bag(texts)) == [0, 1, 2, 3]
    series = dask.dataframe.from_pandas(pd.Series(texts, list("abcd")), npartitions=4)
    assert written_ids(series[series != "tea"]) == list("abd")
    with pytest.warns(termbag.TermbagWarning, match="not distinct"):
        assert written_ids(series.reset_index(drop=True)) == [0] * 4


def test_an_unreachable_scheduler_is_an_error(command, write, monkeypatch):
    monkeypatch.setattr(termbag.dask.cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as unlistening:
        unlistening.bind(("127.0.0.1", 0))
        dead = f"tcp://127.0.0.1:{unlistening.getsockname()[1]}"
        outcome = command("fit", write("x.txt", "a"), "--scheduler", dead, "-o", "m")
    assert outcome.status == 1
    assert "Cannot reach" in outcome.err


def test_a_filter_keeps_the_numbers_of_the_rows_across_partitions(write):
    import pyarrow.parquet as pq

    ratings = [(5, 1), (5, 5), (2, 4), (3, 1)]
    paths = [
        write(f"{number}.csv", f"text,rating\nw{first},{first}\nw{second},{second}\n")
        for number, (first, second) in enumerate(ratings)
    ]
    documents = termbag.read(paths, where="rating<=2")
    vectorizer = termbag.dask.fit(termbag.Vectorizer(), documents)
    assert (vectorizer.terms, documents.summary.kept) == (["w1", "w2"], 3)
    termbag.dask.write_parquet(vectorizer, documents, "out", long=True)
    assert pq.read_table("out")["id"].to_pylist() == documents.ids == ["2", "5", "8"]
    with pytest.raises(termbag.DataError, match="runs from 1 to 5"):
        termbag.dask.fit(termbag.Vectorizer(), termbag.read(paths, where="rating>5"))


def test_workers_read_headers_and_nested_fields_alike(address, command, write):
    for name in "ab":
        write(f"bare/{name}.csv", "1,hot tea\n2,cold soup\n")
        write(f"nested/{name}.jsonl", '{"a": {"b": "hot tea"}}\n{"a": {"b": "cold soup"}}\n')
    termbag.Vectorizer().fit(["hot tea", "cold soup"] * 2).save("local")
    for arguments in (["bare", "--header-rows", 0, "--text", 2], ["nested", "--text", "a.b"]):
        assert command("fit", *arguments, "--scheduler", address, "-o", "m").status == 0
        assert Path("m").read_bytes() == Path("local").read_bytes()
