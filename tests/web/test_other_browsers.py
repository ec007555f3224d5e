"""A short tour of the pages in WebKit, which is Safari's engine, and in Firefox.

On Debian: `apt-get install webkit2gtk-driver xvfb xauth firefox-esr`. Playwright cannot drive these
builds, so WebKit is driven by WebDriver, and Firefox by Marionette, which has the same commands.
"""

import json
import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from urllib.parse import urljoin

import httpx
import pytest

from hopgraph import Puzzle
from serving import Client, built

pytestmark = pytest.mark.slow
ROUTES = {"Navigate": "url", "ExecuteScript": "execute/sync", "PerformActions": "actions"}


def need(package, *programs):
    if not all(map(shutil.which, programs)):
        pytest.skip(f"to run this tour: apt-get install {package}")


def eventually(attempt, *errors):
    for _ in range(600):
        with suppress(*errors):
            if found := attempt():
                return found
        time.sleep(0.1)
    return attempt()


@contextmanager
def running(*command, home):
    options = {"env": {**os.environ, "HOME": str(home)}, "start_new_session": True}
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, **options) as process:
        try:
            yield
        finally:
            os.killpg(process.pid, signal.SIGTERM)


@contextmanager
def webkit(folder):
    need("webkit2gtk-driver xvfb xauth", "WebKitWebDriver", "xvfb-run")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    display = "xvfb-run", "-a", "-s", "-screen 0 1400x1100x24"
    with (
        running(*display, "WebKitWebDriver", f"--port={port}", home=folder),
        Client(f"http://127.0.0.1:{port}") as driver,
    ):
        eventually(lambda: driver.get("/status"), httpx.TransportError)
        session = driver.post("/session", json={"capabilities": {}}).json()["value"]["sessionId"]

        def send(command, **body):
            reply = driver.post(f"/session/{session}/{ROUTES[command]}", json=body)
            assert reply.is_success, reply.text
            return reply.json()["value"]

        yield send
        driver.delete(f"/session/{session}")


@contextmanager
def firefox(folder):
    need("firefox-esr", "firefox-esr")
    settings = {"marionette.port": 0, "network.dns.disabled": True}
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in settings.items())
    (folder / "user.js").write_text("".join(lines))
    with running("firefox-esr", "--headless", "--marionette", "--profile", folder, home=folder):
        port = eventually((folder / "MarionetteActivePort").read_text, FileNotFoundError)
        with socket.create_connection(("127.0.0.1", int(port)), 120) as line:
            stream = line.makefile("rb")

            def receive():
                length = b"".join(iter(lambda: stream.read(1) or b":", b":"))
                return json.loads(stream.read(int(length)))

            def send(command, **body):
                message = json.dumps([0, 1, f"WebDriver:{command}", body]).encode()
                line.sendall(b"%d:%b" % (len(message), message))
                _, _, error, result = receive()
                assert not error, error
                return result and result.get("value")

            receive()
            send("NewSession")
            yield send


class Tour:
    def __init__(self, send, home):
        self.send, self.home = send, home

    def run(self, script):
        return self.send(
            "ExecuteScript", script=f"const $ = s => document.querySelector(s); {script}", args=[]
        )

    def open(self, address):
        self.send("Navigate", url=urljoin(self.home, address))
        self.run(
            "for (const kind of ['error', 'unhandledrejection']) addEventListener(kind,"
            " event => document.body.dataset.fault = event.message ?? event.reason)"
        )

    def sees(self, selector, text):
        read = f"return $({json.dumps(selector)})?.textContent ?? ''"
        assert eventually(lambda: text in self.run(read)), self.run(read)
        assert self.run("return document.body.dataset.fault") is None

    def drag(self, board, *squares):
        """By mouse. WebKitGTK's driver accepts a touch pointer, but delivers mouse events."""
        first, last = (
            self.run(
                f"const board = $('#{board} .board'); board.scrollIntoView({{block: 'nearest'}});"
                f" const at = new DOMPoint({col}, {row}).matrixTransform(board.getScreenCTM());"
                " return {type: 'pointerMove', x: Math.round(at.x), y: Math.round(at.y)}"
            )
            for row, col in squares
        )
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        mouse = {"type": "pointer", "id": "mouse", "actions": [first, down, last, up]}
        self.send("PerformActions", actions=[mouse])


@pytest.mark.parametrize("browser", [webkit, firefox])
def test_a_tour(browser, serve, run, tmp_path):
    db = built(tmp_path, Puzzle.load("klotski"), radius=6)
    assert run("map", db, tmp_path / "map.html").exit_code == 0
    home = str(serve(db).base_url)
    with browser(tmp_path) as send:
        tour = Tour(send, home)
        tour.open("/")
        tour.sees("#verdict h1", "Reachable in 81 moves")
        high, size = tour.run(
            "const piece = [...document.querySelectorAll('#start .piece')].at(-1);"
            " const [body, mark] = ['.body', 'text']"
            "   .map(part => piece.querySelector(part).getBoundingClientRect());"
            " return [body.top + body.bottom - mark.top - mark.bottom, mark.height]"
        )
        assert abs(high / 2) < size / 6 > 2
        assert tour.run("return getComputedStyle($('.board')).webkitUserSelect") == "none"
        tour.run(
            "for (const key of ']'.repeat(80) + '['.repeat(75))"
            " document.body.dispatchEvent(new KeyboardEvent('keydown', {key, bubbles: true}))"
        )
        tour.sees("#start h2", "After 5 moves")
        tour.sees("#around-note", "76 to go")

        tour.open("/?start=BCDF/BCDF/GHEE/AA.I/AA.J")
        tour.sees("#around-note", "1 to go")
        tour.drag("start", (4.5, 1.5), (4.5, 2.5))
        tour.sees("#verdict h1", "Solved in 1 move")

        tour.open("/-/map")
        tour.sees("#here .facts", "the start")
        tour.drag("here", (4, 2), (5, 2))
        tour.sees("#here .facts", "1 move from the start")
        assert eventually(lambda: tour.run("return !!$('canvas[aria-busy=false]')"))
        assert eventually(
            lambda: tour.run(
                "const {width, height} = $('canvas');"
                " const {data} = $('canvas').getContext('2d').getImageData(0, 0, width, height);"
                " return data.filter(Boolean).length > 20000"
            )
        )
        tour.run("history.back()")
        tour.sees("#here .facts", "the start, ")

        tour.open("/-/overview")
        tour.sees("#hubs", "Best first")
        tour.open("/db/states")
        tour.sees("td svg", "A")
        tour.open("/db/pieces?_facet=row&_sort_desc=col")
        counted = tour.run("return $('.facet-info li').lastChild.textContent.trim()")
        tour.open(tour.run("return $('.facet-info li a').href"))
        tour.sees("main h3", f"{counted} rows")
        tour.open(tour.run("return [...document.links].find(a => a.text == 'Next page').href"))
        tour.sees("td svg", "A")
        tour.open("/db?sql=select+1+where+0")
        tour.sees(".zero-results", "0 results")

        tour.open((tmp_path / "map.html").as_uri())
        tour.sees("#here .facts", "the start")
        tour.drag("here", (4, 2), (5, 2))
        tour.sees("#here .facts", "1 move from the start")
        tour.run("history.back()")
        tour.sees("#here .facts", "the start, ")
