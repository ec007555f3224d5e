"""The explorer's server in a thread, a client for it, and the puzzles that its tests share."""

import signal
import threading
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import ClassVar

import httpx
import jinja2
import networkx
import numpy as np
import pytest

import naive
from hopgraph import StateGraph
from hopgraph.web import server
from hopgraph.web.budgets import Budgets
from hopgraph.web.served import Served
from hopgraph.web.site import Site
from support import S, rules_of

CORNER, FAR_CORNER = "1 1 1 2 2 1 2 2", "7 7 7 8 8 7 8 8"
NEAR = "4 4 4 5 5 4 5 5"  # one move from S, and six from G
KNIGHTS = naive.Drawn("b.b/.../w.w", directions="knight")
GOAL = "w.w/.../b.b"
OBSTACLES = naive.Puzzle(("..#.", ".*..", "...."), 2, 8, "chain")
MARKUP = "<img src=x onerror=alert(1)>"
ENDLESS = "with recursive n(i) as (select 1 union all select i + 1 from n) "


class Client(httpx.Client):
    def __init__(self, url):
        # The servers speak plain HTTP, so loading certificates would only cost time.
        super().__init__(base_url=url, timeout=120, trust_env=False, verify=False)

    def ask(self, route, status=200, **parameters):
        response = self.get(route, params=parameters)
        assert response.status_code == status, response.text
        return response.json() if route.endswith(".json") else response.text

    def rows(self, sql):
        return self.ask("/db.json", sql=sql)["rows"]


class SharedTemplates(jinja2.BytecodeCache):
    """Compiling Datasette's templates for each server would take longer than most tests."""

    compiled: ClassVar = {}

    def load_bytecode(self, bucket):
        bucket.code = self.compiled.get((bucket.key, bucket.checksum))

    def dump_bytecode(self, bucket):
        self.compiled[bucket.key, bucket.checksum] = bucket.code


def site_of(path, **budgets):
    site = Site(Served.of(path) if isinstance(path, Path) else path, Budgets(**budgets))
    site.jinja_env.bytecode_cache = SharedTemplates()
    return site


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


def build(path, puzzle):
    StateGraph.build(path, all_states=True, rules=rules_of(puzzle)).close()
    return path


def built(folder, puzzle, radius="none", replace=False):
    StateGraph.build(folder / "puzzle.db", puzzle=puzzle, radius=radius, replace=replace).close()
    return folder / "puzzle.db"


def graph_db(folder, edges, directed=False):
    graph = (networkx.DiGraph if directed else networkx.Graph)(list(edges))
    StateGraph.from_graph(folder / "graph.db", graph).close()
    return folder / "graph.db"


def array(client, name, kind="<f4"):
    return np.frombuffer(client.get("/-/map/array.bin", params={"name": name}).content, kind)
