import csv
import json
from datetime import UTC, date, datetime
from decimal import Decimal

import duckdb
import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import scipy.sparse
from sklearn.datasets import load_svmlight_file

from termbag.documents.joining import ColumnPiece, column_of, joined_column
from termbag.errors import DataError
from termbag.strings.packed import Strings
from termbag.tables.columns import as_text, pick, to_list
from termbag.tables.labelled_matrix import CsrArrays, LabelledMatrix
from termbag.tables.matrices import write_matrix
from termbag.tables.table import Table
from termbag.tables.writers import write_tables

VALUES = {
    "whole": [-7, None, 12],
    "rating": [5.0, None, -4.5],
    "flag": [True, None, False],
    "day": [date(2026, 3, 1), None, date(2026, 12, 31)],
    "moment": [datetime(2026, 3, 1), None, datetime(2026, 3, 1, 9, 30)],
    "text": ["=1+1", None, "-é,"],
}
KINDS = {
    "list": list,
    "arrow": pa.array,
    "numpy": lambda values: np.array(values, "M8[ns]" if type(values[0]) is datetime else object),
}


def joined(values, kind):
    whole = kind(values)
    return joined_column([ColumnPiece(0, whole[:1]), ColumnPiece(1, whole[1:])], len(values))


@pytest.fixture(params=KINDS)
def table(request):
    return Table({name: joined(values, KINDS[request.param]) for name, values in VALUES.items()})


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("values", VALUES.values())
def test_a_column_keeps_its_values_and_picks_rows(values, kind):
    column = joined(values, KINDS[kind])
    assert repr(to_list(column)) == repr(values)
    assert to_list(pick(column, np.array([2, -1, 1, 0]))) == [values[2], None, None, values[0]]
    empty = pick(column, np.array([], int))
    assert to_list(pick(empty, np.array([-1]))) == [None]
    assert as_text(empty).to_list() == []
    assert as_text(column)[1] == ""


def test_text_formats_write_values_as_people_do(table, tmp_path):
    table.write(tmp_path / "a.csv")
    assert list(csv.reader((tmp_path / "a.csv").read_text("utf-8").splitlines()))[1:] == [
        ["-7", "5", "True", "2026-03-01", "2026-03-01 00:00:00", "'=1+1"],
        [""] * 6,
        ["12", "-4.5", "False", "2026-12-31", "2026-03-01 09:30:00", "'-é,"],
    ]
    table.write(tmp_path / "a.jsonl")
    lines = (tmp_path / "a.jsonl").read_text("utf-8").splitlines()
    assert list(map(json.loads, lines)) == json.loads(json.dumps(list(table), default=str))
    assert repr(table).splitlines()[3].split()[:4] == ["12", "-4.5", "False", "2026-12-31"]


def test_a_sheet_holds_numbers_and_dates(table, tmp_path):
    table.write(tmp_path / "a.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "a.xlsx").active
    assert [cell.data_type for cell in sheet[2]] == list("nnbdds")
    assert sheet["D4"].value == datetime(2026, 12, 31)
    assert sheet["D4"].number_format == "yyyy-mm-dd"
    assert sheet["E4"].value == VALUES["moment"][2]
    assert sheet.column_dimensions["E"].width > len("2026-03-01 09:30:00")


def test_other_libraries_take_the_table_as_it_is(table, tmp_path):
    table.write(tmp_path / "a.parquet")
    assert pq.read_table(tmp_path / "a.parquet").to_pydict() == VALUES
    assert pa.table(table).to_pydict() == VALUES
    assert pl.DataFrame(table).to_dict(as_series=False) == VALUES
    assert duckdb.connect().from_arrow(table).fetchall() == list(zip(*VALUES.values(), strict=True))
    for frame in (table.to_pandas(), pd.DataFrame(table)):
        assert frame.iloc[2].to_dict() == table[2]
        assert frame.iloc[1].isna().all()
    assert table.to_pandas()["whole"].dtype == "Int64"


def test_odd_values_are_never_changed_into_others(tmp_path):
    odd = [2**70, "a", (1, "b"), float("inf"), Decimal("1.10"), date(1850, 1, 1), {"k": [1]}]
    texts = [str(2**70), "a", '[1,"b"]', "inf", "1.10", "1850-01-01", '{"k":[1]}']
    table = Table({"odd": column_of(odd)})
    assert table["odd"] == table.to_pandas()["odd"].tolist() == odd
    assert pa.table(table)["odd"].to_pylist() == texts
    table.write(tmp_path / "a.xlsx")
    cells = [cell.value for cell in openpyxl.load_workbook(tmp_path / "a.xlsx").active["A"]]
    assert cells[1:] == [*texts[:4], 1.1, *texts[5:]]
    for values in ([date(2026, 1, 1), 5], [1.5, True], [b"a", "b"]):
        assert pa.table(Table({"a": column_of(values)}))["a"].type == pa.large_string()
    moments = Table({"a": column_of([date(2026, 1, 1), datetime(2026, 1, 1, 9)])})
    assert pa.table(moments)["a"][1].as_py().hour == 9
    zoned = column_of([datetime(2026, 1, 1, tzinfo=UTC)])
    assert as_text(zoned)[0] == "2026-01-01 00:00:00+00:00"


def test_parquet_refuses_a_column_that_changes_type(tmp_path):
    pages = [Table({"a": column_of(values)}) for values in ([1], [None], [2.5])]
    write_tables(pages[:2], tmp_path / "a.parquet")
    assert pq.read_table(tmp_path / "a.parquet")["a"].to_pylist() == [1, None]
    with pytest.raises(DataError, match="'a' begins as int64"):
        write_tables(pages, tmp_path / "a.parquet")


def test_a_matrix_takes_ids_and_labels_of_any_type(tmp_path):
    matrix = scipy.sparse.csr_matrix([[1, 0], [0, 2]])
    labelled = LabelledMatrix(CsrArrays.of(matrix), np.array([-1, 0]), Strings.of("ab"), [10, 0])
    for suffix in ("csv", "npz", "mtx", "svm", "parquet", "xlsx"):
        write_matrix([labelled], tmp_path / f"m.{suffix}", False, False, [0, 10])
    assert (tmp_path / "m.csv").read_text() == "_id,a,b\n-1,1,0\n0,0,2\n"
    assert np.load(tmp_path / "m.npz")["ids"].tolist() == ["-1", "0"]
    assert pq.read_table(tmp_path / "m.parquet")["id"].to_pylist() == [-1, 0]
    assert load_svmlight_file(tmp_path / "m.svm")[1].tolist() == [10, 0]
