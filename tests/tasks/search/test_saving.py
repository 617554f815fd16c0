import datetime
import random
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pytest
from support import generated, twins
from support.saved import corrupted_copies, unpacked

import termbag
from termbag import storage

FIXTURES = Path(__file__).parents[2] / "fixtures"
TEXTS = generated.prose(1500, words=800)


def saved_bytes(index):
    index.save("saved")
    return Path("saved").read_bytes()


def table(texts):
    rows = range(len(texts))
    return pa.table(
        {
            "text": texts,
            "price": [row / 2 if row % 3 else None for row in rows],
            "region": [["north", "south", None][row % 3] for row in rows],
            "tags": [[str(row)] for row in rows],
        }
    )


@pytest.mark.parametrize("settings", [{}, {"weighting": "tfidf", "min_df": 2}, {"language": "de"}])
@pytest.mark.parametrize("is_added_later", [False, True])
def test_a_file_holds_nothing_of_a_removed_document(folder, settings, is_added_later):
    secret = {"text": "zyxxyz", "price": 1234.5678, "region": "qwqwq", "tags": ["vjvjv"]}
    ids = [f"id{row}" for row in range(len(TEXTS))]
    plain = table(TEXTS)
    own = pa.Table.from_pylist([secret], plain.schema)
    options = {"keep": "all", "language": "en"} | settings
    if is_added_later:
        index = termbag.Index(plain, ids=ids, **options).add(own, ids=["kxkxk"])
    else:
        index = termbag.Index(pa.concat_tables([own, plain]), ids=["kxkxk", *ids], **options)

    def traces(content):
        held = b"".join(array.tobytes() for array in unpacked(content)[1].values())
        price = pa.array([secret["price"]]).buffers()[1].to_pybytes()
        return [trace in held for trace in (b"zyxx", b"qwqwq", b"vjvjv", b"kxkxk", price)]

    assert all(traces(saved_bytes(index)))
    content = saved_bytes(index.remove("kxkxk"))
    assert b"texts.data.zstd" in content
    assert not any(traces(content))
    facts, arrays = unpacked(content)
    rebuilt_facts, rebuilt = unpacked(saved_bytes(termbag.Index(plain, ids=ids, **options)))
    assert facts | {"ever_added": len(ids)} == rebuilt_facts
    assert {name: each.tobytes() for name, each in arrays.items()} == {
        name: each.tobytes() for name, each in rebuilt.items()
    }


def test_the_same_documents_give_the_same_bytes_and_a_loaded_file_can_be_replaced(folder):
    rows = table(TEXTS * 8)
    content = saved_bytes(termbag.Index(rows, keep="all", language="en", threads=1))
    assert unpacked(content)[1]["texts.data"].tobytes().startswith("".join(TEXTS * 8).encode())
    stepwise = termbag.Index(keep="all", language="en", threads=3)
    for start in range(0, len(rows), 2500):
        stepwise.add(rows[start : start + 2500])
    assert saved_bytes(stepwise) == content
    loaded = termbag.load("saved")
    assert saved_bytes(loaded) == content
    loaded.remove(0).save("saved")
    assert list(termbag.load("saved").search(TEXTS[:5])) == list(loaded.search(TEXTS[:5]))


def test_a_very_repetitive_index_saves_and_opens(folder):
    content = saved_bytes(termbag.Index(["tea " * 1_000_000], language=None))
    assert len(content) < 50_000
    assert termbag.load("saved")[0]["text"] == "tea " * 1_000_000


def test_a_file_that_claims_to_expand_vastly_is_refused(write):
    termbag.Index(TEXTS, language=None).save("saved")
    saved = storage.Saved("saved")
    saved.facts["compressed"]["texts.data"]["length"] = 1 << 40
    storage.save("bad", "index", saved.facts, {})
    with pytest.raises(termbag.DataError, match="expand to over 200 times"):
        termbag.load("bad")


def test_a_small_file_needs_no_pyarrow(folder):
    termbag.Index([{"text": "tea", "price": 1.5}], keep="price").save("saved")
    program = (
        "import sys, termbag; assert termbag.load('saved').search('tea', where='price>1'); "
        "assert 'pyarrow' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.filterwarnings("ignore:.*PyStemmer")
@pytest.mark.parametrize("name", ["index-v1", "cosine-index-v1", "text-index-v2", "typed-index-v2"])
def test_phrases_work_on_a_file_without_words(name):
    index = termbag.load(FIXTURES / f"{name}.termbag")
    words = index[index.ids[0]]["text"].split()
    assert index.ids[0] in index.search(f'"{" ".join(words)}"', operators=True)["id"]
    assert not index.search(f'"{" ".join(reversed(words))}"', operators=True)


@pytest.mark.filterwarnings("ignore:.*PyStemmer")
def test_a_stored_file_with_columns_and_compressed_arrays_opens():
    path = FIXTURES / "kept-index-v2.termbag"
    assert b"texts.data.zstd" in path.read_bytes()
    index = termbag.load(path)
    assert index["b"] == {
        "id": "b",
        "text": "The price of green tea",
        "region": "south",
        "price": 2.5,
        "seen": datetime.datetime(2026, 3, 1, 9, 30, tzinfo=datetime.UTC),
        "tags": ["hot", "leaf"],
        "stars": 4,
    }
    assert index["c"]["text"] == "Rain again. " * 6000
    hits = index.search('"green tea" prices', where="seen=2026-03", operators=True)
    assert hits["id"] == ["b"]
    rebuilt = termbag.Index({each: index[each]["text"] for each in index}, language="en")
    assert index.scores("tea prices rain") == pytest.approx(rebuilt.scores("tea prices rain"))


@pytest.mark.parametrize("smallest_compressed", [64, storage.SMALLEST_COMPRESSED])
def test_generated_damage_to_columns_and_words_is_refused_or_harmless(
    write, monkeypatch, smallest_compressed
):
    monkeypatch.setattr(storage, "SMALLEST_COMPRESSED", smallest_compressed)
    texts = [" ".join(text.split()[:6]) for text in TEXTS[:8]]
    rows = table(texts).to_pandas().assign(stars=range(8))
    content = saved_bytes(termbag.Index(rows, keep="all", language=None))
    queries = [f'"{text}"' for text in texts] + [f"{texts[0][:2]}* -{texts[1]}", *texts]
    filters = [{}, {"where": ["price>1", "region!=north", "stars<7", "tags!="], "among": range(7)}]
    refused = 0
    for each in corrupted_copies(content, random.Random(0), 200 * twins.ROUNDS):
        try:
            index = termbag.load(write("bad", each))
            for options in filters:
                assert len(list(index.search(queries, 1, operators=True, **options))) <= 17
                index.upsert({"new": texts[0]}).remove(index.ids[0])
            index.save("again")
        except termbag.DataError:
            refused += 1
    assert 50 < refused < 200 * twins.ROUNDS
