"""Web pages, from files and from a server on loopback."""

import gzip
import pickle
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from support.changes import side_by_side

import termbag
from termbag.base.wording import without_secrets
from termbag.reading import urls
from termbag.reading.file_documents import input_set_of

PAGE = """<!doctype html><title>Tab</title><style>p {color: red}</style>
<a href="#top">Skip</a><nav><a href="/">Home</a></nav><script>var hidden = 1</script><!-- note -->
<header><h1>Tea</h1><ul><li><a href="/fr">Français</a></ul></header>
<p>Green <b>t</b>ea is<br>hot<sup><a href="#n">1</a></sup>. Café &amp; cake.</p>
<p hidden>secret</p><p> </p><div>one<div>two</div></div><ul><li>a</li><li>b</li></ul>
<table><tr><td>left</td><td>right</td></tr></table><footer>Imprint</footer>"""
PARAGRAPH = "Green tea is hot 1 . Café & cake."
VISIBLE = ["Tea", PARAGRAPH, "one", "two", "a", "b", "left right"]
LINES = [f"line {at}" for at in range(30_000)]
SIGNED = "?X-Amz-Signature=SECRET#SECRET"
LATIN_PAGE = {"Content-Type": "text/html; charset=ISO-8859-1"}
LATIN_TABLE = {"Content-Type": "text/csv; charset=ISO-8859-1"}
ANSWERS = {
    "/lines.txt": (200, {}, "\n".join(LINES).encode()),
    "/signing": (302, {"Location": f"/wiki/Node.js{SIGNED}"}, b""),
    "/to-nowhere": (302, {"Location": f"nowhere:x{SIGNED}"}, b""),
    "/loop": (302, {"Location": f"/loop{SIGNED}"}, b""),
    "/wiki/Node.js": (200, {"Content-Type": "text/html; charset=cp1252"}, PAGE.encode("cp1252")),
    "/latin": (200, LATIN_PAGE, "<meta charset=koi8-r><p>cœur".encode("cp1252")),
    "/marked": (200, LATIN_PAGE, "<p>cœur".encode("utf-8-sig")),
    "/latin.csv": (200, LATIN_TABLE, "text\ncœur".encode("cp1252")),
    "/marked.csv": (200, LATIN_TABLE, "text\ncœur".encode("utf-16")),
    "/x.csv.gz": (200, {}, gzip.compress(b"id,text\nk,hello\n")),
    "/moved": (302, {"Location": "/wiki/Node.js"}, b""),
    "/gone": (404, {}, b""),
    "/cut": (200, {"Content-Length": "99"}, b"short"),
    "/endless": (200, {}, b"a\n" * 5000),
    "/promised": (200, {"Content-Length": "5000000000"}, b""),
}


@pytest.fixture
def site(monkeypatch):
    released, agents = threading.Event(), []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            agents.append(self.headers["User-Agent"])
            path = self.path.partition("?")[0]
            if path == "/garbled":
                self.wfile.write(f"{self.path}\r\n".encode())
                return
            if path == "/silent":
                released.wait(30)
                return
            status, headers, body = ANSWERS[path]
            self.send_response(status, f"About {self.path}")
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}", agents
        released.set()
        server.shutdown()


def test_a_page_gives_its_visible_text(write):
    assert list(termbag.read(write("x.html", PAGE))) == VISIBLE


@pytest.mark.parametrize(
    ("select", "expected"),
    [("p", [PARAGRAPH, ""]), ("div", ["one", "two"]), ("nav, h1", ["Home", "Tea"])],
)
def test_a_selector_narrows_it(write, select, expected):
    assert list(termbag.read(write("x.html", PAGE), select=select)) == expected


@pytest.mark.parametrize("path", ["/latin", "/marked", "/latin.csv", "/marked.csv"])
def test_a_mark_overrules_the_header_which_overrules_the_page(site, path):
    address, _ = site
    assert list(termbag.read(address + path)) == ["cœur"]


def test_deep_nesting(write):
    assert list(termbag.read(write("x.html", "<div>" * 3000 + "deep"))) == ["deep"]


@pytest.mark.parametrize(
    ("select", "status", "message"), [("h6", 1, "matches nothing"), ("p[", 2, "not a CSS")]
)
def test_a_bad_selector(command, write, select, status, message):
    outcome = command("terms", write("x.html", PAGE), "--select", select)
    assert outcome.status == status
    assert message in outcome.err


def test_a_url_is_fetched_once_however_often_it_is_read(site):
    address, agents = site
    documents = termbag.read(f"{address}/wiki/Node.js")
    assert list(documents) == list(documents) == VISIBLE
    assert [agent.partition("/")[0] for agent in agents] == ["termbag"]


def test_from_a_url_to_a_matrix(site, command):
    flags = ["--select", "p", "--split", "sentence", "--max-terms", 3, "--weighting", "binary"]
    rows = command("matrix", f"{site[0]}/moved", *flags).rows
    assert [list(row.values())[1:] for row in rows] == [["1", "0", "0"], ["0", "1", "1"]]
    assert command("tokens", f"{site[0]}/x.csv.gz").rows == [{"id": "k", "tokens": "hello"}]


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("/gone", "404"),
        ("/cut", "broke off"),
        ("/endless", "limit"),
        ("/promised", "limit"),
        ("/silent", "timed out"),
        ("/to-nowhere", "redirect"),
        ("/loop", "redirect"),
        ("/garbled", "not valid"),
    ],
)
def test_a_failed_download_is_an_error(site, command, monkeypatch, path, message):
    monkeypatch.setattr(urls, "LARGEST_DOWNLOAD", 1000)
    monkeypatch.setattr(urls, "DOWNLOAD_SILENCE_SECONDS", 0.2 if path == "/silent" else 30)
    outcome = command("terms", site[0] + path + SIGNED)
    assert outcome.status == 1
    assert message in outcome.err
    assert path in outcome.err
    assert "SECRET" not in outcome.err


def test_threads_share_one_download(site):
    address, agents = site
    documents, results = termbag.read(f"{address}/lines.txt"), []
    side_by_side([lambda: results.append(list(documents))] * 4, input_set_of(documents).progress)
    assert (results, len(agents)) == ([LINES] * 4, 1)


@pytest.mark.parametrize("path", ["/wiki/Node.js", "/signing"])
def test_a_query_is_neither_shown_nor_stored(site, command, path):
    url = site[0] + path + SIGNED
    documents = termbag.read(url)
    pickled = pickle.dumps(documents)
    assert list(pickle.loads(pickled)) == list(documents) == VISIBLE
    assert all(name.startswith(site[0] + path) for name in documents.ids)
    outcomes = [
        command("tokens", url),
        command("index", url, "-o", "index"),
        command("report", site[0] + path + "#SECRET", "-o", "page.html"),
        command("terms", url, "--select", "h6"),
        command("search", url, "two", "words"),
    ]
    assert [outcome.status for outcome in outcomes] == [0, 0, 0, 1, 2]
    files = [path.read_bytes() for path in Path().iterdir()]
    assert "SECRET" not in repr([documents, documents.summary, pickled, outcomes, files])


def test_urls_that_differ_in_their_query_have_different_ids(site):
    first, second = (f"{site[0]}/wiki/Node.js?page={number}" for number in (1, 2))
    together = termbag.read(first, second).ids
    apart = [termbag.read(url, split="file").ids[0] for url in (first, second)]
    assert together == apart
    assert len(set(together)) == 2


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("http://host/a?to=me@SECRET", "http://host/a"),
        ("http://host:80?to=me@SECRET", "http://host:80"),
        ("http://host?to=http://me@SECRET", "http://host"),
        ("http://me:SECRET@host/@a#SECRET", "http://host/@a"),
        ("http://me:SECRET?SECRET@host/a", "http://host/a"),
    ],
)
def test_the_part_of_a_url_that_is_shown(url, shown):
    assert without_secrets(url) == shown


def test_an_address_that_is_not_fetched_keeps_its_query_secret():
    with pytest.raises(termbag.DataError, match="named 'gs://bucket/a'"):
        termbag.read(f"gs://bucket/a{SIGNED}")


def test_a_query_string_in_a_setting_or_a_models_name_is_not_shown(site, monkeypatch):
    monkeypatch.setitem(ANSWERS, "/stop.txt", (200, {}, b"the"))
    url = f"{site[0]}/stop.txt?key=SECRET"
    shown = repr(termbag.Vectorizer(stop_words_file=url))
    shown += termbag.keywords(["the tea"], stop_words_file=url).note
    with pytest.raises(termbag.DataError) as missing:
        termbag.load(url)
    assert "/stop.txt" in shown
    assert "SECRET" not in shown + str(missing.value)
