"""A path request, beside the library call and Datasette's own empty request."""

import json
import re
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode

from hopgraph import StateGraph
from measure import Timing

_EMPTY = "/-/actor.json"  # one of Datasette's own routes; it reads nothing from the database
_ROUNDS = 30


def path_request(db: Path, start: str, goal: str) -> tuple[Timing, Timing]:
    """The request, and what it is allowed: twice the library call plus an empty request."""

    def timed(work: Callable[[], object]) -> float:
        began = time.perf_counter()
        work()
        return time.perf_counter() - began

    path = "/-/path.json?" + urlencode({"start": start, "goal": goal})
    with StateGraph.open(db) as graph, _served(db) as get:

        def library() -> int | None:
            return graph.reach(start, goal, max_moves=None).moves

        if json.loads(get(path))["moves"] != library():
            raise SystemExit("the server and the library disagree")
        rounds = [
            (timed(lambda: get(path)), 2 * timed(library) + timed(lambda: get(_EMPTY)))
            for _ in range(_ROUNDS)
        ]
    request, allowed = (Timing(list(seconds), None, None) for seconds in zip(*rounds, strict=True))
    return request, allowed


@contextmanager
def _served(db: Path) -> Iterator[Callable[[str], bytes]]:
    def get(address: str) -> bytes:
        connection.request("GET", address)
        response = connection.getresponse()
        if response.status != 200:
            raise RuntimeError(f"{address}: status {response.status}")
        return response.read()

    def reconnecting(address: str) -> bytes:
        try:
            return get(address)
        except ConnectionError:  # the server closes a connection that idles during a long search
            connection.close()
            return get(address)

    command = [sys.executable, "-m", "hopgraph", "serve", str(db), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            announced = re.search(r"http://(127\.0\.0\.1:\d+)/", server.stdout.readline())
            if not announced:
                raise RuntimeError("the server did not start")
            with closing(HTTPConnection(announced[1])) as connection:
                yield reconnecting
        finally:
            server.send_signal(signal.SIGTERM)
