"""A client for the explorer's server, and the puzzles that its tests share."""

from pathlib import Path
from typing import ClassVar

import httpx
import jinja2
import networkx
import numpy as np

import naive
from hopgraph import StateGraph
from hopgraph.web.budgets import Budgets
from hopgraph.web.served import Served
from hopgraph.web.site import Site
from support import rules_of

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
