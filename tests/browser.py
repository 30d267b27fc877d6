"""A real Chromium for the tests of pages. Import both fixtures into a conftest.py:

from tests.browser import browser, open_page  # noqa: F401
"""

import shutil
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import Page, sync_playwright

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def launch(playwright):
    return playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)


def is_local(url):
    parts = urlsplit(url)
    return parts.scheme == "file" or parts.hostname in ("127.0.0.1", "localhost", "::1")


@dataclass
class Visit:
    page: Page
    requests: list[str] = field(default_factory=list)
    """Every address that the page asked for, its own included."""
    problems: list[str] = field(default_factory=list)
    """Script errors, and what the page's security policy had to block."""

    def watch(self):
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("pageerror", lambda error: self.problems.append(str(error)))
        self.page.on("console", self._note)

    def _note(self, message):
        if message.type == "error":
            self.problems.append(message.text)


# By module: while Playwright runs, it keeps an event loop going in the main thread.
@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("There is no chromium on PATH.")
    with sync_playwright() as playwright:
        chromium = launch(playwright)
        yield chromium
        chromium.close()


@pytest.fixture
def open_page(browser):
    """`open_page(path or loopback URL, **context options)` gives a `Visit`."""
    contexts = []

    def visit(where, **options):
        url = where.as_uri() if isinstance(where, Path) else where
        assert is_local(url)
        context = browser.new_context(**options)
        contexts.append(context)
        context.route(lambda address: not is_local(address), lambda route: route.abort())
        opened = Visit(context.new_page())
        opened.watch()
        opened.page.goto(url)
        return opened

    yield visit
    for context in contexts:
        context.close()
