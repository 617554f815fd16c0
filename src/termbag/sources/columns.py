"""Columns of pandas, Polars and Arrow, viewed without a Python string for each text."""

from typing import Any

from termbag.sources.texts import Batch, Texts

_SMALLEST_CHUNK = 1 << 20


def is_table(thing: object) -> bool:
    """Whether this is a whole DataFrame or Arrow table, of any library."""
    return hasattr(type(thing), "columns")


def arrow_column(column: Any) -> Any:
    """The column as an Arrow ChunkedArray, or None if it is not stored that way."""
    library = type(column).__module__.partition(".")[0]
    if library not in ("pandas", "polars", "pyarrow"):
        return None
    import pyarrow as pa

    if library == "pandas":
        stored = getattr(column, "array", column)
        column = stored.__arrow_array__() if "Arrow" in type(stored).__name__ else None
    elif library == "polars":
        column = None if str(column.dtype) == "Object" else column.to_arrow()
    if isinstance(column, pa.Array):
        return pa.chunked_array([column])
    return column if isinstance(column, pa.ChunkedArray) else None


def arrow_batches(column: Any, allow_missing: bool = True) -> list[Batch] | None:
    """The texts of a string column that lives in Arrow memory, or None for anything else."""
    column = arrow_column(column)
    if column is None or (column.null_count and not allow_missing):
        return None
    import pyarrow as pa

    kind = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
    if str(kind) not in ("string", "large_string", "string_view"):
        return None
    if str(column.type) not in ("string", "large_string"):
        column = column.cast(pa.large_string())
    if column.num_chunks > 1 and column.nbytes < _SMALLEST_CHUNK * column.num_chunks:
        column = pa.chunked_array([column.cast(pa.large_string()).combine_chunks()])
    return [Texts.from_arrow(chunk) for chunk in column.chunks if len(chunk)]
