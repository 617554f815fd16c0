"""The little of Hugging Face's `datasets` that termbag calls, for where it is not installed."""


class IterableDataset:
    def __init__(self, rows):
        self._rows = rows

    def __iter__(self):
        return iter(self._rows)


class Dataset:
    """Like the real one, a selection keeps the whole table and notes the rows."""

    def __init__(self, table, rows=None, format_type=None):
        self._table = table
        self._rows = list(range(len(table))) if rows is None else rows
        self.column_names = table.column_names
        self.format = {"type": format_type}

    def select(self, rows):
        return Dataset(self._table, [self._rows[row] for row in rows], self.format["type"])

    def select_columns(self, names):
        return Dataset(self._table.select(names), self._rows, self.format["type"])

    def with_format(self, format_type):
        return Dataset(self._table, self._rows, format_type)

    def __getitem__(self, span):
        table = self._table.take(self._rows[span])
        return table if self.format["type"] == "arrow" else table.to_pydict()

    def iter(self, batch_size):
        for start in range(0, len(self._rows), batch_size):
            yield self[start : start + batch_size]

    def to_iterable_dataset(self):
        return IterableDataset(self._table.take(self._rows).to_pylist())
