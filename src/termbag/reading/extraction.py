"""From one source to its documents, whatever its format."""

import contextlib
from collections.abc import Iterator, Sequence

from termbag.documents.choosing import plain_name
from termbag.documents.chunks import Chunk, ColumnKey, Role, Values, resolved, take_values
from termbag.documents.pages import Page, page_batch, with_null_blanks
from termbag.documents.values import as_label_names, as_names
from termbag.errors import DataError, UnreadableError
from termbag.reading.damage import naming_damage
from termbag.reading.decoding import line_blocks, unix_lines, whole_text
from termbag.reading.detection import format_of, start_of
from termbag.reading.formats.registry import (
    FORMATS,
    ArchiveFormat,
    Format,
    ParagraphFormat,
    RefusedFormat,
    TableFormat,
    TreeFormat,
)
from termbag.reading.gathering import PendingDocuments
from termbag.reading.options import ReadOptions
from termbag.reading.refusals import SIGNATURE_BYTES, refuse_by_signature, refuse_misnamed
from termbag.reading.source import Source
from termbag.reading.splitting import (
    Parts,
    paragraphs_of,
    plain_lines,
    split_paragraphs,
    split_plain,
)
from termbag.reading.summary import Summary
from termbag.reading.wrapping import is_hard_wrapped
from termbag.strings.batches import Texts


def _values_in(page: Page, column: str) -> Values:
    values = page.columns[column]
    return values.to_list() if isinstance(values, Texts) else values


def _table_chunks(
    source: Source, file_format: TableFormat, options: ReadOptions, summary: Summary
) -> Iterator[Chunk]:
    read_pages = file_format.load_reader()
    rows_done = source.piece.earlier if source.piece else 0
    for page in read_pages(source, options, summary):
        summary.note_choice(page.choice)
        batch = page_batch(page, source.name)
        ids = None if page.choice.id is None else as_names(_values_in(page, page.choice.id))
        labels = None
        if page.choice.label is not None:
            labels = as_label_names(_values_in(page, page.choice.label))
        elif source.label:
            labels = [source.label] * len(batch)
        others: dict[ColumnKey, Values] = {
            asked: with_null_blanks(_values_in(page, name)) for asked, name in page.choice.others
        }
        chunk = Chunk(batch, others).with_column(Role.ID, ids).with_column(Role.LABEL, labels)
        yield split_rows(chunk, options.split or "file", source.id, rows_done, options.language)
        rows_done += len(batch)
        summary.numbered += len(batch)


def split_rows(
    chunk: Chunk, split: str, table_id: str, rows_done: int, language: str | None
) -> Chunk:
    """Cut each row's text into parts, which share the row's other columns."""
    if split == "file":
        return chunk
    texts = []
    ids = []
    rows = []  # the row that each part came from
    for row, text in enumerate(chunk.batch.to_list()):
        row_id = chunk.ids[row] if chunk.ids else None
        name = row_id or f"{table_id}:{rows_done + row + 1}"
        parts, part_ids = split_paragraphs(paragraphs_of(unix_lines(text)), split, name, language)
        texts += parts or [""]
        ids += part_ids or [name]
        rows += [row] * (len(parts) or 1)
    columns = {key: take_values(values, rows) for key, values in chunk.columns.items()}
    return Chunk(Texts.of(texts), columns).with_column(Role.ID, ids)


def _counting_lines(blocks: Iterator[str], summary: Summary) -> Iterator[str]:
    for block in blocks:
        summary.numbered += block.count("\n")
        yield block


def _prose_parts(
    source: Source, file_format: Format, split: str | None, options: ReadOptions, summary: Summary
) -> Iterator[Parts]:
    if split is None:  # plain lines, which are numbered like the rows of a table
        for number, block in enumerate(line_blocks(source, options.encoding, summary)):
            if not number and source.is_from_start and is_hard_wrapped(block):
                summary.hard_wrapped = source.name
            yield list(filter(str.strip, block.split("\n"))), []
    elif source.piece:  # text is cut only if its documents are lines
        blocks = _counting_lines(line_blocks(source, options.encoding, summary), summary)
        yield from plain_lines(blocks, source.id, source.piece.earlier + 1)
    elif isinstance(file_format, ParagraphFormat):
        read_paragraphs = file_format.load_reader()
        paragraphs = read_paragraphs(source, options, summary)
        if split == "file":
            yield ["\n\n".join(paragraphs)], [source.id]
        else:
            yield split_paragraphs(paragraphs, split, source.id, options.language)
    elif split == "file":
        yield [unix_lines(whole_text(source, options.encoding, summary))], [source.id]
    else:
        blocks = line_blocks(source, options.encoding, summary)
        yield from split_plain(blocks, split, source.id, options.language)


def _refuse_misfits(source: Source, file_format: Format, options: ReadOptions) -> None:
    if options.select and file_format.name not in ("html", "xml"):
        raise DataError(f"select=CSS narrows HTML or XML, and {source.name} is neither. Drop it.")
    column = options.label or options.id
    if column and not isinstance(file_format, TableFormat):
        raise _not_a_table(source, column)


def _not_a_table(source: Source, column: str) -> DataError:
    return DataError(
        f"{source.name} is not a table, so it has no column {column!r}. Give a table, or a "
        "folder with a subfolder for each label."
    )


def file_columns(sources: Sequence[Source], options: ReadOptions) -> dict[ColumnKey, Values]:
    """The labels and wanted columns of documents that are in no table, given each one's file."""
    labels = [source.label for source in sources]
    columns: dict[ColumnKey, Values] = {Role.LABEL: labels} if any(labels) else {}
    if options.wanted == "all":
        return columns
    for name in resolved(options.wanted, lambda _: False):
        if plain_name(name) == "label":
            columns[name] = labels
        elif plain_name(name) == "id":
            columns[name] = [source.id for source in sources]
        elif sources:
            raise _not_a_table(sources[0], name)
    return columns


def _default_split(file_format: Format, is_alone: bool) -> str | None:
    """None stands for lines that have no ids of their own."""
    if not is_alone:
        return "file"
    return "paragraph" if isinstance(file_format, ParagraphFormat) else None


@contextlib.contextmanager
def _naming_refused_format(source: Source) -> Iterator[None]:
    """What looks damaged to one parser may be a sound file of another format, misnamed."""
    try:
        yield
    except DataError as error:
        if not isinstance(error, UnreadableError):
            with source.open() as stream:
                refuse_by_signature(stream.read(SIGNATURE_BYTES), source.name)
        raise


def documents_in(
    source: Source, is_alone: bool, options: ReadOptions, summary: Summary
) -> Iterator[Chunk | PendingDocuments]:
    """`is_alone` says that this is the only file."""
    with _naming_refused_format(source), naming_damage(source.name):
        yield from _documents(source, is_alone, options, summary)
        source.check()


def _documents(
    source: Source, is_alone: bool, options: ReadOptions, summary: Summary
) -> Iterator[Chunk | PendingDocuments]:
    file_format = FORMATS[format_of(source, options)]
    if isinstance(file_format, RefusedFormat):
        refuse_misnamed(start_of(source), source.name)
        raise file_format.refusal.error(source.name)
    if isinstance(file_format, TreeFormat):
        file_format = file_format.parse(source, options, summary)
    if not source.in_folder:
        _refuse_misfits(source, file_format, options)
    if isinstance(file_format, TableFormat):
        yield from _table_chunks(source, file_format, options, summary)
        summary.files += 1
        return
    split = options.split or _default_split(file_format, is_alone)
    if isinstance(file_format, ArchiveFormat):
        if not source.is_zipped:
            source.is_checked = True  # its name alone is why it is skipped
        raise UnreadableError(f"{source.name} is an archive inside another input. Unpack it first.")
    for texts, ids in _prose_parts(source, file_format, split, options, summary):
        columns = file_columns([source] * len(texts), options)
        if ids:
            columns[Role.ID] = ids
        yield PendingDocuments(texts, columns)
    summary.files += 1
