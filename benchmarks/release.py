"""Released puzzles, beside a released commit of hopgraph itself."""

import json
import math
import shutil
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

import contenders
import hard
from bench import ACROSS_9X9, HOPGRAPH, QUICK_ROUNDS, SAMPLE, Bench, Row, agree
from measure import ROUNDS, Timing, functions, processes

SIX_PIECES = "1 1 1 2 1 3 2 1 2 2 3 1"


def commands(bench: Bench) -> Iterator[Row]:
    built = bench.folder / "timed.db"
    remove = partial(built.unlink, missing_ok=True)

    small = _databases(bench, "--board", "6x6")  # which also compiles the release's kernels
    copies = tuple(each.with_suffix(".copy") for each in small)

    def copy() -> None:
        for original, copied in zip(small, copies, strict=True):
            shutil.copy(original, copied)

    yield _row(bench, "one `solve` of the sample", ["solve", *SAMPLE], 21)
    yield _row(bench, "one `reach` of the sample", ["reach", _databases(bench), *SAMPLE], 21)
    yield _row(bench, "`judge`, 20,000 cases", ["judge", bench.hard_cases], QUICK_ROUNDS)
    yield _row(
        bench, "`cases --count 5000 --moves 7-9`", ["cases", "--count", 5000, "--moves", "7-9"]
    )
    yield _row(bench, "`build --all`", ["build", built, "--all"], before=remove, warm_up=False)
    yield _row(
        bench, "`distances --all-pairs` on 6x6", ["distances", copies, "--all-pairs"], before=copy
    )
    yield _row(bench, "`explore`, the sample", ["explore", built, *SAMPLE], before=remove)


def calls(bench: Bench) -> Iterator[Row]:
    dbs, pairs = _databases(bench), bench.pairs
    for work, prepare in {
        '`reach(via="arrays")`, 5,000 pairs *': (
            contenders.hopgraph_paths,
            dbs,
            pairs[:5000],
            "arrays",
            9,
        ),
        "`reach` over SQLite, 20 pairs *": (
            contenders.hopgraph_paths,
            dbs,
            pairs[:20],
            "sqlite",
            8,
        ),
        "database file to igraph object *": (contenders.to_igraph, dbs),
        "`solve` across 9x9 *": (contenders.across, *ACROSS_9X9, "9x9"),
    }.items():
        sides = (partial(*_for_side(side, prepare)) for side in (0, 1))
        ours, theirs = functions(*sides, rounds=QUICK_ROUNDS, last_from=bench.released)
        agree(ours.answer, theirs.answer)
        yield Row(work, ours, bench.release, theirs)


def layers(bench: Bench) -> Iterator[Row]:
    bench.hopgraph("layers", SAMPLE[0])
    processes([*_released(bench), "layers", SAMPLE[0]], rounds=1)
    row = _row(bench, "", ["layers", SIX_PIECES, "--json"], warm_up=False)
    agree(sum(json.loads(row.ours.answer)["counts"]), math.comb(64, 6))
    rate = math.comb(64, 6) / row.ours.median / 1e6
    yield Row(
        f"`layers`, six pieces: {rate:.1f} million states a second",
        row.ours,
        row.against,
        row.theirs,
    )


def other_puzzles(bench: Bench) -> Iterator[Row]:
    questions = {f"`solve --puzzle {name}`": [name] for name in ("klotski", "eight-puzzle")}
    if cards := bench.other("rush_hour_40.txt"):
        questions["the 40 Rush Hour cards"] = ["rush-hour", "--starts", cards]
    for work, question in questions.items():
        yield _row(bench, work, ["solve", "--json", "--puzzle", *question], QUICK_ROUNDS)


def checkers(bench: Bench) -> Iterator[Row]:
    question = ["solve", "--json", "--puzzle", "chinese-checkers"]
    _row(bench, "", [*question, *hard.SIX_MEN], 1, warm_up=False)  # which compiles the kernels
    yield _row(bench, "Chinese checkers, ten men", question, 1, warm_up=False)


def compiling(bench: Bench) -> Iterator[Row]:
    """The wait for the compiler: a first `explore`, less the next one."""
    cache, db = bench.folder / "cache", bench.folder / "tour.db"
    waits: tuple[list[float], list[float]] = [], []
    for _ in range(ROUNDS):
        for program, seconds in zip(([HOPGRAPH], _released(bench)), waits, strict=True):
            shutil.rmtree(cache, ignore_errors=True)
            command = ["env", f"NUMBA_CACHE_DIR={cache}", *program, "explore", db, *SAMPLE]
            cold, warm = processes(
                command, command, rounds=1, before=partial(db.unlink, missing_ok=True)
            )
            agree(cold.answer, warm.answer)
            seconds.append(cold.median - warm.median)
    ours, theirs = (Timing(seconds, None, None) for seconds in waits)
    yield Row("the first `explore`'s wait for the compiler", ours, bench.release, theirs)


def _verdicts(output: bytes) -> object:
    """What two releases must agree on. Each may find another path, and say more about it."""
    if b'"reachable"' in output[:200]:
        return [json.loads(line)["moves"] for line in output.splitlines()]
    if b'"counts"' in output[:200]:
        return json.loads(output)["counts"]
    return [line for line in output.splitlines() if not line.startswith(b"Rules:")]


def _released(bench: Bench) -> list[object]:
    return ["env", f"PYTHONPATH={bench.released}", HOPGRAPH]


@cache
def _databases(bench: Bench, *rules: str) -> tuple[Path, ...]:
    """The whole graph, as each side writes it."""
    files = tuple(bench.folder / f"{side}{''.join(rules)}.db" for side in ("ours", "theirs"))
    for program, file in zip(([HOPGRAPH], _released(bench)), files, strict=True):
        processes([*program, "build", file, "--all", *rules], rounds=1)
    return files


def _for_side(side: int, arguments: Sequence[Any]) -> list[Any]:
    """An argument that is a tuple has our value, and then the release's."""
    return [each[side] if isinstance(each, tuple) else each for each in arguments]


def _row(
    bench: Bench,
    work: str,
    arguments: list[object],
    rounds: int = ROUNDS,
    before: Callable[[], object] = lambda: None,
    warm_up: bool = True,
) -> Row:
    both = (
        ["env", HOPGRAPH, *_for_side(0, arguments)],
        [*_released(bench), *_for_side(1, arguments)],
    )
    if warm_up:  # the release has kernels of its own to compile
        processes(*both, rounds=1, before=before)
    ours, theirs = processes(*both, rounds=rounds, before=before)
    agree(_verdicts(ours.answer), _verdicts(theirs.answer))
    return Row(work, ours, bench.release, theirs)


COMPARISONS = [commands, calls, layers, other_puzzles, checkers, compiling]
