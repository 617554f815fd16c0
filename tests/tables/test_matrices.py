import csv
import json

import numpy as np
import openpyxl
import pyarrow.parquet as pq
import pytest
import scipy.io
import scipy.sparse
from sklearn.datasets import load_svmlight_file
from support import generated

import termbag
from termbag.tables import labelled_matrix

TEXTS = {"007": 'a,b "q" é', "two\nlines": "", "z;": "é é \\ a,b"}


@pytest.fixture(params=["awkward", "many pages"])
def bag(request, folder, monkeypatch):
    monkeypatch.setattr(labelled_matrix, "_PAGE_CELLS", 100)
    texts = (
        TEXTS
        if request.param == "awkward"
        else {f"d{row}": text for row, text in enumerate(generated.prose(60, words=40))}
    )
    return termbag.Vectorizer(token_pattern=r"\S+").fit_transform(texts)


def assert_holds(bag, ids, terms, dense):
    assert (list(ids), list(terms)) == (bag.ids, bag.terms)
    np.testing.assert_allclose(np.array(dense, float), bag.matrix.toarray(), rtol=1e-15)


def read_csv(path, **dialect):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.reader(file, **dialect))


@pytest.mark.parametrize(("name", "separator"), [("x.csv", ","), ("x.TSV", "\t")])
def test_delimited(bag, name, separator):
    bag.write(name)
    header, *rows = read_csv(name, delimiter=separator)
    assert_holds(bag, [row[0] for row in rows], header[1:], [row[1:] for row in rows])


def test_transposed(bag):
    bag.write("x.csv", transpose=True)
    header, *rows = read_csv("x.csv")
    assert_holds(bag, header[1:], [row[0] for row in rows], np.array([row[1:] for row in rows]).T)


def test_json_lines(bag, folder):
    bag.write("x.jsonl")
    rows = list(map(json.loads, (folder / "x.jsonl").read_bytes().splitlines()))
    ids = [row.pop("_id") for row in rows]
    assert_holds(bag, ids, rows[0], [list(row.values()) for row in rows])


def test_npz(bag):
    bag.write("x.npz")
    with np.load("x.npz") as stored:
        assert_holds(bag, stored["ids"], stored["terms"], scipy.sparse.load_npz("x.npz").toarray())
        assert json.loads(stored["names"].item()) == {"terms": bag.terms, "ids": bag.ids}


def test_matrix_market(bag, folder):
    bag.write("x.mtx")
    names = json.loads((folder / "x.mtx.json").read_bytes())
    assert_holds(bag, names["ids"], names["terms"], scipy.io.mmread("x.mtx").toarray())


def test_parquet_keeps_empty_rows(bag):
    bag.write("x.parquet")
    cells = pq.read_table("x.parquet").to_pylist()
    terms = json.loads(pq.read_metadata("x.parquet").metadata[b"terms"])
    rows = {cell["id"]: dict.fromkeys(terms, 0) for cell in cells}
    for cell in cells:
        if cell["term"] is not None:
            rows[cell["id"]][cell["term"]] = cell["weight"]
    assert_holds(bag, rows, terms, [list(row.values()) for row in rows.values()])


def test_the_long_layout(bag):
    bag.write("x.csv", long=True)
    cells = bag.matrix.tocoo()
    expected = [
        (bag.ids[r], bag.terms[c], w)
        for r, c, w in zip(cells.row, cells.col, cells.data, strict=True)
    ]
    assert [(name, term, float(weight)) for name, term, weight in read_csv("x.csv")[1:]] == expected


def test_xlsx(bag):
    bag.write("x.xlsx")
    header, *rows = openpyxl.load_workbook("x.xlsx").active.values
    assert_holds(bag, [row[0] for row in rows], header[1:], [row[1:] for row in rows])


@pytest.mark.parametrize(
    ("labels", "targets"), [(["pos", "neg"], [1, 0]), (["-1", "2.5"], [-1, 2.5])]
)
def test_svmlight(write, folder, labels, targets):
    documents = termbag.read(write("in.csv", "text,label\nb a b,{}\n,{}\n".format(*labels)))
    termbag.Vectorizer(weighting="count").fit_transform(documents).write("x.svmlight")
    matrix, found = load_svmlight_file("x.svmlight")
    assert (matrix.toarray().tolist(), found.tolist()) == ([[1, 2], [0, 0]], targets)
    assert json.loads((folder / "x.svmlight.json").read_bytes())["terms"] == ["a", "b"]


@pytest.mark.parametrize("risky", ["=1+1", "+a", "-2", "@sum"])
def test_ids_and_terms_stay_text_in_a_spreadsheet(folder, risky):
    bag = termbag.Vectorizer(token_pattern=r"\S+").fit_transform({risky: risky})
    for name in ("x.csv", "x.xlsx", "x.parquet"):
        bag.write(name, long=name != "x.csv")
    assert read_csv("x.csv") == [["_id", f"'{risky}"], [f"'{risky}", "1.0"]]
    cells = openpyxl.load_workbook("x.xlsx").active[2][:2]
    assert [(cell.value, cell.data_type) for cell in cells] == [(risky, "s")] * 2
    assert pq.read_table("x.parquet").to_pylist() == [{"id": risky, "term": risky, "weight": 1}]


def test_a_table_too_large_to_be_dense_is_refused(folder):
    bag = termbag.Vectorizer().fit_transform(map(str, range(50_000)))
    for name in ("x.csv", "x.xlsx"):
        with pytest.raises(termbag.DataError, match="max_terms"):
            bag.write(name)
    assert list(folder.iterdir()) == []
