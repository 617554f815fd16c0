import pandas as pd
import pytest

import termbag
from termbag.documents.prose import holds_prose

COMMENTS = ["The parcel came late again", "Great", "Would not order from here"]
FRAME = pd.DataFrame(
    {
        "Date": ["3 March 2026"] * 3,
        "Rating": [1, 5, 2],
        "Name": ["Ann Lee"] * 3,
        "Comment": COMMENTS,
    }
)
WRITERS = {
    "a.csv": lambda frame, path: frame.to_csv(path, index=False),
    "a.xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "a.jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "columns.json": lambda frame, path: frame.to_json(path),
    "a.parquet": lambda frame, path: frame.to_parquet(path),
}


@pytest.mark.parametrize("name", WRITERS)
def test_the_one_column_of_prose_is_the_text(name, tmp_path):
    WRITERS[name](FRAME, tmp_path / name)
    documents = termbag.read(tmp_path / name)
    assert list(documents) == COMMENTS
    assert "column 'Comment', as no other holds prose" in str(documents.summary)
    WRITERS[name](FRAME.assign(Reply=COMMENTS), tmp_path / name)
    with pytest.raises(termbag.DataError, match="Several hold prose: 'Comment', 'Reply'"):
        list(termbag.read(tmp_path / name))
    WRITERS[name](FRAME.drop(columns="Comment"), tmp_path / name)
    with pytest.raises(termbag.DataError, match="'Date', 'Rating', 'Name', and none"):
        list(termbag.read(tmp_path / name))


@pytest.mark.parametrize(
    "text", ["送货太慢了，不会再买", "อาหารอร่อยมากบริการดี", "खाना बहुत अच्छा था", "Room 12 was cold"]
)
def test_prose_is_known_in_any_script(text):
    assert holds_prose([text, None, ""])


@pytest.mark.parametrize(
    "text", ["Tue Mar 03 10:00:00 UTC 2026", "https://example.com/a/b", "2026年3月3日", "北京市", 5]
)
def test_dates_links_and_names_are_not_prose(text):
    assert not holds_prose([text])
