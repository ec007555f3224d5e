"""Puzzles whose moves are drawn."""

import csv
import json
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import contenders
from bench import EDGES, HOPGRAPH, IMPORT_NUMBA, QUICK_ROUNDS, Bench, Row, agree, published
from measure import Timing, functions, processes

PEGS = "--puzzle", "peg-solitaire", "--json"

SOKOBAN_MOVES = '[moves]\nwalk = "P. > .P"\npush = "PB. > .PB"\n'
ROOM = "#...../..B.#./.#B.../.PB.../...#../.....#"  # 111,469 states
LARGER_ROOM = "....../..B.#./.#BB../.PB.../...#../......"  # 1,033,522 states


def central_game(bench: Bench) -> Iterator[Row]:
    bench.hopgraph("solve", *PEGS)  # which compiles the kernels
    ours, numba = processes([HOPGRAPH, "solve", *PEGS], IMPORT_NUMBA, rounds=QUICK_ROUNDS)
    agree(json.loads(ours.answer)["moves"], 31)
    yield Row("`solve`, English peg solitaire", ours, '`python -c "import numba"`', numba)


def peg_layers(bench: Bench) -> Iterator[Row]:
    work, command = "`layers`, its 187,636,299 positions", [HOPGRAPH, "layers", *PEGS]
    bench.hopgraph("layers", *PEGS, "--radius", 3)
    if baseline := bench.other("pegs.cpp"):
        ours, theirs = processes(command, [baseline], rounds=1)
        counts = [int(line.split()[1]) for line in theirs.answer.splitlines()]
        agree(json.loads(ours.answer)["counts"], counts)
        yield Row(work, ours, "`pegs.cpp`", theirs)
    else:
        yield Row(work, *processes(command, rounds=1))


def peg_paths(bench: Bench) -> Iterator[Row]:
    (ours,) = processes([HOPGRAPH, "paths", *PEGS], rounds=1)
    agree(json.loads(ours.answer)["count"], 40_861_647_040_079_968)
    yield Row("`paths`, its 40,861,647,040,079,968 solutions", ours)


def boxoban(bench: Bench) -> Iterator[Row]:
    if (levels := bench.other("boxoban_1000.txt")) and (baseline := bench.other("sokoban.cpp")):
        command = [HOPGRAPH, "solve", "--puzzle", "sokoban", "--starts", levels]
        full, brief = [*command, "--json"], [*command, "--csv"]
        processes(brief, rounds=1)  # which compiles the kernels
        paths, ours, theirs = processes(full, brief, [baseline], stdin=levels, rounds=1)
        moves = theirs.answer.decode().split()
        agree([row["moves"] for row in csv.DictReader(ours.answer.decode().splitlines())], moves)
        agree([str(json.loads(line)["moves"]) for line in paths.answer.splitlines()], moves)
        yield Row("1,000 Boxoban levels by `--starts`", ours, "`sokoban.cpp`", theirs)
        yield Row("the same with `--json`, which has every step", paths, "`sokoban.cpp`", theirs)


def microban(bench: Bench) -> Iterator[Row]:
    if levels := bench.other("microban1.txt"):
        command = [HOPGRAPH, "solve", "--puzzle", "sokoban-pushes", "--starts", levels, "--json"]
        command += "--max-states", 3_000_000  # a level that is given up takes minutes by default
        ours = _allowing_unsolved(command)
        moves = [json.loads(line).get("moves") for line in ours.answer.splitlines()]
        solved = [each for each in zip(moves, published(levels, 1), strict=True) if each[0]]
        agree([pair for pair in solved if pair[1] not in ("?", str(pair[0]))], [])
        work = f"Microban in pushes, in 3 million states: {len(solved)} of {len(moves)} solved"
        yield Row(work, ours)


def any_path(bench: Bench) -> Iterator[Row]:
    """A smaller budget only ends the same search sooner. With the default it would take hours."""
    if not (levels := bench.other("sokoban_90.txt")):
        return
    command = [HOPGRAPH, "solve", "--puzzle", "sokoban-pushes", "--starts", levels, "--any"]
    command += "--json", "--notation", "lurd", "--max-states", 500_000
    ours = _allowing_unsolved(command)
    solved, judged = 0, ("--puzzle", "sokoban-pushes", "--max-states", 1, "--json")
    for text, line in zip(published(levels, 2), ours.answer.splitlines(), strict=True):
        if solution := json.loads(line).get("solution"):
            game = json.loads(bench.hopgraph("replay", solution, f"--start={text}", *judged))
            agree(game["solved"], True)
            solved += 1
    yield Row(f"`--any` on the 90 standard levels, in 500,000 states: {solved} solved", ours)


def directed_build(bench: Bench) -> Iterator[Row]:
    classic = [HOPGRAPH, "build", bench.folder / "timed.db", "--all", "--replace", "--json"]
    bench.hopgraph(*_sokoban_build(bench.folder, ROOM)[1:])  # which compiles the kernels
    ours, theirs = processes(_sokoban_build(bench.folder, LARGER_ROOM), classic)
    edges = json.loads(ours.answer)["edges"]
    agree(json.loads(theirs.answer)["edges"], EDGES)
    work = f"`build`, for each of a Sokoban room's {edges:,} edges"
    yield Row(work, ours.scaled(1 / edges), "for each classic edge", theirs.scaled(1 / EDGES))


def ordered_pairs(bench: Bench) -> Iterator[Row]:
    states = json.loads(bench.hopgraph(*_sokoban_build(bench.folder, ROOM)[1:]))["states"]
    ours, theirs = functions(
        partial(contenders.hopgraph_ordered_pairs, bench.folder / "sokoban.db"),
        partial(contenders.igraph_ordered_pairs, bench.folder / "sokoban.db"),
        rounds=1,
    )
    agree(ours.answer, theirs.answer)
    work = f"all ordered pairs of {states:,} Sokoban states *"
    yield Row(work, ours, "igraph's `path_length_hist`", theirs)


def _allowing_unsolved(command: Sequence[object]) -> Timing:
    """A level that is out of budget has a row of its own, and makes the exit status 1."""
    return processes(["sh", "-c", '"$@" || true', "sh", *command], rounds=1)[0]


def _sokoban_build(folder: Path, room: str) -> list[object]:
    (file := folder / "room.toml").write_text(f'start = "{room}"\n{SOKOBAN_MOVES}')
    whole = "--radius", "none", "--replace", "--json"
    return [HOPGRAPH, "build", folder / "sokoban.db", "--puzzle", file, *whole]


COMPARISONS = [
    central_game,
    peg_layers,
    peg_paths,
    boxoban,
    microban,
    any_path,
    directed_build,
    ordered_pairs,
]
