"""The explorer's server, in a thread of the tests' own process."""

import asyncio
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager

import httpx
import pytest
import uvicorn

from hopgraph import StateGraph
from hopgraph.web import server
from serving import GOAL, KNIGHTS, Client, built, site_of
from support import S, puzzle_of


@pytest.fixture(scope="module")
def servers():
    """Closed when the module ends. A server takes 0.2 s to exit, and no test need wait for that."""
    with ExitStack() as stack:
        yield stack


@contextmanager
def serving(servers, path, **budgets):
    listener = servers.enter_context(server.listen("127.0.0.1", 0))
    with closing(site_of(path, **budgets)) as site:
        running, url = server.Server(site), server.address(listener)
        thread = threading.Thread(target=running.run, args=([listener],))
        thread.start()
        servers.callback(thread.join)
        try:
            with Client(url) as client:
                yield client
        finally:
            running.handle_exit(signal.SIGINT, None)


@pytest.fixture
def serve(servers):
    """Start a server on a database, and give a client for it."""
    with ExitStack() as stack:
        yield lambda path, **budgets: stack.enter_context(serving(servers, path, **budgets))


@pytest.fixture(scope="module")
def client(servers, tmp_path_factory):
    """A server that the tests share, on a database like `small_db`, which none may change."""
    path = tmp_path_factory.mktemp("served") / "small.db"
    StateGraph.build(path, [S], radius=3).close()
    before = path.read_bytes()
    with serving(servers, path) as client:
        yield client
    assert path.read_bytes() == before


@pytest.fixture
def serve_command(run, monkeypatch):
    """Run `hopgraph serve` until it has answered some requests, and give the replies."""

    def serve_command(words, *requests):
        async def ask(app):
            transport = httpx.ASGITransport(app)
            async with httpx.AsyncClient(
                transport=transport, base_url="http://localhost"
            ) as client:
                replies.extend([await client.get(**each) for each in requests])

        def answer(server, sockets):
            with ThreadPoolExecutor(1) as pool:  # Playwright may have a loop on this thread
                pool.submit(asyncio.run, ask(server.config.app)).result()

        replies = []
        monkeypatch.setattr(uvicorn.Server, "run", answer)
        assert run("serve", *words, "--port", 0).exit_code == 0
        return replies

    return serve_command


@pytest.fixture
def knights(tmp_path):
    return built(tmp_path, puzzle_of(KNIGHTS, goal=GOAL))
