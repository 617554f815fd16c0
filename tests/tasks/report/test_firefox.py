import pytest
from support.firefox import FIREFOX, offline_firefox
from support.news import ARTICLES, having, write_news

import termbag

ENTER = "\ue007"


@pytest.mark.skipif(not FIREFOX, reason="needs Firefox")
def test_firefox_searches_reads_goes_back_and_shows_every_view(folder):
    path = folder / "news.html"
    termbag.report(termbag.read(write_news(folder / "news.csv")), path, by="rating")
    with offline_firefox(folder / "profile") as firefox:

        def heading():
            return firefox.evaluate("document.querySelector('h1').textContent")

        firefox.send("Navigate", url=path.as_uri())
        firefox.send("ElementSendKeys", id=firefox.find("//input"), text="tory" + ENTER)
        tally = firefox.send("GetElementText", id=firefox.find("//p[@class='tally']"))["value"]
        assert tally.startswith(f"{len(having('tory'))} of {len(ARTICLES)} documents")

        firefox.send("ElementClick", id=firefox.find("//ol//a"))
        firefox.find("//div[@class='text']//mark[.='Tory']")
        assert heading() in {each["id"] for each in having("tory")}
        firefox.send("Back")
        firefox.find("//p[@class='tally']")
        assert firefox.evaluate("document.activeElement.closest('ol').className") == "entries"

        for section in ("Words", "Phrases", "Topics", "Groups", "Over time", "Near-duplicates"):
            firefox.send("ElementClick", id=firefox.find(f"//nav//a[.='{section}']"))
            firefox.find(f"//nav//a[.='{section}'][@aria-current]")
            assert section.lower() in heading().lower()
        firefox.send("ElementClick", id=firefox.find("//li[contains(., 'filler0')]//a[2]"))
        firefox.find("//div[@class='pair']//mark[.='omega']")
