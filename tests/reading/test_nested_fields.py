"""Fields inside objects, by their dotted names."""

import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import termbag
from termbag.reading import decoding

RECORDS = [
    {"n": 1, "review": {"body": "crisp red apples", "by": {"key": "a", "stars": 5}}, "tags": ["x"]},
    {"n": 2, "review": {"body": "soft brown pears", "by": {"key": "b", "stars": 1}}, "tags": []},
    {"n": 3, "review": None, "tags": []},
]
TEXTS = ["crisp red apples", "soft brown pears", ""]


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.fixture(params=["x.jsonl", "x.json", "x.parquet"])
def save(request, write):
    def save_records(records):
        name = request.param
        if name == "x.parquet":
            pq.write_table(pa.Table.from_pylist(records), name)
            return name
        return write(name, lines(records) if name == "x.jsonl" else json.dumps({"rows": records}))

    return save_records


def test_a_dotted_name_serves_for_any_column(save, command):
    name = save(RECORDS)
    documents = termbag.read(name, text="Review.Body", id="review.by.key", label="review.by.stars")
    assert list(documents) == TEXTS
    assert documents.ids == ["a", "b", "3"]
    assert documents.labels == ["5", "1", None]
    assert list(termbag.read(name, where="review.by.stars<3")) == TEXTS[1:2]
    hits = command("search", name, "pears", "--keep", "review.by.stars")
    assert hits.column("review.by.stars") == ["1"]
    groups = command("keywords", name, "--by", "review.by.key").rows
    assert ("b", "pears") in [(row["id"], row["term"]) for row in groups]


def test_a_list_of_dicts_has_fields_too():
    documents = termbag.read(RECORDS, text="review.body", label="review.by.stars")
    assert list(documents) == TEXTS
    assert documents.labels == [5, 1, None]


def test_errors_list_the_dotted_names(save):
    name = save(RECORDS)
    for text in ("review.title", "review"):
        with pytest.raises(termbag.DataError, match=r"'review.body', 'review.by.key'"):
            list(termbag.read(name, text=text))


def test_a_key_with_a_dot_wins(save):
    name = save([{"a": {"b": "nested", "c.d": "inner"}, "a.b": "flat"}])
    assert list(termbag.read(name, text=["a.b", "a.c.d"])) == ["flat\n\ninner"]


def test_a_column_of_prose_wins_over_a_field(save):
    name = save([{"body": "crisp red apples", "user": {"bio": "I like fruit"}}])
    assert list(termbag.read(name)) == ["crisp red apples"]


@pytest.mark.parametrize("block", [40, 1 << 22])
def test_a_field_may_come_late_or_in_another_shape(write, monkeypatch, block):
    monkeypatch.setattr(decoding, "_BLOCK", block)
    late = [{"a": {"b": "nested"}, "m": {"tag": "t"}}, {"A": {"B": "loud"}}, {"a": 5}]
    write("x.jsonl", lines([{"a.b": "flat"}] * 600 + late))
    documents = termbag.read("x.jsonl", text="a.b", label="m.tag")
    assert list(documents) == ["flat"] * 600 + ["nested", "loud", ""]
    assert documents.labels[599:601] == [None, "t"]


def test_one_record_is_not_taken_for_its_list(write):
    write("x.json", json.dumps(RECORDS[0], indent=2))
    assert list(termbag.read("x.json", text="review.body")) == TEXTS[:1]
