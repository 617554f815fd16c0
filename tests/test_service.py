"""The example server, indexed and started as its Dockerfile says, but on loopback."""

import http.client
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import termbag

ROOT = Path(__file__).parents[1]


def instruction(start):
    return re.search(f"^{start}(.*)", (ROOT / "examples/service/Dockerfile").read_text(), re.M)[1]


@pytest.fixture
def port(command):
    for source in instruction("COPY ").split()[:-1]:
        shutil.copy(ROOT / source, ".")
    assert command(*instruction("RUN termbag ").split()).status == 0
    name, value = instruction("ENV ").split("=")
    program, *arguments = json.loads(instruction("CMD ").replace("0.0.0.0:8000", "127.0.0.1:0"))
    assert program == "waitress-serve"
    assert "--listen=127.0.0.1:0" in arguments
    with subprocess.Popen(
        [sys.executable, "-m", "waitress", *arguments],
        env={**os.environ, name: value},
        stderr=subprocess.PIPE,
        text=True,
    ) as server:
        try:
            announcement = next(line for line in server.stderr if "Serving on" in line)
            yield int(announcement.rpartition(":")[2])
        finally:
            server.terminate()


def get(port, path):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
    connection.request("GET", path, headers={"Connection": "close"})
    with connection.getresponse() as response:
        return response.status, response.read()


def test_the_server_answers_as_the_library_does(port):
    index = termbag.Index(termbag.read("reviews.csv"), keep="label")
    hits = json.loads(get(port, "/search?q=friendly+-soup&top=2")[1])["hits"]
    assert len(hits) == 2
    assert hits == list(index.search("friendly -soup", 2, operators=True))
    assert "Did you mean 'soup'?" in json.loads(get(port, "/search?q=suop")[1])["note"]
    for mistake in ("", "q=soup&top=0", "q=soup&top=x", f"q={'a' * 1001}"):
        assert get(port, f"/search?{mistake}")[0] == 400
