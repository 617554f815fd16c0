"""Looks inside a report: at its decoded data, and at its engine in a browser."""

import base64
import json
import re
import zlib

import numpy as np


def decoded(path):
    """The sections of each data element, by the element's name."""
    elements = {}
    for name, text in re.findall(r'id="data-([\w-]+)">([^<]*)<', path.read_text("utf-8")):
        data = zlib.decompress(base64.b64decode(text))
        count = int.from_bytes(data[:4], "little")
        ends = 4 * (count + 1) + np.frombuffer(data, "<u4", count, 4).cumsum()
        elements[name] = [data[a:b] for a, b in zip([4 * (count + 1), *ends], ends, strict=False)]
    return elements


def summary_of(path):
    return json.loads(decoded(path)["summary"][0])


def everything_in(path):
    """All that a determined reader could get out of the file."""
    sections = [section for element in decoded(path).values() for section in element]
    markup = re.sub(r'(id="data-[\w-]+">)[^<]*', r"\1", path.read_text("utf-8"))
    return markup + b"\n".join(sections).decode(errors="replace")


_OPEN = """async () => {
  const script = document.querySelector("script[type=module]").textContent;
  const modules = new Function(`${script.split('modules["main.js"] =')[0]}; return modules`)();
  window.corpus = await modules["corpus.js"].openCorpus(document);
}"""


class Engine:
    """A page's `Corpus`. The methods take many questions, since each call takes a while."""

    def __init__(self, page, path):
        self.page = page
        page.goto(path.as_uri())
        page.evaluate(_OPEN)
        self.summary = summary_of(path)

    def find_each(self, selections):
        ask = """all => Promise.all(all.map(async (selection) => {
          const found = await corpus.find(selection);
          return { ...found, rows: [...found.rows] };
        })).then(JSON.stringify)"""
        return json.loads(self.page.evaluate(ask, list(selections)))

    def find(self, query=None, **selection):
        return self.find_each([selection | ({"query": query} if query else {})])[0]

    def read(self, rows, **selection):
        ask = """([rows, selection]) =>
          Promise.all(rows.map((row) => corpus.read(row, selection))).then(JSON.stringify)"""
        return json.loads(self.page.evaluate(ask, [list(rows), selection]))

    def snippets(self, rows, **selection):
        return self.page.evaluate("asked => corpus.snippets(...asked)", [list(rows), selection])


def text_of(entry):
    return "".join(piece["text"] for piece in entry["pieces"])


def marks_of(entry):
    return [piece["text"] for piece in entry["pieces"] if piece["marked"]]
