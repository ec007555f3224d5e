"""A browser for the explorer's tests, and the steps that they share.

Loading a page is most of a test's time. So a module's tests share one tab and one address, behind
which each puts its own database, and the browser fetches the scripts only once. Starting the
browser costs several tests' time, so few modules use it.
"""

import os
import shutil
import threading
from contextlib import ExitStack, closing, contextmanager
from urllib.parse import parse_qsl, urlencode, urljoin, urlsplit

import pytest
import uvicorn
from playwright.sync_api import expect, sync_playwright

from hopgraph.web import server
from serving import site_of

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
DESKTOP, PHONE = (1280, 720), (390, 700)
expect.set_options(timeout=60_000)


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


@pytest.fixture(scope="module")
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


@pytest.fixture(scope="module")
def tab(front):
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no chromium on the PATH")
    with sync_playwright() as playwright:
        flags = [*OFFLINE, *FRUGAL, f"--disable-features={','.join(UNWANTED_FEATURES)}"]
        browser = playwright.chromium.launch(executable_path=program, args=flags)
        permissions = ["clipboard-read", "clipboard-write"]
        yield browser.new_page(reduced_motion="reduce", permissions=permissions, has_touch=True)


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
    """Serve a database and open a page of it, in a window of this size."""

    def visit(address="/", db=None, budgets=None, size=DESKTOP, scheme="light"):
        stack.close()
        site = site_of(db or request.getfixturevalue("small_db"), **(budgets or {}))
        front.app = stack.enter_context(closing(site)).app()
        stack.enter_context(faults_refused(tab, front.home))
        stack.enter_context(borrowed(tab))
        resize(tab, *size)
        tab.emulate_media(color_scheme=scheme)
        tab.goto(urljoin(front.home, address))
        return tab

    with ExitStack() as stack:
        yield visit


def resize(page, width, height):
    if page.viewport_size != (size := {"width": width, "height": height}):
        page.set_viewport_size(size)


def asked(page):
    return dict(parse_qsl(urlsplit(page.url).query))


def go(page, address):
    page.goto(urljoin(page.url, address))


def link(**parameters):
    return f"/?{urlencode(parameters)}"


def spot(page, board, row, col):
    """Where a square is in the window, once its board has been scrolled into sight."""
    return page.locator(f"#{board} .board").evaluate(
        """(svg, [x, y]) => {
          svg.scrollIntoViewIfNeeded();
          const point = new DOMPoint(x, y).matrixTransform(svg.getScreenCTM());
          return [point.x, point.y];
        }""",
        [col, row],
    )


def shows(page, board, position):
    expect(page.locator(f"#{board} .board")).to_have_attribute("data-position", position)


def says(page, headline):
    expect(page.locator("#verdict h1")).to_have_text(headline)


def hold_back(page, pattern):
    """Delay the replies to these requests until the function that this returns is called."""
    held, holding = [], [True]
    page.route(pattern, lambda route: held.append(route) if holding else route.continue_())

    def release():
        holding.clear()
        for route in held:
            route.continue_()
        page.unroute(pattern)  # while any route is set, the browser caches nothing

    return release


def drag(page, board, origin, target):
    page.mouse.move(*spot(page, board, *origin))
    page.mouse.down()
    page.mouse.move(*spot(page, board, *target), steps=2)
    page.mouse.up()


def marker(page):
    """Where the marker is on the page, once the picture is finished."""
    canvas = page.locator("canvas[aria-busy=false]:not([data-marker=''])")
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    x, y = map(int, canvas.get_attribute("data-marker").split(","))
    box = canvas.bounding_box()
    return complex(box["x"] + x, box["y"] + y)


def middle(page):
    box = page.locator("canvas").bounding_box()
    return complex(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def pixels(page, colour):
    """How many of the canvas's pixels have about the colour of this CSS variable."""
    marker(page)
    return page.locator("canvas").evaluate(
        """(canvas, name) => {
          const hex = getComputedStyle(canvas).getPropertyValue(name).trim();
          const wanted = [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
          const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
          const near = (at) => wanted.every((value, n) => Math.abs(data[at + n] - value) < 12);
          return data.filter((alpha, at) => at % 4 === 3 && alpha > 99 && near(at - 3)).length;
        }""",
        colour,
    )
