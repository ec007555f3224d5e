"""A path request, beside the library call and Datasette's own empty request.

python benchmarks/web.py db/classic.db
"""

import argparse
import json
import re
import signal
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode

from hopgraph import StateGraph

SAMPLE = "4 4 4 5 5 4 6 5", "2 4 3 3 3 6 4 6"
EMPTY = "/-/actor.json"
"""One of Datasette's own routes. It reads nothing from the database."""


def measure(db: Path, ends: tuple[str, str] = SAMPLE, rounds: int = 50) -> dict[str, float]:
    """Median seconds for "request", "library" and "empty", taken in turn after a warm-up."""
    path = "/-/path.json?" + urlencode({"start": ends[0], "goal": ends[1]})
    with StateGraph.open(db) as graph, _served(db) as get:
        work: dict[str, Callable[[], object]] = {
            "request": lambda: get(path),
            "library": lambda: graph.reach(*ends, max_moves=None),
            "empty": lambda: get(EMPTY),
        }
        if json.loads(get(path))["moves"] != graph.reach(*ends, max_moves=None).moves:
            raise RuntimeError("the server and the library disagree")
        get(EMPTY)
        times: dict[str, list[float]] = {name: [] for name in work}
        for _ in range(rounds):
            for name, call in work.items():
                began = time.perf_counter()
                call()
                times[name].append(time.perf_counter() - began)
    return {name: statistics.median(taken) for name, taken in times.items()}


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("db", type=Path, help="made by `hopgraph build DB --all`")
    parser.add_argument("--ends", nargs=2, default=SAMPLE, metavar=("START", "GOAL"))
    parser.add_argument("--rounds", type=int, default=50)
    options = parser.parse_args()
    seconds = measure(options.db, tuple(options.ends), options.rounds)
    seconds["2 x library + empty"] = 2 * seconds["library"] + seconds["empty"]
    for name, taken in seconds.items():
        print(f"{name:20} {1000 * taken:8.2f} ms")


if __name__ == "__main__":
    main()
