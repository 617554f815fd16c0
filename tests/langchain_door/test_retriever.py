import asyncio
import copy
import datetime
import math
import pickle
import random
from pathlib import Path

import bm25s
import numpy as np
import pandas as pd
import pytest
from langchain_classic.retrievers import EnsembleRetriever
from langchain_core.documents import Document
from langchain_core.runnables import ConfigurableField, RunnablePassthrough
from langsmith.utils import tracing_is_enabled
from support.processes import run_python

import termbag
from termbag.errors import SavedFileError
from termbag.langchain import TermbagRetriever

MENU = [
    Document("green tea", id="green", metadata={"price": 2.5, "tags": ["hot", "plain"]}),
    Document("black tea with milk", id="black", metadata={"price": 3, "tags": ["hot"]}),
    Document("tea cake with sugar icing", id="cake", metadata={"price": 4.5, "tags": []}),
    Document("iced tea with lemon, mint and sugar", id="iced", metadata={"farm": {"land": "IN"}}),
    Document("coffee", id="coffee", metadata={"price": 1}),
]
AWKWARD = [
    {},
    {"page": 1, "Page": "one", " page ": None},
    {"page": 1.0, "id": 7, "text": "other", "score": "high", "metadata": {"rank": 1}},
    {"page": True, "big": 1 << 70, "ratio": math.nan, "blank": "", 3: "a number as key"},
    {"page": "1", "path": {"parts": ["a", {"b": (1, None)}]}, "day": datetime.date(2026, 3, 1)},
]


@pytest.fixture
def menu():
    return TermbagRetriever.from_documents(MENU)


def ids(documents):
    return [document.id for document in documents]


def test_tracing_is_off():
    assert not tracing_is_enabled()


def test_scores_are_those_of_bm25s():
    rng = random.Random(0)
    words = ["oak", "elm", "ash", "fir", "yew", "pine"]
    texts = [" ".join(rng.choices(words, k=rng.randint(1, 9))) for _ in range(40)]
    peer = bm25s.BM25(k1=1.2, b=0.5)
    peer.index([text.split() for text in texts], show_progress=False)
    expected = peer.get_scores(["oak", "yew"])
    retriever = TermbagRetriever.from_texts(
        texts, ids=range(40), k=7, k1=1.2, b=0.5, score_key="score"
    )
    found = retriever.invoke("oak yew")
    scores = [document.metadata["score"] for document in found]
    assert scores == pytest.approx(np.sort(expected)[::-1][:7], rel=1e-5)
    assert scores == pytest.approx([expected[int(each)] for each in ids(found)], rel=1e-5)


def test_only_matches_come_back_and_equal_what_was_given(menu):
    assert menu.invoke("teas") == MENU[:4]
    assert menu.invoke("coffee", verbose=False) == MENU[4:]
    assert menu.invoke("juice") == menu.invoke("") == []


def test_metadata_and_ids_are_exact_after_changes_and_saving(folder):
    names = [None, "0", "", None, "é"]
    given = [
        Document("tea \ud83d\n" if name else "tea", id=name, metadata=metadata)
        for name, metadata in zip(names, AWKWARD, strict=True)
    ]
    whole = TermbagRetriever.from_documents(iter(given), k=9)
    grown = TermbagRetriever(k=9)
    for document in given:
        grown.add_documents([document])
    grown.save("saved")
    for retriever in (whole, grown, TermbagRetriever.load("saved", k=9)):
        assert repr(retriever.invoke("tea")) == repr(given)  # it tells 1 from 1.0 and True


def test_metadata_is_shared_with_no_one():
    given = [{"tags": ["hot"]}, {"page": 1}]
    retriever = TermbagRetriever.from_texts(["tea", "tea"], given)
    for metadatas in (given, [each.metadata for each in retriever.invoke("tea")]):
        metadatas[0]["tags"].append("cold")
        metadatas[1].clear()
    assert [each.metadata for each in retriever.invoke("tea")] == [{"tags": ["hot"]}, {"page": 1}]


def test_any_object_is_held_but_not_saved(folder):
    retriever = TermbagRetriever.from_texts(["tea"], [{"source": Path("a.txt")}])
    assert retriever.invoke("tea", filter={"source": "a.txt"})[0].metadata["source"].stem == "a"
    with pytest.raises(termbag.DataError, match="a.txt.*cannot be saved"):
        retriever.save("saved")
    assert list(folder.iterdir()) == []


@pytest.mark.parametrize(
    ("filter", "expected"),
    [
        ({"price": 3}, ["black"]),
        ({"price": [4.5, 2.5]}, ["green", "cake"]),
        ({"price": []}, []),
        ({"price": None}, ["iced"]),
        ("price>=3", ["black", "cake"]),
        (["price<4", {"tags": "hot"}, "price>2.5"], ["black"]),
        ({"tags": "plain"}, ["green"]),
        ("tags!=plain", ["black", "cake"]),
        ({"tags": None}, ["cake", "iced"]),
        ({"farm.land": "IN"}, ["iced"]),
        ({"unknown": "x"}, []),
        ({"id": "green"}, []),
        ({}, ["green", "black"]),
    ],
)
def test_filters_apply_inside_the_search(menu, filter, expected):
    assert ids(menu.invoke("tea", k=2, filter=filter)) == expected
    assert ids(TermbagRetriever(index=menu.index, k=2, filter=filter).invoke("tea")) == expected


@pytest.mark.parametrize(
    ("filter", "expected"),
    [({"v": 1}, "12"), ({"v": True}, "0"), ("v=false", "4"), ("v<1", "3"), ({"v": "x"}, "6")],
)
def test_a_key_may_hold_values_of_any_types(filter, expected):
    values = [True, 1, 1.0, 0, False, Document("has no hash"), ["x", {"a": 1}]]
    retriever = TermbagRetriever.from_documents(
        [Document("tea", metadata={"v": value}) for value in values], ids=range(7)
    )
    assert ids(retriever.invoke("tea", filter=filter)) == list(expected)


def test_a_call_cannot_widen_the_retrievers_filter(menu):
    menu.filter = {"tags": "hot"}
    assert ids(menu.invoke("tea", filter="price>=3")) == ["black"]
    assert ids(menu.invoke("tea", filter={"tags": None})) == []
    assert menu.delete(["black", "cake"]) == 1


@pytest.mark.parametrize("weighting", ["bm25", "tfidf"])
def test_changes_and_filters_agree_with_a_dict(weighting):
    rng = random.Random(1)
    retriever = TermbagRetriever.from_texts([], k=99, weighting=weighting)
    held = {}

    def having(least):
        return {name for name, each in held.items() if max(each.get("sizes") or [-1]) >= least}

    for _ in range(80):
        name = str(rng.randrange(25))
        if (draw := rng.random()) < 0.7:
            held[name] = rng.choice([{}, {"sizes": rng.sample(range(12), rng.randrange(4))}])
            retriever.upsert([Document("tea", id=name, metadata=held[name])])
        elif draw < 0.9:
            assert retriever.delete(name) == (held.pop(name, None) is not None)
        else:
            gone = having(10)
            assert retriever.delete(filter="sizes>=10") == len(gone)
            held = {name: each for name, each in held.items() if name not in gone}
        least = rng.randrange(12)
        assert set(ids(retriever.invoke("tea", filter=f"sizes>={least}"))) == having(least)
        assert {each.id: each.metadata for each in retriever.invoke("tea")} == held


def test_documents_without_ids_are_deleted_by_filter_and_never_by_number():
    retriever = TermbagRetriever.from_texts(["tea", "tea cake"], [{"file": "a"}, {"file": "b"}])
    retriever.upsert([Document("more tea", id="0")])
    assert retriever.delete([1, "1"]) == retriever.delete([]) == 0
    assert retriever.delete(filter={"file": "b"}) == 1
    assert [each.page_content for each in retriever.invoke("tea")] == ["tea", "more tea"]


def test_a_taken_id_adds_nothing(menu):
    with pytest.raises(termbag.DataError, match="'green'.*upsert"):
        menu.add_documents([Document("juice", id="new"), Document("juice", id="green")])
    assert menu.invoke("juice") == []


def test_operators_and_feedback(menu):
    assert ids(TermbagRetriever(index=menu.index, operators=True).invoke("sugar -cake")) == ["iced"]
    assert "iced" in ids(TermbagRetriever(index=menu.index, expand=True).invoke("cake"))


def test_async_and_batch_take_k_and_filter(menu):
    options = {"k": 1, "filter": "price>=3"}
    expected = [[MENU[1]], [MENU[2]]]
    assert menu.batch(["tea", "sugar"], **options) == expected
    assert asyncio.run(menu.abatch(["tea", "sugar"], **options)) == expected


def test_in_a_chain_with_a_filter_for_each_run(menu):
    retriever = menu.configurable_fields(filter=ConfigurableField("filter"))
    chain = {"question": RunnablePassthrough(), "context": retriever | ids} | RunnablePassthrough()
    answer = chain.invoke("tea", {"configurable": {"filter": {"tags": "hot"}}})
    assert answer == {"question": "tea", "context": ["green", "black"]}


def test_in_an_ensemble(menu):
    other = TermbagRetriever(index=menu.index, filter="price>4")
    assert ids(EnsembleRetriever(retrievers=[menu, other]).invoke("tea"))[:2] == ["cake", "green"]


def test_copies_change_on_their_own(menu):
    menu.invoke("tea", filter="price<3")
    for twin in (copy.deepcopy(menu), pickle.loads(pickle.dumps(menu))):
        twin.delete("green")
        assert twin.invoke("tea") == MENU[1:4]
    assert menu.invoke("tea") == MENU[:4]


def test_an_emptied_retriever_is_saved(menu, folder):
    assert menu.delete(ids(MENU)) == 5
    menu.save("saved")
    loaded = TermbagRetriever.load("saved")
    assert loaded.invoke("tea", filter="price<3") == []
    loaded.add_documents(MENU[:1])
    assert loaded.invoke("tea") == MENU[:1]


@pytest.mark.parametrize("keep", [None, "metadata"])
def test_another_index_is_refused(keep, folder):
    termbag.Index([{"text": "tea", "metadata": "none"}], keep=keep).save("saved")
    with pytest.raises(SavedFileError, match="no retriever saved"):
        TermbagRetriever.load("saved")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda menu: menu.invoke("tea", k=0), "k=0"),
        (lambda menu: menu.invoke({"input": "tea"}), "not a text"),
        (lambda menu: menu.invoke("tea", where="price<3"), "where"),
        (lambda menu: menu.invoke("tea", filter="price"), "filter='price' is not a condition"),
        (lambda menu: menu.invoke("tea", filter=len), "filter=.* is not a condition"),
        (lambda menu: menu.invoke("tea", filter={"price": {"$lt": 3}}), "year>=2020"),
        (lambda menu: menu.invoke("tea", filter=[{"$or": [{"price": 3}]}]), "year>=2020"),
        (lambda menu: menu.delete(filter={}), "no ids and no condition"),
        (lambda menu: menu.upsert([Document("tea")]), "have none"),
        (lambda menu: menu.add_documents(["tea"]), "index 0 is 'tea'"),
        (lambda menu: menu.add_documents(MENU[0]), "not a list"),
        (lambda menu: TermbagRetriever(k=0), "k=0"),
        (lambda menu: TermbagRetriever(filter="price"), "not a condition"),
        (lambda menu: TermbagRetriever(filters={"price": 3}), "filters"),
        (lambda menu: menu.from_documents(MENU, filters={"price": 3}), "filters"),
        (lambda menu: menu.from_texts("tea"), "not a list"),
        (lambda menu: menu.from_texts(pd.DataFrame({"text": ["tea"]})), "not a list"),
        (lambda menu: menu.from_texts(["tea", "cake"], ids={"a", "b"}), "not a list"),
        (lambda menu: menu.from_texts(["tea", None]), "text at index 1"),
        (lambda menu: menu.from_texts(["tea"], [{}, {}]), "metadatas"),
        (lambda menu: menu.from_texts(["tea"], ["a.txt"]), "metadata at index 0"),
    ],
)
def test_mistakes_are_named(menu, call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call(menu)


def test_a_missing_extra_is_named():
    code = """
import sys
sys.modules["langchain_core"] = None
try:
    import termbag.langchain
except ImportError as error:
    print(error)
"""
    assert 'pip install ".[langchain]"' in run_python(code)


def test_conditions_may_be_joined_by_a_word():
    metadatas = [{"year": 2000, "kind": "law"}, {"year": 2020, "kind": "art"}, {"year": 2020}]
    retriever = TermbagRetriever.from_texts(["tea"] * 3, metadatas, ids=["a", "b", "c"])
    assert ids(retriever.invoke("tea", filter="year<2010 or kind=art")) == ["a", "b"]
    assert ids(retriever.invoke("tea", filter="kind!=art and year>2010")) == ["c"]
