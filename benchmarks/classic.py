"""The classic puzzle, beside other programs and libraries."""

import json
import math
import os
import random
import shutil
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import product

import contenders
import web
from bench import ACROSS_9X9, EDGES, HOPGRAPH, QUICK_ROUNDS, SAMPLE, STATES, Bench, Row, agree
from hopgraph import Rules
from measure import ROUNDS, functions, processes


def judge(bench: Bench) -> Iterator[Row]:
    yield bench.beside_peer(
        "`judge`, 20,000 cases 8 or 9 moves apart", [HOPGRAPH, "judge"], bench.hard_cases
    )


def paths(bench: Bench) -> Iterator[Row]:
    peers = [
        ("NetworKit `BidirectionalBFS`", contenders.networkit_paths, 20_000),
        ("networkx, the first 200", contenders.networkx_paths, 200),
        ("igraph, the first 100", contenders.igraph_paths, 100),
    ]
    ours, *others = functions(
        partial(contenders.hopgraph_paths, bench.db, bench.pairs, "arrays", 9),
        *(partial(peer, bench.db, bench.pairs[:count]) for _, peer, count in peers),
        rounds=QUICK_ROUNDS,
    )
    for (name, _, count), theirs in zip(peers, others, strict=True):
        agree(ours.answer[:count], theirs.answer)
        work = 'those with paths, `reach(via="arrays")`, one thread, a pair *'
        yield Row(work, ours.scaled(1 / len(bench.pairs)), name, theirs.scaled(1 / count))


def sqlite(bench: Bench) -> Iterator[Row]:
    pairs = bench.pairs[:20]
    ours, theirs = functions(
        partial(contenders.hopgraph_paths, bench.db, pairs, "sqlite", 8),
        partial(contenders.recursive_cte, bench.db, pairs),
        rounds=QUICK_ROUNDS,
    )
    agree(ours.answer, theirs.answer)
    work = "20 of them over SQLite adjacency, a pair *"
    yield Row(work, ours.scaled(1 / 20), "a one-way recursive CTE *", theirs.scaled(1 / 20))


def build(bench: Bench) -> Iterator[Row]:
    targets = [bench.folder / f"built-{number}.db" for number in range(ROUNDS)]
    ours, *others = functions(
        partial(contenders.whole_process, [HOPGRAPH, "build", "--all", "--json"], targets),
        partial(contenders.insert_all, bench.db, STATES // 25, safely=True),
        partial(contenders.insert_all, bench.db, STATES // 25, safely=False),
    )
    agree(json.loads(ours.answer)["edges"], EDGES)
    work = f"`build --all`, a file of {targets[0].stat().st_size / 1e6:.0f} MB"
    names = (
        "sqlite-utils `insert_all`, scaled from 4% of the rows *",
        "the same with no journal or sync *",
    )
    for name, theirs in zip(names, others, strict=True):
        yield Row(work, ours, name, theirs.scaled((STATES + 2 * EDGES) / theirs.answer))


def five_pieces(bench: Bench) -> Iterator[Row]:
    target = bench.folder / "timed.db"
    command = [HOPGRAPH, "build", target, "--all", "--json"]
    remove = partial(target.unlink, missing_ok=True)
    five, ours = processes([*command, "--pieces", 5], command, rounds=1, before=remove)
    agree(json.loads(five.answer)["states"], math.comb(64, 5))
    per_edge = five.scaled(1 / json.loads(five.answer)["edges"])
    yield Row("`build --all --pieces 5`, an edge", per_edge, "four pieces", ours.scaled(1 / EDGES))


def load(bench: Bench) -> Iterator[Row]:
    ours, theirs = functions(
        partial(contenders.to_igraph, bench.db),
        partial(contenders.tuple_list, bench.db),
        rounds=QUICK_ROUNDS,
    )
    agree(ours.answer, theirs.answer)
    yield Row("database file to igraph object *", ours, "a cursor into `Graph.TupleList` *", theirs)


def all_pairs(bench: Bench) -> Iterator[Row]:
    sources = random.Random(0).sample(range(STATES), 50)
    copies = [shutil.copy(bench.db, bench.folder / f"swept-{n}.db") for n in range(ROUNDS)]
    os.sync()  # or saving the result would also wait for the whole copy to reach the disk
    ours, theirs = functions(
        partial(contenders.whole_process, [HOPGRAPH, "distances", "--all-pairs"], copies),
        partial(contenders.igraph_distance_sums, bench.db, sources),
    )
    with closing(sqlite3.connect(copies[-1])) as db:
        sql = "SELECT round(? / closeness) FROM centralities WHERE state = ?"
        agree(
            [db.execute(sql, (STATES - 1, each)).fetchone()[0] for each in sources], theirs.answer
        )
    yield Row(
        "`distances --all-pairs`",
        ours,
        "igraph, scaled from 50 sources *",
        theirs.scaled(STATES / 50),
    )


def betweenness(bench: Bench) -> Iterator[Row]:
    sources = random.Random(0).sample(range(STATES), 18)
    ours, theirs = functions(
        partial(contenders.hopgraph_betweenness, bench.db, sources),
        partial(contenders.igraph_betweenness, bench.db, sources),
    )
    agree(all(map(math.isclose, ours.answer, theirs.answer)), True)
    yield Row(
        "betweenness, all cores, a source *", ours.scaled(1 / 18), "igraph", theirs.scaled(1 / 18)
    )


def one_question(bench: Bench) -> Iterator[Row]:
    commands = [HOPGRAPH, "solve", *SAMPLE], [HOPGRAPH, "reach", bench.db, *SAMPLE]
    solve, reach, click = processes(*commands, [sys.executable, "-c", "import click"], rounds=21)
    for name, ours in ("solve", solve), ("reach", reach):
        agree(ours.answer.splitlines()[0], b"YES: 7 moves")
        yield Row(f"one `{name}` of the sample", ours, '`python -c "import click"`', click)


def engines(bench: Bench) -> Iterator[Row]:
    solve = partial(contenders.warm_solve, *ACROSS_9X9, Rules("9x9"))
    ours, theirs = functions(partial(solve, plain=False), partial(solve, plain=True))
    agree(ours.answer, theirs.answer)
    yield Row("`solve` across 9x9 *", ours, "the plain Python search", theirs)

    # Each of these outgrows plain Python, so compiled from the start is the better engine.
    at_once = [sys.executable, "-c", "import hopgraph.cli as c, hopgraph.search.engine as s;"
               "s._MOVES_BEFORE_LOADING = -1; c.main()"]  # fmt: skip
    timings = []
    for directions, jumps in product((4, 6, 8), ("none", "single", "chain")):
        question = [
            "solve",
            *ACROSS_9X9,
            "--board",
            "9x9",
            "--directions",
            directions,
            "--jumps",
            jumps,
        ]
        timings.append(processes([HOPGRAPH, *question], [*at_once, *question]))
        agree(*(each.answer for each in timings[-1]))
    ours, theirs = max(timings, key=lambda pair: pair[0].median / pair[1].median)
    yield Row(
        "`solve` across 9x9, the worst of nine rules", ours, "compiled from the start", theirs
    )


def cases(bench: Bench) -> Iterator[Row]:
    flags = ["cases", "--count", 5000, "--moves", "7-9"]
    bench.hopgraph(*flags, "--out", bench.folder / "near.in")
    yield bench.beside_peer(
        "`cases --count 5000 --moves 7-9`", [HOPGRAPH, *flags], bench.folder / "near.in"
    )


def browser(bench: Bench) -> Iterator[Row]:
    sample = "the sample", SAMPLE
    far = (
        "a pair 12 moves apart",
        bench.hopgraph("cases", "--count", 1, "--moves", 12).decode().splitlines(),
    )
    for name, ends in sample, far:
        request, allowed = web.path_request(bench.db, *ends)
        yield Row(
            f"the explorer's path request, {name}",
            request,
            "twice `reach` plus an empty request *",
            allowed,
        )


COMPARISONS = [
    judge,
    paths,
    sqlite,
    build,
    five_pieces,
    load,
    all_pairs,
    betweenness,
    one_question,
    engines,
    cases,
    browser,
]
