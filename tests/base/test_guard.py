"""No output replaces what must not be lost."""

import os
import subprocess
import zipfile
from pathlib import Path

import dask
import dask.dataframe
import pandas as pd
import pytest
from support.changes import assert_all_or_nothing
from support.processes import TERMBAG

import termbag
import termbag.dask
from termbag.base import atomic

TABLE = "text,label\ntea,a\ntea cake,a\ncake,b\ncake pie,b\n"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def inputs(write, folder):
    for name in ("d/a.csv", "b.csv", "c.csv", "d/e.svmlight.json"):
        write(name, '["tea"]' if name.endswith("json") else TABLE)
    write("page.html", "<p>tea</p><p>cake</p>")
    os.symlink("b.csv", "link.csv")
    os.link("b.csv", "hard.csv")
    os.symlink("d", "linked")
    with zipfile.ZipFile("z.zip", "w") as archive:
        archive.writestr("a.txt", "tea")
    os.symlink("z.zip", "z.csv")
    termbag.Vectorizer().fit(["tea"]).save("model.csv")
    return contents(folder)


@pytest.mark.parametrize(
    "line",
    [
        "terms b.csv -o b.csv",
        "terms b.csv -o ./d/../b.csv",
        "terms b.csv -o link.csv",
        "terms link.csv -o b.csv",
        "terms b.csv -o hard.csv",
        "terms d -o d/a.csv",
        "terms linked -o d/a.csv",
        "terms z.zip -o z.csv",
        "tokens b.csv --stop-words-file c.csv -o c.csv",
        "matrix b.csv --model model.csv -o model.csv",
        "matrix d/e.svmlight.json -o d/e.svmlight",
        "info model.csv -o model.csv",
        "similar b.csv --against c.csv -o c.csv",
        "search b.csv --queries c.csv -o c.csv",
        "report page.html -o page.html",
        "fit -o c.csv b.csv",
        "index -o c.csv b.csv",
        "train -o c.csv b.csv",
    ],
)
def test_the_command_refuses_and_changes_nothing(inputs, command, folder, line):
    outcome = command(*line.split())
    assert (outcome.status, "would be lost" in outcome.err) == (2, True)
    assert contents(folder) == inputs


def test_standard_input_is_an_input(inputs, folder):
    with open("b.csv") as stdin:
        finished = subprocess.run([*TERMBAG, "terms", "-", "-o", "b.csv"], stdin=stdin)
    assert finished.returncode == 2
    assert contents(folder) == inputs


def test_the_library_has_the_same_guard(inputs, folder):
    texts = list(termbag.read("d"))
    vectorizer = termbag.Vectorizer().fit(texts)
    for write in (
        vectorizer.transform(texts).write,
        termbag.keywords(texts).write,
        vectorizer.save,
    ):
        with pytest.raises(termbag.SettingError, match="is an input"):
            write("linked/a.csv")
    with pytest.raises(termbag.SettingError, match="not a file that termbag saved"):
        termbag.Index(texts).save("c.csv")
    assert contents(folder) == inputs


def test_an_input_stays_one_when_it_is_edited_but_not_when_it_is_deleted(write):
    table = termbag.keywords(termbag.read(write("a.csv", TABLE)))
    os.replace(write("edited", TABLE + "pie,b\n"), "a.csv")
    with pytest.raises(termbag.SettingError, match="is an input"):
        table.write("a.csv")
    os.remove("a.csv")
    table.write("a.csv")
    table.write("a.csv")
    assert Path("a.csv").read_text().startswith("id,rank")


def test_a_model_replaces_a_model_or_an_empty_file(write):
    termbag.Index(["tea"]).save(write("index", ""))
    termbag.load("index").add(["cake"]).save("index")
    assert len(termbag.load("index")) == 2


def test_a_read_only_output_is_refused(command, write):
    os.chmod(write("out.csv", "old"), 0o444)
    outcome = command("terms", write("x.txt", "tea"), "-o", "out.csv")
    assert (outcome.status, "read-only" in outcome.err) == (1, True)
    assert Path("out.csv").read_text() == "old"


@pytest.mark.parametrize(
    "read", [termbag.read, lambda path: dask.dataframe.read_parquet(path)["text"]]
)
def test_a_folder_of_parts_that_is_the_corpus_is_not_replaced(folder, read):
    os.mkdir("corpus")
    pd.DataFrame({"text": ["tea", "cake"]}).to_parquet("corpus/part-0.parquet")
    before = contents(folder)
    with dask.config.set(scheduler="threads"), pytest.raises(termbag.SettingError):
        termbag.dask.write_parquet(termbag.Vectorizer().fit(["tea"]), read("corpus"), "corpus")
    assert contents(folder) == before


def test_an_interrupt_leaves_the_old_folder_or_the_new(write):
    def replace(path):
        with atomic.replacing_folder(path, lambda _: True) as draft:
            (draft / "part").write_text("new")

    assert_all_or_nothing(
        lambda: Path(write("out/part", "old")).parent,
        replace,
        lambda path: (path / "part").read_text(),
    )
