"""Python puzzles and lists of edges."""

import json
import shutil
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from bench import HOPGRAPH, Bench, Row, agree
from measure import processes

_PLAIN_LOOP = """
import runpy, sys
def count(start, moves, **others):
    layer, seen = [start], {start}
    while layer:
        layer, earlier = [], layer
        for state in earlier:
            for _, after in moves(state):
                if after not in seen:
                    seen.add(after)
                    layer.append(after)
    return len(seen)
print(count(**runpy.run_path(sys.argv[1])))
"""
_NETWORKX = "import networkx, sys; print(len(networkx.read_edgelist(sys.argv[1])))"
_IGRAPH = """
import igraph, sys
graph = igraph.Graph.Read_Edgelist(sys.argv[1], directed=False)
print([count for _, _, count in graph.path_length_hist(directed=False).bins()])
"""


def hanoi(bench: Bench) -> Iterator[Row]:
    file, db = bench.folder / "hanoi.py", bench.folder / "hanoi.db"
    file.write_bytes(bench.hopgraph("puzzles", "hanoi").replace(b'"ABC", 5', b'"ABC", 12'))
    layers, build, loop = processes(
        [HOPGRAPH, "layers", "--puzzle", file, "--json"],
        [HOPGRAPH, "build", db, "--puzzle", file, "--json"],
        [sys.executable, "-c", _PLAIN_LOOP, file],
        before=partial(db.unlink, missing_ok=True),
    )
    agree(sum(json.loads(layers.answer)["counts"]), int(loop.answer))
    agree(json.loads(build.answer)["states"], 3**12)
    yield Row("`layers`, Hanoi with 12 discs in Python", layers, "a plain loop with a `set`", loop)
    yield Row("`build` of its 531,441 states", build, "the same loop", loop)


def edge_list(bench: Bench) -> Iterator[Row]:
    file, db = _random_edges(bench, 1_000_000, 5_000_000), bench.folder / "edges.db"
    ours, theirs = processes(
        [HOPGRAPH, "build", db, "--edges", file, "--undirected", "--json"],
        [sys.executable, "-c", _NETWORKX, file],
        rounds=1,
    )
    agree(json.loads(ours.answer)["states"], int(theirs.answer))
    yield Row("`build --edges`, 5 million edges", ours, "`networkx.read_edgelist`", theirs)


def random_pairs(bench: Bench) -> Iterator[Row]:
    file, db = _random_edges(bench, 50_000, 250_000), bench.folder / "random.db"
    bench.hopgraph("build", first := db.with_suffix(".first"), "--edges", file, "--undirected")
    shutil.copy(first, db)
    ours, theirs = processes(
        [HOPGRAPH, "distances", db, "--all-pairs", "--json"],
        [sys.executable, "-c", _IGRAPH, file],
        rounds=1,
    )
    agree(json.loads(ours.answer)["counts"][1:], json.loads(theirs.answer))
    work = "`distances --all-pairs`, 50,000 vertices and 250,000 random edges"
    yield Row(work, ours, "igraph's `path_length_hist`", theirs)


def _random_edges(bench: Bench, vertices: int, edges: int) -> Path:
    """It is written in parts, since a child's memory figure includes this process's."""
    path, chance = bench.folder / f"{edges}.txt", np.random.default_rng(0)
    with path.open("w") as file:
        for _ in range(edges // 50_000):
            pairs = chance.integers(0, vertices, (50_000, 2)).tolist()
            file.writelines(f"{source} {target}\n" for source, target in pairs)
    return path


COMPARISONS = [hanoi, edge_list, random_pairs]
