import pytest

import termbag

TEXTS = [
    "Hello. The PRICES\nrose! What a price. It wasn't very good.",
    "Prices fell. Prices fell. Not good.",
    "Good tea. So good, at that price.",
]


def examples_of(found):
    return {(row["id"], row["term"]): row["examples"] for row in found}


def test_a_groups_examples_are_its_own_sentences_from_each_document_in_turn():
    found = examples_of(termbag.keywords(TEXTS, list("aab"), examples=9, language="en"))
    assert found["a", "prices"] == ["The PRICES rose!", "Prices fell.", "What a price."]
    assert found["a", "not good"] == ["It wasn't very good.", "Not good."]
    assert found["b", "good"] == ["Good tea.", "So good, at that price."]


def test_documents_and_their_keyphrases_have_examples():
    found = examples_of(termbag.keywords(TEXTS, examples=1, language="en"))
    assert found[2, "prices"] == ["So good, at that price."]
    found = termbag.keywords(["Hello. Try Web-based tools."], examples=1, ngrams=(2, 4))
    assert found["examples"] == [["Try Web-based tools."]]


def test_a_sentence_far_into_a_book_is_found_in_texts_that_are_read_once():
    texts = iter(["Some tea. " * 30_000 + "A whale!", "Some tea."])
    assert examples_of(termbag.keywords(texts, examples=1))[0, "whale"] == ["A whale!"]


def test_the_command(command, write):
    write("x.csv", "text,kind\nA cat purrs. Yes.,cats\nA dog purrs.,dogs\n")
    rows = command("keywords", "x.csv", "--by", "kind", "--examples", 1, "--top", 1).rows
    assert list(rows[0])[4:] == ["count", "count_elsewhere", "examples"]
    assert "A cat purrs." in rows[0]["examples"]


def test_a_bag_has_no_sentences():
    with pytest.raises(termbag.SettingError, match="no sentences"):
        termbag.keywords(termbag.Vectorizer().fit_transform(TEXTS), examples=1)


def test_text_without_full_stops_gives_only_the_part_with_the_term():
    found = termbag.keywords(["tea " * 5000 + "whale", "tea"], examples=1)
    (example,) = examples_of(found)[0, "whale"]
    assert example.endswith("whale")
    assert len(example) <= 1000


def test_markup_is_not_shown_and_a_block_tag_ends_a_sentence():
    texts = ["My review<br /><br />A <i>dull</i> film &amp; long.<script>dull()</script>", "Fun."]
    found = termbag.keywords(texts, [0, 1], examples=3)
    assert examples_of(found)[0, "dull"] == ["A dull film & long."]


def test_markup_that_is_counted_is_shown():
    found = termbag.keywords(["A <em>dull</em> film.", "Fun."], examples=1, strip_markup=False)
    assert examples_of(found)[0, "em"] == ["A <em>dull</em> film."]


def test_the_form_that_is_shown_comes_before_the_others():
    texts = ["Awfully long.", "It is awful.", "Just awful.", "Fine."]
    found = termbag.keywords(texts, [0, 0, 0, 1], examples=1, language="en")
    assert examples_of(found)[0, "awful"] == ["It is awful."]
