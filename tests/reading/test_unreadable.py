"""A sound file that cannot be read: skipped and named in a folder, and an error alone."""

import io
import os
import shutil

import numpy as np
import pytest

import termbag
from termbag.errors import DataError, TermbagWarning, UnreadableError

TEXTS = ["green tea", "black coffee"]
BINARY = ["letters.npy", "names.npy", "saved.index", "saved"]


@pytest.fixture
def corpus(write):
    write("corpus/a.txt", TEXTS[0])
    write("corpus/z.txt", TEXTS[1])
    write("corpus/desktop.ini", "[.ShellClassInfo]\r\n".encode("utf-16"))
    np.save("corpus/letters.npy", np.arange(97, 120, dtype="i2").repeat(99))
    np.save("corpus/names.npy", np.array([b"abc"] * 999))
    termbag.Index(TEXTS).save("corpus/saved.index")
    shutil.copy("corpus/saved.index", "corpus/saved")
    return "corpus"


def base_names(paths):
    return sorted(map(os.path.basename, paths))


@pytest.mark.parametrize("packing", [None, "zip", "gztar"])
@pytest.mark.parametrize("encoding", [None, "cp1252"])
def test_each_is_skipped_and_named_with_its_reason(corpus, packing, encoding):
    name = shutil.make_archive("packed", packing, corpus) if packing else corpus
    documents = termbag.read(name, encoding=encoding)
    with pytest.warns(TermbagWarning, match="Skipped 4 files: .*letters.npy is a binary file"):
        assert sorted(documents) == sorted(TEXTS)
    assert base_names(documents.summary.unreadable) == sorted(BINARY)
    assert base_names(documents.summary.skipped) == sorted([*BINARY, "desktop.ini"])
    assert "skipped 5 files" in str(documents.summary)


@pytest.mark.parametrize("name", [*BINARY, "desktop.ini"])
def test_alone_it_is_an_error(corpus, name):
    with pytest.raises(UnreadableError, match=name):
        list(termbag.read(f"corpus/{name}"))


def test_the_command_gives_each_reason_once(corpus, write, command):
    for number in range(30):
        write(f"corpus/{number}.png", b"\x89PNG\r\n\x1a\n" + bytes(20))
    write("corpus/y.zip", b"")
    outcome = command("matrix", corpus)
    assert outcome.column("_id") == ["a.txt", "z.txt"]
    assert outcome.err.count("Warning: Skipped 34 files") == 1
    assert outcome.err.count("y.zip is an archive inside another input") == 1
    assert "Read 2 documents from 2 files; skipped 36 files" in outcome.err


def test_dask_names_them_too(corpus):
    import termbag.dask

    documents = termbag.read(corpus)
    with pytest.warns(TermbagWarning, match="Skipped 4 files"):
        vectorizer = termbag.dask.fit(termbag.Vectorizer(), documents)
    assert base_names(documents.summary.unreadable) == sorted(BINARY)
    with pytest.warns(TermbagWarning, match="Skipped"):
        assert termbag.dask.transform(vectorizer, termbag.read(corpus)).compute().shape == (2, 4)


def test_damage_is_still_an_error(corpus, write):
    write("corpus/m.txt.gz", b"\x1f\x8b\x08\0\0\0")
    with pytest.raises(DataError, match="m.txt.gz is truncated or damaged"):
        list(termbag.read(corpus))


def test_a_folder_with_nothing_readable_is_an_error(write):
    write("corpus/x.bin", bytes(99))
    with pytest.warns(TermbagWarning, match="x.bin"), pytest.raises(DataError, match="no doc"):
        list(termbag.read("corpus"))


def test_a_forbidden_file_or_subfolder_is_skipped(write, monkeypatch):
    def forbidding(opener):
        def open_unless_private(path, *arguments, **keywords):
            if os.path.basename(str(path)).startswith("private"):
                raise PermissionError(13, "Permission denied")
            return opener(path, *arguments, **keywords)

        return open_unless_private

    for name in ("a.txt", "private.txt", "private/b.txt"):
        write(f"corpus/{name}", "tea")
    # Modes would not do: they bind neither an administrator nor Windows.
    monkeypatch.setattr("os.scandir", forbidding(os.scandir))
    monkeypatch.setattr("os.open", forbidding(os.open))
    monkeypatch.setattr("builtins.open", forbidding(io.open))
    documents = termbag.read("corpus")
    with pytest.warns(TermbagWarning, match="Skipped 2 files: .*Permission denied"):
        assert list(documents) == ["tea"]
    assert base_names(documents.summary.unreadable) == ["private", "private.txt"]
