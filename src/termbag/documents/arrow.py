"""Columns of pandas, Polars and Arrow, viewed without a Python string for each text."""

import itertools
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from termbag.base.arrays import Int64s
from termbag.errors import DataError
from termbag.strings.batches import Texts
from termbag.strings.batching import BATCH_CHARACTERS, ITEM_COST, bounded_ranges, grouped
from termbag.strings.ragged import running_total

_SMALLEST_CHUNK = 1 << 20
_PACKED = ("string", "large_string")  # laid end to end, so they take the room that they seem to
_VIEW_FIELDS = 4  # a view is four 32-bit numbers, of which the first is the length


def is_table(thing: object) -> bool:
    """Whether this is a whole DataFrame or Arrow table, of any library."""
    return hasattr(type(thing), "columns")


def is_arrow(values: object) -> bool:
    """Whether this is an Arrow array, chunked or not."""
    return hasattr(values, "to_pylist")


def arrow_column(column: Any) -> Any:
    """The column as a sound Arrow ChunkedArray, or None if it is not stored that way."""
    library = type(column).__module__.partition(".")[0]
    if library not in ("pandas", "polars", "pyarrow"):
        return None
    import pyarrow as pa

    if library == "pandas":
        is_multi_index = type(column).__name__ == "MultiIndex"  # it has no one array
        stored = column if is_multi_index else getattr(column, "array", column)
        column = stored.__arrow_array__() if "Arrow" in type(stored).__name__ else None
    elif library == "polars" and str(column.dtype) != "Object":
        import polars

        # Any older level would write out every repeat of a text.
        column = column.to_arrow(compat_level=polars.CompatLevel.newest())
    if isinstance(column, pa.Array):
        column = pa.chunked_array([column])
    if not isinstance(column, pa.ChunkedArray):
        return None
    try:
        for chunk in column.chunks:
            validate(chunk)
    except pa.ArrowException as error:
        raise DataError(f"The Arrow column is not valid ({error}). Build it again.") from None
    return column


def validate(array: Any) -> None:
    """Raise Arrow's error for a bad offset, index or byte. Kernels and Arrow itself trust them."""
    if not _is_sound_text(array):
        array.validate(full=True)


def _is_sound_text(array: Any) -> bool:
    """A quick proof for packed strings. Arrow checks one long text far faster than many short."""
    import pyarrow as pa

    array.validate()
    if str(array.type) not in _PACKED or not len(array) or not array.buffers()[2]:
        return False
    is_large = array.type == pa.large_string()
    array.view(pa.large_binary() if is_large else pa.binary()).validate(full=True)
    _, offset_buffer, data_buffer = array.buffers()
    width = np.dtype(np.int64 if is_large else np.int32)
    offsets = np.frombuffer(offset_buffer, width, len(array) + 1, array.offset * width.itemsize)
    data = np.frombuffer(data_buffer, np.uint8)
    ends = pa.py_buffer(offsets[[0, -1]])
    try:
        pa.Array.from_buffers(array.type, 1, [None, ends, data_buffer]).validate(full=True)
    except pa.ArrowInvalid:
        return False
    first_bytes = data[offsets[: offsets.searchsorted(offsets[-1])]]
    return not np.any(first_bytes & 0xC0 == 0x80)  # no text starts inside a character


def stored_size(table: Any) -> int:
    """About how many bytes a table or a record batch takes as it is."""
    return int(table.get_total_buffer_size()) + ITEM_COST * len(table)


def decoded_sizes(array: Any) -> Int64s:
    """About how many bytes each row takes once every repeat in it is written out."""
    import pyarrow as pa
    import pyarrow.compute as pc

    if pa.types.is_dictionary(array.type):
        sizes = pa.array(decoded_sizes(array.dictionary)).take(array.indices)
        return np.asarray(sizes.fill_null(ITEM_COST))
    if isinstance(array, pa.ListArray | pa.LargeListArray) and len(array):
        offsets = np.asarray(array.offsets)
        items = array.values[offsets[0] : offsets[-1]]
        totals: Int64s = running_total(decoded_sizes(items))[offsets - offsets[0]]
        return totals[1:] - totals[:-1] + ITEM_COST
    sizes = np.full(len(array), ITEM_COST, np.int64)
    if str(array.type) in _PACKED:
        sizes += np.asarray(pc.binary_length(array).fill_null(0))
    elif pa.types.is_string_view(array.type) and len(array):
        views = np.frombuffer(array.buffers()[1], np.int32)[_VIEW_FIELDS * array.offset :]
        is_valid = np.asarray(array.is_valid()) if array.null_count else True
        np.add(sizes, views[::_VIEW_FIELDS][: len(array)], out=sizes, where=is_valid)
    return sizes


def _with_packed_dictionary(array: Any) -> Any:
    """Arrow cannot take rows from a dictionary of views. Packing it once serves every slice."""
    import pyarrow as pa

    if not (pa.types.is_dictionary(array.type) and holds_strings(array)):
        return array
    return pa.DictionaryArray.from_arrays(array.indices, packed_strings(array.dictionary))


def bounded_slices(column: Any) -> Iterator[Any]:
    """A ChunkedArray in slices of about a batch, by decoded size."""
    for chunk in map(_with_packed_dictionary, column.chunks):
        for start, stop in bounded_ranges(decoded_sizes(chunk), BATCH_CHARACTERS):
            yield chunk[start:stop]


def holds_strings(column: Any) -> bool:
    """Whether an Arrow column is text, in any of Arrow's layouts."""
    import pyarrow as pa

    kind = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
    return str(kind) in (*_PACKED, "string_view")


def packed_strings(array: Any) -> Any:
    """An array that `holds_strings`, as one that `Texts.from_arrow` takes."""
    import pyarrow as pa

    if pa.types.is_dictionary(array.type):
        return packed_strings(array.dictionary).take(array.indices)
    return array if str(array.type) in _PACKED else array.cast(pa.large_string())


def _without_views(kind: Any) -> Any:
    """The type, with every view that is nested in it packed."""
    import pyarrow as pa

    if pa.types.is_dictionary(kind):
        return pa.dictionary(kind.index_type, _without_views(kind.value_type))
    if pa.types.is_struct(kind):
        return pa.struct([field.with_type(_without_views(field.type)) for field in kind])
    if isinstance(kind, pa.ListType | pa.LargeListType | pa.FixedSizeListType):
        items = _without_views(kind.value_type)
        return kind if items == kind.value_type else pa.large_list(items)
    if pa.types.is_binary_view(kind):
        return pa.large_binary()
    return pa.large_string() if pa.types.is_string_view(kind) else kind


def plain_array(column: Any) -> Any:
    """One array, in a layout that Arrow can join and take rows from. Packed text is not copied."""
    import pyarrow as pa

    if isinstance(column, pa.ChunkedArray):
        arrays = list(map(plain_array, column.chunks or [pa.nulls(0, column.type)]))
        return arrays[0] if len(arrays) == 1 else pa.concat_arrays(arrays)
    if holds_strings(column):
        return packed_strings(column).cast(pa.large_string())
    decoded = column.dictionary_decode() if pa.types.is_dictionary(column.type) else column
    return decoded.cast(_without_views(decoded.type))


def _has_missing(chunk: Any) -> bool:
    return bool(chunk.null_count or getattr(chunk, "dictionary", chunk).null_count)


def _joined(arrays: Iterable[Any]) -> Iterator[Any]:
    """Runs of small arrays as one, so that each is worth sharing out among threads."""
    import pyarrow as pa

    for is_small, run in itertools.groupby(arrays, lambda array: array.nbytes < _SMALLEST_CHUNK):
        if is_small:
            groups = grouped(run, lambda array: array.nbytes, BATCH_CHARACTERS)
            yield from map(pa.concat_arrays, groups)
        else:
            yield from run


def arrow_batches(column: Any, allow_missing: bool = True) -> Iterator[Texts] | None:
    """The texts of a string column that lives in Arrow memory, or None for anything else."""
    column = arrow_column(column)
    if column is None or not holds_strings(column):
        return None
    if not allow_missing and any(map(_has_missing, column.chunks)):
        return None
    if str(column.type) in _PACKED:
        return map(Texts.from_arrow, _joined(filter(len, column.chunks)))
    return map(Texts.from_arrow, _joined(map(packed_strings, bounded_slices(column))))
