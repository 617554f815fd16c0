"""Drives a report in an offline Chromium, as a reader would."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

QUIET = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync"),
]


@contextmanager
def offline_chromium():
    path = shutil.which("chromium") or pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=QUIET)
        yield browser
        browser.close()


class Reader:
    """Each step returns once its view is shown. `trouble` lists errors and requests."""

    def __init__(self, page):
        self.page = page
        self.trouble = []
        page.set_default_timeout(15_000)
        page.on("console", lambda message: self.trouble.append(message.text))
        page.on("pageerror", self.trouble.append)
        page.on("request", self._note_request)

    def _note_request(self, request):
        if not request.is_navigation_request():
            self.trouble.append(request.url)

    def _wait(self):
        self.page.wait_for_selector("main[aria-busy=false]")

    def _step(self, act):
        self.page.evaluate("document.querySelector('main').removeAttribute('aria-busy')")
        act()
        self._wait()

    def open(self, url):
        self.page.goto(url)
        self._wait()

    def go(self, address):
        self._step(lambda: self.page.evaluate("hash => { location.hash = hash }", address))

    def follow(self, link):
        self._step(link.click)

    def press(self, key):
        self._step(lambda: self.page.keyboard.press(key))

    def reload(self):
        self._step(self.page.reload)

    def back(self):
        self._step(self.page.go_back)

    def forward(self):
        self._step(self.page.go_forward)

    def search(self, words, box="Search the documents"):
        self.page.get_by_label(box).fill(words)
        self.press("Enter")

    def query(self):
        return self.page.get_by_label("Search the documents").input_value()

    def link(self, name):
        return self.page.get_by_role("link", name=name, exact=True)

    def text(self, selector):
        return self.page.inner_text(selector)

    def texts(self, selector):
        return self.page.locator(selector).all_inner_texts()
