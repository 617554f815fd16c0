"""How often a file is opened, and how long its texts are held."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import termbag
from termbag.reading import files

TEXTS = ["a b", "c d", "e f"]


@pytest.fixture
def opened(write, monkeypatch):
    write("x.txt", "\n".join(TEXTS))
    paths = []
    open_file = files._open_file

    def counted(path):
        paths.append(path)
        return open_file(path)

    monkeypatch.setattr(files, "_open_file", counted)
    return paths


@pytest.mark.parametrize("collect", [list, tuple, sorted, lambda each: [*each]])
def test_collecting_the_texts_reads_once(opened, collect):
    documents = termbag.read("x.txt")
    for readings in (1, 2):
        assert list(collect(documents)) == TEXTS
        assert len(opened) == readings
    assert len(documents) == len(TEXTS)


@pytest.mark.parametrize("ask", [list, len])
def test_a_change_is_not_hidden_by_an_earlier_reading(opened, ask):
    documents = termbag.read("x.txt")
    assert (len(documents), list(documents)) == (3, TEXTS)
    Path("x.txt").write_text("other")
    with pytest.raises(termbag.DataError, match="changed"):
        ask(documents)


def test_a_length_asked_for_apart_keeps_no_texts(opened):
    documents = termbag.read("x.txt")
    texts, length = iter(documents), len(documents)
    assert (length, len(opened)) == (3, 1)
    assert (list(texts), len(opened)) == (TEXTS, 2)


def test_listing_a_folder_does_not_look_its_files_up_again(write, monkeypatch):
    write("corpus/a.txt", "text")
    documents = termbag.read("corpus")
    events = []
    stat, open_file = os.stat, os.open
    with monkeypatch.context() as patch:
        patch.setattr(os, "stat", lambda path, **more: events.append(path) or stat(path, **more))
        patch.setattr(os, "open", lambda *given: events.append("open") or open_file(*given))
        assert list(documents) == ["text"]
    before = events[: events.index("open")]
    assert sum(str(path).endswith("a.txt") for path in before) == 0 or os.name == "nt"


def test_only_the_reader_that_is_needed_is_imported(write):
    path = write("x.csv", "text\nhello\n")
    program = f"import sys, termbag; list(termbag.read({str(path)!r})); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    readers = {name.rpartition(".")[2] for name in modules if ".reading.formats." in name}
    header_finders = {"headings", "first_row", "survey_headers", "merged_cells"}
    csv_reader = {"grids", "delimited", "rows", "cell_rows", "packed_pages"}
    assert readers == {"registry"} | csv_reader | header_finders
