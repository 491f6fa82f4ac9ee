"""Pages opened in headless Chromium."""

from contextlib import contextmanager
from pathlib import Path

import pytest

from support.programs import missing, require_program

# Without these, Chromium calls home at every start.
_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@contextmanager
def open_page(path, width=1280, height=900):
    """A Playwright page showing a local file.

    The test fails if the page throws, logs an error, or asks for anything but itself.
    """
    chromium = require_program("chromium")
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        missing("Playwright")
    address = Path(path).resolve().as_uri()
    problems = []

    def on_request(route):
        if route.request.url == address:
            route.continue_()
        else:
            problems.append(f"request for {route.request.url}")
            route.abort()

    def on_console(message):
        if message.type == "error":
            problems.append(f"console error: {message.text}")

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=_FLAGS)
        try:
            page = browser.new_page(viewport={"width": width, "height": height}, offline=True)
            page.route("**/*", on_request)
            page.on("console", on_console)
            page.on("pageerror", lambda error: problems.append(f"page error: {error}"))
            page.on("websocket", lambda socket: problems.append(f"socket to {socket.url}"))
            page.goto(address)
            yield page
            page.evaluate("0")  # Events still on their way are delivered before this returns.
        finally:
            browser.close()
    if problems:
        pytest.fail("\n".join(problems))
