"""One browser, one tab and one address for all the tests in this folder.

Loading a page is most of a test's time. Each test puts its own database behind the same address,
so the browser fetches the scripts only once.
"""

import os
import shutil
import threading
from contextlib import ExitStack, closing, contextmanager
from urllib.parse import urljoin

import pytest
import uvicorn
from playwright.sync_api import expect, sync_playwright

from browsing import DESKTOP, resize
from hopgraph import Puzzle
from hopgraph.web import server
from serving import built, site_of

OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]
# The pages live too briefly to repay an optimising compiler, or helper processes.
FRUGAL = [
    "--disable-gpu",
    "--in-process-gpu",
    "--enable-features=NetworkServiceInProcess2",
    "--js-flags=--no-opt --no-maglev",
]
# This list replaces Playwright's own, so it repeats the features that would use the network.
UNWANTED_FEATURES = [
    *("AimEnabled", "HttpsUpgrades", "MediaRouter", "NetworkTimeServiceQuerying"),
    *("OptimizationHints", "PreconnectToSearch", "PaintHolding"),
    # Chromium draws its own toolbar as web pages, even when headless, and keeps spare processes.
    # These would double the time of each test.
    *("InitialWebUI", "PreloadTopChromeWebUI", "WebUIOmniboxAimPopup", "WebUIOmniboxPopup"),
    *("RenderDocument", "SpareRendererForSitePerProcess"),
]
MILLISECONDS = int(os.environ.get("BROWSER_TIMEOUT", 60)) * 1000
expect.set_options(timeout=MILLISECONDS)


class Front:
    """An ASGI application that hands requests to `app`, and lets the browser cache static files."""

    app = home = None

    async def __call__(self, scope, receive, send):
        async def cacheable(message):
            if message.get("status") == 200:
                message["headers"] = [*message["headers"], (b"cache-control", b"max-age=3600")]
            await send(message)

        is_static = scope["path"].startswith(("/-/assets/", "/-/static/"))
        await self.app(scope, receive, cacheable if is_static else send)


@pytest.fixture(scope="package")
def front():
    front = Front()
    running = uvicorn.Server(uvicorn.Config(front, log_level="error", ws="none", lifespan="off"))
    with server.listen("127.0.0.1", 0) as listener:
        front.home = server.address(listener)
        thread = threading.Thread(target=running.run, args=([listener],))
        thread.start()
        yield front
        running.should_exit = True
        thread.join()


@pytest.fixture(scope="package")
def tab(front):
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no chromium on the PATH")
    with sync_playwright() as playwright:
        flags = [*OFFLINE, *FRUGAL, f"--disable-features={','.join(UNWANTED_FEATURES)}"]
        browser = playwright.chromium.launch(executable_path=program, args=flags)
        permissions = ["clipboard-read", "clipboard-write"]
        page = browser.new_page(reduced_motion="reduce", permissions=permissions, has_touch=True)
        page.set_default_timeout(MILLISECONDS)
        yield page


@contextmanager
def borrowed(tab):
    """Afterwards the tab is blank, with no history, storage, held requests or pressed button."""
    yield tab
    tab.unroute_all()
    tab.mouse.up()
    # A script's navigation keeps the renderer process, which `goto` would replace.
    tab.evaluate(
        "addEventListener('pagehide', () => sessionStorage.clear());"
        "setTimeout(() => location.replace('about:blank'))"
    )
    tab.wait_for_url("about:blank")
    devtools = tab.context.new_cdp_session(tab)
    devtools.send("Page.resetNavigationHistory")
    devtools.detach()


@contextmanager
def faults_refused(page, home):
    """A script error, or a request to any other server, fails the test."""
    faults = []
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "dialog": lambda dialog: faults.append(dialog),
        "console": lambda note: "Security Policy" in note.text and faults.append(note.text),
        "request": lambda sent: sent.url.startswith((home, "data:")) or faults.append(sent),
    }
    for event, listener in listeners.items():
        page.on(event, listener)
    yield
    for event, listener in listeners.items():
        page.remove_listener(event, listener)
    assert faults == []


@pytest.fixture
def visit(front, tab, request):
    """Serve a database or the "gallery", and open a page, in a window of this size."""

    def visit(address="/", db=None, budgets=None, size=DESKTOP, scheme="light"):
        stack.close()
        db = db or request.getfixturevalue("small_db")
        site = site_of(None if db == "gallery" else db, **(budgets or {}))
        front.app = stack.enter_context(closing(site)).app()
        own = address if address.startswith("file:") else front.home
        stack.enter_context(faults_refused(tab, own.partition("?")[0]))
        stack.enter_context(borrowed(tab))
        resize(tab, *size)
        tab.emulate_media(color_scheme=scheme)
        tab.goto(urljoin(front.home, address))
        return tab

    with ExitStack() as stack:
        yield visit


@pytest.fixture(scope="package")
def klotski(tmp_path_factory):
    """Radius 2, and shared, so no test may change it."""
    return built(tmp_path_factory.mktemp("klotski"), Puzzle.load("klotski"), radius=2)
