"""Searches a saved index: GET /search?q=cold+soup&top=3."""

import os

from flask import Flask, abort, request

import termbag

MOST_HITS = 100
LONGEST_QUERY = 1000

app = Flask(__name__)
index = termbag.Index.load(os.environ["SEARCH_INDEX"])
index.search('"warm up" first', operators=True)  # so that no visitor waits for code to load


@app.get("/search")
def search():
    query = request.args.get("q", "")
    top = request.args.get("top", "10")
    if not 1 <= len(query) <= LONGEST_QUERY:
        abort(400, f"Give q, a query of up to {LONGEST_QUERY} characters.")
    if top not in map(str, range(1, MOST_HITS + 1)):
        abort(400, f"Give top as a number from 1 to {MOST_HITS}.")
    hits = index.search(query, int(top), operators=True)
    return {"hits": list(hits), "note": hits.note}
