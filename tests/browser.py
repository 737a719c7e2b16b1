"""Headless Chromium for tests of pages. Import `chromium` and `tab` into the test module."""

import asyncio
import shutil
import threading
from contextlib import AsyncExitStack

import pytest


@pytest.fixture(scope="module")
def chromium():
    # Playwright's blocking API runs an event loop, which must be gone before any async test.
    sync_api = pytest.importorskip("playwright.sync_api")
    executable = shutil.which("chromium") or shutil.which("chromium-browser")
    if executable is None:
        pytest.skip("chromium is not on PATH")
    with sync_api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable)
        yield browser
        browser.close()


@pytest.fixture
def tab(chromium):
    """A fresh page. A script error on it fails the test."""
    page = chromium.new_page(viewport={"width": 1240, "height": 900})
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    page.close()
    assert not errors


@pytest.fixture
def enter():
    """Enters an asynchronous context on a thread of its own, since the browser's calls block."""
    loop, stack = asyncio.new_event_loop(), AsyncExitStack()
    thread = threading.Thread(target=loop.run_forever)
    thread.start()

    def wait(coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, loop).result(60)

    yield lambda manager: wait(stack.enter_async_context(manager))
    wait(stack.aclose())
    loop.call_soon_threadsafe(loop.stop)
    thread.join()
    loop.close()
