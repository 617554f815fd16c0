"""From one source to its documents, whatever its format."""

import importlib
import re
from collections.abc import Iterator
from typing import Any

from termbag.documents.arrow import holds_strings, packed_strings
from termbag.documents.chunks import Chunk
from termbag.documents.values import as_names, batch_of
from termbag.errors import DataError
from termbag.reading.damage import naming_damage
from termbag.reading.decoding import BinaryFileError, line_blocks, unix_lines, whole_text
from termbag.reading.files import Source
from termbag.reading.gathering import PendingDocuments
from termbag.reading.options import Page, ReadOptions
from termbag.reading.splitting import Parts, paragraphs_of, split_paragraphs, split_plain
from termbag.reading.summary import Summary
from termbag.strings.batches import Batch, Texts

# Readers are imported when needed, since each brings a parser that takes time to load.
_TABLE_READERS = {
    "csv": "delimited.read_delimited",
    "tsv": "delimited.read_delimited",
    "json": "records.read_json",
    "jsonl": "records.read_json_lines",
    "parquet": "parquet.read_parquet",
    "xlsx": "spreadsheet.read_spreadsheet",
}
_PARAGRAPH_READERS = {
    "html": "html.read_html",
    "pdf": "office.read_pdf",
    "docx": "office.read_docx",
}
_OPENINGS = {
    rb"PAR1": "parquet",
    rb"%PDF-": "pdf",
    rb"(?i)\s*(<\?xml.*?>\s*)?<(!doctype html|html)": "html",
    rb'\s*\{ *"': "jsonl",
    rb'\s*\[\s*\{\s*"': "json",
}


def _reader(place: str) -> Any:
    module, function = place.split(".")
    return getattr(importlib.import_module(f"termbag.reading.formats.{module}"), function)


def _format_of(source: Source, options: ReadOptions) -> str:
    """The format given, or the one in the name, or else the one that the content shows."""
    if options.input_format:
        return options.input_format
    if source.format == "text" and options.text and not source.in_folder:
        return "csv"  # Excel saves tab-separated tables as .txt
    if source.format or source.in_folder:
        return source.format or "text"
    with source.open() as stream:
        start = stream.read(1 << 20).removeprefix(b"\xef\xbb\xbf")
    if found := [name for opening, name in _OPENINGS.items() if re.match(opening, start)]:
        return found[0]
    cells = re.split(
        r"[,;\t|]", start.partition(b"\n")[0].decode(errors="replace").replace('"', "")
    )
    return "csv" if options.text or (len(cells) > 1 and options.is_header(cells)) else "text"


def _page_batch(page: Page, name: str) -> Batch:
    def batch(column: str) -> Batch:
        values = page.columns[column]
        if not isinstance(values, list):
            if holds_strings(values):
                return Texts.from_arrow(packed_strings(values))
            values = values.to_pylist()
        return batch_of(
            values, lambda at: f"{name}, {page.row_word} {page.row_numbers[at]:,}, {column!r}"
        )

    first, *others = map(batch, page.choice.texts)
    if not others:
        return first
    rows = zip(first.to_list(), *(other.to_list() for other in others), strict=True)
    return Texts.of("\n\n".join(filter(None, row)) for row in rows)


def _table_chunks(
    source: Source, file_format: str, options: ReadOptions, summary: Summary
) -> Iterator[Chunk]:
    rows_done = 0
    for page in _reader(_TABLE_READERS[file_format])(source, options, summary):
        summary.columns.update(dict.fromkeys(page.choice.texts))
        batch = _page_batch(page, source.name)
        ids, labels = (
            None if column is None else as_names(page.columns[column])
            for column in (page.choice.id, page.choice.label)
        )
        if labels is None and source.label:
            labels = [source.label] * len(batch)
        chunk = Chunk(batch, ids, labels)
        yield _split_rows(chunk, options.split or "file", source, rows_done)
        rows_done += len(batch)


def _split_rows(chunk: Chunk, split: str, source: Source, rows_done: int) -> Chunk:
    if split == "file":
        return chunk
    texts, ids, rows = [], [], []
    for row, text in enumerate(chunk.batch.to_list()):
        name = (chunk.ids[row] if chunk.ids else None) or f"{source.id}:{rows_done + row + 1}"
        parts, places = split_paragraphs(paragraphs_of(unix_lines(text)), split, name)
        texts += parts or [""]
        ids += places or [name]
        rows += [row] * (len(parts) or 1)
    return Chunk(Texts.of(texts), ids, chunk.labels and [chunk.labels[row] for row in rows])


def _prose_parts(
    source: Source, file_format: str, split: str | None, options: ReadOptions, summary: Summary
) -> Iterator[Parts]:
    if split is None:  # plain lines, which are numbered like the rows of a table
        for block in map(unix_lines, line_blocks(source, options.encoding, summary)):
            yield list(filter(str.strip, block.split("\n"))), []
    elif file_format != "text":
        paragraphs = _reader(_PARAGRAPH_READERS[file_format])(source, options, summary)
        if split == "file":
            yield ["\n\n".join(paragraphs)], [source.id]
        else:
            yield split_paragraphs(paragraphs, split, source.id)
    elif split == "file":
        yield [unix_lines(whole_text(source, options.encoding, summary))], [source.id]
    else:
        blocks = map(unix_lines, line_blocks(source, options.encoding, summary))
        yield from split_plain(blocks, split, source.id)


def _refuse_misfits(source: Source, file_format: str, options: ReadOptions) -> None:
    if options.select and file_format != "html":
        raise DataError(f"select=CSS narrows a web page, and {source.name} is not one. Drop it.")
    if (column := options.label or options.id) and file_format not in _TABLE_READERS:
        raise DataError(
            f"{source.name} is not a table, so it has no column {column!r}. Give a table, or a "
            "folder with a subfolder for each label."
        )


def documents_in(
    source: Source, is_alone: bool, options: ReadOptions, summary: Summary
) -> Iterator[Chunk | PendingDocuments]:
    """`is_alone` says that this is the only file. In a folder, one that is not text is skipped."""
    with naming_damage(source.name):
        yield from _documents(source, is_alone, options, summary)
        source.check()


def _documents(
    source: Source, is_alone: bool, options: ReadOptions, summary: Summary
) -> Iterator[Chunk | PendingDocuments]:
    file_format, parts = _format_of(source, options), 0
    if not source.in_folder:
        _refuse_misfits(source, file_format, options)
    if file_format in _TABLE_READERS:
        yield from _table_chunks(source, file_format, options, summary)
        summary.files += 1
        return
    split = options.split or (
        "file" if not is_alone else None if file_format == "text" else "paragraph"
    )
    try:
        if file_format in ("zip", "tar"):
            if not source.is_zipped:
                source.is_checked = True  # its name alone is why it is skipped
            raise BinaryFileError(f"{source.name} is an archive inside another input.")
        for texts, ids in _prose_parts(source, file_format, split, options, summary):
            yield PendingDocuments(
                texts, ids, [source.label] * len(texts) if source.label else None
            )
            parts += 1
        summary.files += 1
    except BinaryFileError:
        if parts or not source.in_folder:
            raise
        summary.skipped.append(source.name)
