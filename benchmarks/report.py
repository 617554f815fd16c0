"""How long the largest report takes to write, to open and to search."""

import re
import shutil
import statistics

import numpy as np
from playwright.sync_api import sync_playwright

import termbag
from benchmarks import corpora
from benchmarks.measure import TERMBAG, Report, check, duration, process_time, run

_VISITS = 5
_QUIET = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
# Goes to an address, if given one, and says when its view is laid out and how long that took.
_SHOW = """async (address) => {
  const main = document.querySelector("main");
  const start = performance.now();
  if (address) {
    main.removeAttribute("aria-busy");
    location.hash = address;
  }
  while (main.getAttribute("aria-busy") !== "false") {
    await new Promise((resolve) => {
      new MutationObserver(resolve).observe(main, { attributes: true });
    });
  }
  const text = main.innerText;
  return { at: performance.now() / 1000, took: (performance.now() - start) / 1000, text };
}"""


def _searches(path):
    """Queries, and how many documents each must find. The first is a word of middling rarity."""
    bag = termbag.Vectorizer(
        stem="en", strip_markup=True, drop_links=True, fold=True, symbols=True
    ).fit_transform(termbag.read(path))
    holders = np.bincount(bag.matrix.indices)
    order = np.argsort(-holders)
    commonest = bag.terms[order[0]]
    phrase = termbag.collocations(termbag.read(path), top=1)["phrase"][0]
    phrase_holders = len(set(termbag.kwic(termbag.read(path), phrase, window=1)["id"]))
    return {
        "first search, for the commonest word": (commonest, holders[order[0]]),
        "search for the strongest phrase": (f'"{phrase}"', phrase_holders),
    }


def _visit(browser, address, searches):
    page = browser.new_page(offline=True)
    page.goto(address)
    times = {"opening, to the overview": page.evaluate(_SHOW, None)["at"]}
    # A list waits until all that a search needs is inflated.
    times["opening, until it can search"] = page.evaluate(_SHOW, "#/documents")["at"]
    for name, (query, expected) in searches.items():
        shown = page.evaluate(_SHOW, f"#/documents?query={query}")
        numbers = re.findall(r"\d[\d,]*", shown["text"][:500])
        check(f"{expected:,}" in numbers, f"{query} is in {expected:,}, not {numbers}")
        times[name] = shown["took"]
    page.close()
    return times


def _rows(path, scratch):
    page = scratch / "report.html"
    jobs = [[*TERMBAG, "matrix", path, "-o", scratch / "out.npz"]]
    jobs.append([*TERMBAG, "report", path, "-o", page])
    run(jobs[0])
    matrix, report = map(process_time, jobs)
    yield [
        f"`report` of {corpora.name(path)}",
        f"{duration(report)}, {report / matrix:.1f} times `matrix`; "
        f"{page.stat().st_size / 1e6:.1f} MB",
    ]
    if not (chromium := shutil.which("chromium")):
        return
    searches = _searches(path)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=_QUIET)
        visits = [_visit(browser, page.as_uri(), searches) for _ in range(_VISITS)]
        browser.close()
    for name in visits[0]:
        yield [name, duration(statistics.median(visit[name] for visit in visits))]


def reports(inputs):
    yield Report("report", ["step", "time"], list(_rows(inputs.long[-1], inputs.scratch)))
