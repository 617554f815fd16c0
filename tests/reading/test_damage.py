"""A damaged file gives the right documents or a clear error, and never anything else."""

import bz2
import gzip
import io
import lzma
import random
import tarfile
import zipfile

import docx
import pandas as pd
import pytest
import zstandard
from matplotlib.figure import Figure

import termbag
from termbag.documents.documents import chunks_of
from termbag.reading.formats.grids import spreadsheet

FRAME = pd.DataFrame({"id": list("abcdef"), "text": [f"café number {n}" for n in range(6)]})
CSV = FRAME.to_csv(index=False).encode()
MEMBERS = {f"{'ab'[n % 2]}/n{n}.txt": f"text number {n}".encode() for n in range(6)}
COMPRESSORS = {
    "gz": lambda content: gzip.compress(content, mtime=0),
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zst": zstandard.ZstdCompressor(write_checksum=True).compress,
}


def saved(save):
    out = io.BytesIO()
    save(out)
    return out.getvalue()


def zipped(members, method=zipfile.ZIP_STORED):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return out.getvalue()


def tarred(members):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w") as archive:
        for name, content in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return out.getvalue()


def word_document():
    document = docx.Document()
    document.add_paragraph("Some words")
    with zipfile.ZipFile(io.BytesIO(saved(document.save))) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    # The template's styles are nearly all of its bytes.
    return {name: b"<a/>" if "styles" in name else part for name, part in parts.items()}


def pdf():
    figure = Figure()
    figure.text(0.1, 0.5, "Hello from a page")
    return saved(lambda out: figure.savefig(out, format="pdf", metadata={"CreationDate": None}))


TAR = tarred(MEMBERS)
XLSX = saved(lambda out: FRAME.to_excel(out, index=False))
WORD = word_document()
CHECKED = {
    "stored.zip": zipped(MEMBERS),
    "deflated.zip": zipped(MEMBERS, zipfile.ZIP_DEFLATED),
    "bzip.zip": zipped(MEMBERS, zipfile.ZIP_BZIP2),
    "tables.zip": zipped({"a.parquet": FRAME.to_parquet(), "b.xlsx": XLSX, "c.csv": CSV}),
    "x.xlsx": XLSX,
    "x.docx": zipped(WORD, zipfile.ZIP_DEFLATED),
    "x.parquet.gz": COMPRESSORS["gz"](FRAME.to_parquet()),
    **{f"x.csv.{name}": compress(CSV) for name, compress in COMPRESSORS.items()},
    **{f"x.tar.{name}": compress(TAR) for name, compress in COMPRESSORS.items()},
}


def flipped(content, at, bit):
    return content[:at] + bytes([content[at] ^ 1 << bit]) + content[at + 1 :]


def damaged(content, places, count=100):
    generator = random.Random(0)
    for at in generator.sample(places, min(count, len(places))):
        yield flipped(content, at, generator.randrange(8))
        yield content[:at]


@pytest.fixture
def outcome(write):
    """The ids and texts in a file, or None for an error that names it."""

    def read(name, content):
        try:
            chunks = list(chunks_of(termbag.read(write(name, content))))
        except termbag.DataError as error:
            message = str(error)
        else:
            return [(chunk.ids, list(chunk.batch.to_list())) for chunk in chunks]
        assert name in message
        return None

    return read


def assert_right_or_refused(outcome, name, content, copies):
    right = outcome(name, content)
    assert right
    for copy in copies:
        assert outcome(name, copy) in (right, None)


@pytest.mark.parametrize("name", CHECKED)
def test_damage_anywhere(outcome, name):
    content = CHECKED[name]
    assert_right_or_refused(outcome, name, content, damaged(content, range(len(content))))


def test_damage_to_every_byte_of_a_zip_directory(outcome):
    content = zipped(dict(list(MEMBERS.items())[:3]))
    places = range(content.index(b"PK\x01\x02"), len(content))
    copies = (flipped(content, at, bit) for at in places for bit in (0, 6))
    assert_right_or_refused(outcome, "x.zip", content, copies)


def test_a_zip_cut_after_a_zip_inside_it(outcome):
    content = zipped({"inner.zip": zipped(MEMBERS), "last.txt": b"words"})
    assert outcome("x.zip", content[: content.index(b"last.txt")]) is None


def test_a_member_that_damage_makes_binary_is_not_skipped(outcome):
    content = zipped({"a.txt": b"fine", "b.txt": b"word " * 2_000_000})
    noise = random.Random(0).randbytes(5000)
    assert outcome("x.zip", content.replace(b"word " * 1000, noise, 1)) is None


def test_a_plain_tar_with_a_damaged_header_or_cut_anywhere(outcome):
    headers = [at for at in range(1024 * len(MEMBERS)) if at % 1024 < 512]
    cuts = [TAR[:at] for at in range(0, len(TAR), 128)]
    assert_right_or_refused(outcome, "x.tar", TAR, [*damaged(TAR, headers), *cuts])
    assert outcome("x.tar", TAR[:1024] + bytes(512) + TAR[1536:]) is None


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_several_streams(outcome, suffix):
    name = f"x.txt.{suffix}"
    first, second = map(COMPRESSORS[suffix], [b"one\n", b"two\n"])
    content = first + second
    assert outcome(name, content) == [(None, ["one", "two"])]
    assert_right_or_refused(
        outcome, name, content, damaged(content, range(len(first) + 1, len(content)))
    )
    for bad in (flipped(content, len(first), 0), content + b"garbage", content + b"g", b""):
        assert outcome(name, bad) is None


@pytest.mark.parametrize("suffix", ["gz", "bz2", "xz"])
def test_long_streams_with_padding(outcome, suffix):
    text = random.Random(0).randbytes(100_000).hex()
    content = (COMPRESSORS[suffix](f"{text}\n".encode()) + bytes(70_000)) * 2
    assert outcome(f"x.txt.{suffix}", content) == [(None, [text, text])]


def test_parquet_page_checksums(outcome):
    content = FRAME.to_parquet(compression=None, write_page_checksum=True)
    assert outcome("x.parquet", content)
    assert outcome("x.parquet", content.replace(b"number 3", b"number 8")) is None


UNCHECKED = {
    "x.csv": CSV,
    "x.json": FRAME.to_json().encode(),
    "x.jsonl": FRAME.to_json(orient="records", lines=True).encode(),
    "x.html": FRAME.to_html().encode(),
    "x.parquet": FRAME.to_parquet(),
    "x.pdf": pdf(),
}


@pytest.mark.parametrize("name", UNCHECKED)
def test_a_parser_fails_only_with_a_clear_error(outcome, name):
    content = UNCHECKED[name]
    assert None in [outcome(name, copy) for copy in damaged(content, range(len(content)), 60)]


@pytest.mark.parametrize(
    ("name", "part"), [("x.docx", "word/document.xml"), ("x.xlsx", "xl/worksheets/sheet1.xml")]
)
def test_bad_xml_in_a_sound_zip(outcome, name, part):
    with zipfile.ZipFile(io.BytesIO(CHECKED[name])) as archive:
        parts = {each: archive.read(each) for each in archive.namelist()}
    copies = damaged(parts[part], range(len(parts[part])), 30)
    assert None in [outcome(name, zipped(parts | {part: copy})) for copy in copies]


def test_a_zip_method_that_python_lacks(write):
    content = bytearray(zipped({"a.txt": b"words"}))
    content[8] = content[content.index(b"PK\x01\x02") + 10] = 9  # Deflate64
    with pytest.raises(termbag.DataError, match="x.zip/a.txt .*method is not supported"):
        list(termbag.read(write("x.zip", content)))


@pytest.mark.parametrize(
    ("raised", "seen"),
    [
        (type("PanicException", (BaseException,), {}), termbag.DataError),
        (ZeroDivisionError, termbag.DataError),
        (MemoryError, MemoryError),
        (KeyboardInterrupt, KeyboardInterrupt),
    ],
)
def test_what_counts_as_damage(write, monkeypatch, raised, seen):
    def fail(*_):
        raise raised

    monkeypatch.setattr(spreadsheet, "_chosen_sheets", fail)
    with pytest.raises(seen):
        list(termbag.read(write("x.xlsx", XLSX)))
