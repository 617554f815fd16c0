"""Web pages, from files and from a server on loopback."""

import gzip
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import termbag
from termbag.sources import streams

PAGE = """<!doctype html><title>Tab</title><style>p {color: red}</style>
<a href="#top">Skip</a><nav><a href="/">Home</a></nav><script>var hidden = 1</script><!-- note -->
<header><h1>Tea</h1><ul><li><a href="/fr">Français</a></ul></header>
<p>Green <b>t</b>ea is<br>hot<sup><a href="#n">1</a></sup>. Café &amp; cake.</p>
<p hidden>secret</p><p> </p><div>one<div>two</div></div><ul><li>a</li><li>b</li></ul>
<table><tr><td>left</td><td>right</td></tr></table><footer>Imprint</footer>"""
PARAGRAPH = "Green tea is hot 1 . Café & cake."
VISIBLE = ["Tea", PARAGRAPH, "one", "two", "a", "b", "left right"]
ANSWERS = {
    "/wiki/Node.js": (200, {"Content-Type": "text/html; charset=cp1252"}, PAGE.encode("cp1252")),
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
            if self.path == "/silent":
                released.wait(30)
                return
            status, headers, body = ANSWERS[self.path]
            self.send_response(status)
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
    ],
)
def test_a_failed_download_is_an_error(site, command, monkeypatch, path, message):
    monkeypatch.setattr(streams, "LARGEST_DOWNLOAD", 1000)
    monkeypatch.setattr(streams, "DOWNLOAD_SILENCE_SECONDS", 0.2 if path == "/silent" else 30)
    outcome = command("terms", site[0] + path)
    assert outcome.status == 1
    assert message in outcome.err
    assert path in outcome.err
