"""Paths under conditions, and numbers of shortest paths, on the whole classic graph."""

import json
import shutil
import sys
from collections.abc import Iterator

from bench import HOPGRAPH, QUICK_ROUNDS, SAMPLE, Bench, Row, agree
from measure import processes

CORNERS = "1 1 1 2 2 1 2 2", "7 7 7 8 8 7 8 8"
COST = "iif(kind = 'step', 2, 3)"
_WITHOUT_PATHS = "0507965"

_BY_CURSOR = """
import sqlite3, sys, igraph
db, cost = sqlite3.connect(sys.argv[1]), sys.argv[2]
rows = db.execute(f"SELECT source, target, {cost} FROM moves WHERE source < target")
graph = igraph.Graph.TupleList(rows, weights=True)
find = "SELECT id FROM states WHERE position = ?"
ends = [graph.vs["name"].index(db.execute(find, [each]).fetchone()[0]) for each in sys.argv[3:]]
print(graph.distances(*ends, weights="weight")[0][0])
"""
_BY_TO_IGRAPH = """
import sys, hopgraph
graph = hopgraph.StateGraph.open(sys.argv[1]).to_igraph()
weights = [2 if kind == "step" else 3 for kind in graph.es["kind"]]
print(graph.distances(*sys.argv[3:], weights=weights)[0][0])
"""


def conditions(bench: Bench) -> Iterator[Row]:
    plain = [HOPGRAPH, "reach", bench.db, *SAMPLE, "--json"]
    for flag, sql, moves in (
        ("--only", "kind = 'step'", 10),
        ("--avoid", " or ".join(f"cell_{n} in (19, 20)" for n in range(1, 5)), 9),
    ):
        ours, theirs = processes([*plain, flag, sql], plain, rounds=QUICK_ROUNDS)
        agree(json.loads(ours.answer)["moves"], moves)
        yield Row(f"`reach {flag}` on the sample", ours, "a plain `reach`", theirs)


def cheapest(bench: Bench) -> Iterator[Row]:
    programs = {"a cursor into igraph": _BY_CURSOR, "`to_igraph`": _BY_TO_IGRAPH}
    ours, *others = processes(
        [HOPGRAPH, "reach", bench.db, *CORNERS, "--cost", COST, "--json"],
        *([sys.executable, "-c", each, bench.db, COST, *CORNERS] for each in programs.values()),
    )
    for name, theirs in zip(programs, others, strict=True):
        agree(json.loads(ours.answer)["cost"], float(theirs.answer))
        yield Row("`reach --cost` between opposite corners", ours, f"{name}, then Dijkstra", theirs)


def saved_paths(bench: Bench) -> Iterator[Row]:
    old = Bench(bench.folder / _WITHOUT_PATHS, None, (), _WITHOUT_PATHS)
    old.folder.mkdir()
    programs = ["env", HOPGRAPH], ["env", f"PYTHONPATH={old.released}", HOPGRAPH]
    built = bench.db, old.folder / "classic.db"
    processes([*programs[1], "build", built[1], "--all"], rounds=1)
    copies = bench.folder / "saved.db", old.folder / "saved.db"
    commands = [
        [*program, "distances", copy, "--from", SAMPLE[0], "--save", "s", "--json"]
        for program, copy in zip(programs, copies, strict=True)
    ]

    def afresh() -> None:
        for source, copy in zip(built, copies, strict=True):
            shutil.copy(source, copy)

    processes(*commands, rounds=1, before=afresh)  # which compiles the kernels
    ours, theirs = processes(*commands, before=afresh)
    agree(json.loads(ours.answer)["counts"], json.loads(theirs.answer)["counts"])
    yield Row("`distances --from --save`, with `paths`", ours, f"{_WITHOUT_PATHS}, without", theirs)


COMPARISONS = [conditions, cheapest, saved_paths]
