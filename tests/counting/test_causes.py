import pytest

import termbag


@pytest.mark.parametrize(
    ("texts", "settings", "cause"),
    [
        (["1 2", "3 4"], {}, "Numbers were dropped"),
        (["the", ""], {}, "Stop words were dropped"),
        (["t.co/x", "ann@example.com"], {}, "Links were dropped"),
        (["<br>", "<p></p>"], {}, "HTML was removed"),
        (["tea", "cake"], {"ngrams": 2}, "The texts are too short"),
        (["x", "z"], {"token_pattern": r"\w\w+"}, "Nothing matches token_pattern"),
        (["?", " "], {}, "The texts hold only blanks"),
        (["", ""], {}, "The texts are empty"),
        (["the", "1"], {}, r"Numbers were dropped: .*\. Stop words were dropped"),
    ],
)
def test_keywords_of_no_terms_name_the_cause_and_no_other(texts, settings, cause):
    with pytest.raises(termbag.DataError, match=rf"in 2 documents\. {cause}[^.]*\.$"):
        termbag.keywords(texts, **settings)


@pytest.mark.parametrize("method", ["fit", "fit_transform"])
def test_texts_that_can_be_read_only_once_are_explained(method):
    with pytest.raises(termbag.DataError, match="Numbers were dropped"):
        getattr(termbag.Vectorizer(drop_numbers=True), method)(iter(["1 2", "3"]))
