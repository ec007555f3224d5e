"""What is compared with what. Every comparison checks that the two sides agree."""

import json
import math
import os
import random
import shutil
import sqlite3
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import product
from pathlib import Path

import contenders
import web
from hopgraph import Rules
from measure import ROUNDS, Timing, functions, processes

HOPGRAPH = Path(sys.executable).with_name("hopgraph")
SAMPLE = "4 4 4 5 5 4 6 5", "2 4 3 3 3 6 4 6"
ACROSS_9X9 = "1 1 1 2 2 1 2 2", "8 8 8 9 9 8 9 9"
STATES, EDGES = 635_376, 4_411_520
_QUICK_ROUNDS = 7  # a run of a second or two is at the mercy of a busy machine


@dataclass(frozen=True)
class Row:
    work: str
    ours: Timing
    against: str = ""
    theirs: Timing | None = None


class Bench:
    """The files that comparisons share, each made when it is first needed."""

    def __init__(self, folder: Path, peer: Path | None) -> None:
        self.folder, self._peer = folder, peer

    def hopgraph(self, *args: object) -> bytes:
        return subprocess.check_output([HOPGRAPH, *map(str, args)])

    @cached_property
    def peer(self) -> Path | None:
        if self._peer is None or self._peer.suffix not in (".cpp", ".cc"):
            return self._peer and self._peer.absolute()
        subprocess.check_call(["g++", "-O2", "-o", self.folder / "peer", self._peer])
        return self.folder / "peer"

    @cached_property
    def db(self) -> Path:
        self.hopgraph("build", self.folder / "classic.db", "--all")
        return self.folder / "classic.db"

    @cached_property
    def hard_cases(self) -> Path:
        self.hopgraph(
            "cases", "--count", 20_000, "--moves", "8-9", "--out", self.folder / "hard.in"
        )
        return self.folder / "hard.in"

    @cached_property
    def pairs(self) -> list[tuple[str, str]]:
        lines = self.hard_cases.read_text().splitlines()
        return list(zip(lines[::2], lines[1::2], strict=True))

    def beside_peer(self, work: str, command: list[object], cases: Path) -> Row:
        if self.peer is None:
            return Row(work, *processes(command, stdin=cases))
        ours, theirs = processes(command, [self.peer], stdin=cases)
        agree(self.hopgraph("judge", cases), theirs.answer)
        return Row(work, ours, f"`{self._peer and self._peer.name}` answering them", theirs)


def agree(ours: object, theirs: object) -> None:
    if ours != theirs:
        raise SystemExit(f"the answers differ: {str(ours)[:200]} and {str(theirs)[:200]}")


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
        rounds=_QUICK_ROUNDS,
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
        rounds=_QUICK_ROUNDS,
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
        rounds=_QUICK_ROUNDS,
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

    # Plain Python takes seconds on every one of these, so compiled from the start is the better.
    at_once = [sys.executable, "-c", "import hopgraph.cli as c, hopgraph.search.solver as s;"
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


def layers(bench: Bench) -> Iterator[Row]:
    (ours,) = processes([HOPGRAPH, "layers", "1 1 1 2 1 3 2 1 2 2 3 1", "--json"])
    agree(sum(json.loads(ours.answer)["counts"]), math.comb(64, 6))
    yield Row(
        f"`layers`, six pieces: {math.comb(64, 6) / ours.median / 1e6:.1f} million states a second",
        ours,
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


def first_run(bench: Bench) -> Iterator[Row]:
    cache, db = bench.folder / "cache", bench.folder / "tour.db"
    command = ["env", f"NUMBA_CACHE_DIR={cache}", HOPGRAPH, "explore", db, *SAMPLE]

    def forget_everything() -> None:
        shutil.rmtree(cache, ignore_errors=True)
        db.unlink(missing_ok=True)

    (cold,) = processes(command, before=forget_everything)
    (warm,) = processes(command, before=db.unlink)
    agree(cold.answer, warm.answer)
    yield Row("`explore`, the first run, which compiles", cold, "a later run", warm)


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
    layers,
    cases,
    browser,
    first_run,
]
