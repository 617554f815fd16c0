import shutil

import pytest
from playwright.sync_api import sync_playwright

import termbag

MARKUP = (
    '</td></script><img src=x onerror="document.title=1"><script>document.title=2</script>$\\frac$'
)
TEXTS = {
    MARKUP: f"{MARKUP} tea",
    "b": "green tea leaves",
    "c": "Green tea leaves!",
    "d": "rain 我喜欢 \x00\ud800",
    "e": "",
}
QUIET = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync"),
]


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_the_page_works_offline_and_shows_markup_as_text(folder):
    termbag.report(
        TEXTS, "r.html", by=[MARKUP, "x", "x", None, "x"], title=MARKUP, token_pattern=r"\S+\w|\w"
    )
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page, trouble = browser.new_page(offline=True), []
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", trouble.append)
        page.on("request", lambda sent: sent.url.endswith("r.html") or trouble.append(sent.url))
        page.goto((folder / "r.html").as_uri())
        assert page.title() == page.inner_text("h1") == MARKUP
        assert (
            page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 3
        )
        assert "2 documents fall into 1 group" in page.inner_text("body")
        rows = page.locator("#documents tbody tr:visible")
        assert rows.count() == 5
        assert MARKUP in rows.first.inner_text()
        page.fill("#filter", "LEAVES green")
        assert (rows.count(), page.inner_text("#shown")) == (2, "2")
        assert trouble == []
        browser.close()


def test_the_command_reports_on_one_line_and_keeps_its_path_private(command, write, folder):
    assert command("report", write("private/x.txt", "hello"), "-o", "r.html").status == 0
    page = (folder / "r.html").read_text("utf-8")
    assert "hello" in page
    assert "private" not in page
