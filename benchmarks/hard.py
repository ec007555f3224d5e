"""Searches that need bounds and symmetry."""

import csv
import json
import math
import random
import shutil
import statistics
import string
import textwrap
from collections.abc import Iterator
from functools import partial
from itertools import combinations

import contenders
import hopgraph
from bench import HOPGRAPH, IMPORT_NUMBA, QUICK_ROUNDS, SAMPLE, Bench, Row, agree, published
from measure import functions, processes

SIX_MEN = "1 1 1 2 1 3 2 1 2 2 3 1", "7 9 8 8 8 9 9 7 9 8 9 9"
ACROSS_19X19 = "1 1 1 2 2 1 2 2", "18 18 18 19 19 18 19 19"
_24_TILES = "123456789ABCDEFGHIJKLMNO"
_24_PUZZLES = {
    "17425/6983A/.BCDE/NHMJF/GLIOK": 28,
    "13F75/624H9/GBEAJ/MCI8K/NL.DO": 50,
    "B28D3/H6745/.L1AF/CNGJ9/MIEOK": 54,
    "389AF/24D.O/1C7J5/6GHKE/IBMLN": 62,
}
_TILE_MARKS = "." + string.hexdigits[1:16].upper()


def ten_men(bench: Bench) -> Iterator[Row]:
    work, command = (
        "Chinese checkers, ten men: 27 moves",
        [HOPGRAPH, "solve", "--puzzle", "chinese-checkers"],
    )
    if baseline := bench.other("crossing.cpp"):
        told = [baseline, 9, 6, hopgraph.Puzzle.load("chinese-checkers").start, 13, -5]
        ours, theirs = processes(command, told, rounds=1)
        agree(theirs.answer.splitlines()[-1].partition(b";")[0], b"crossing in 27 moves")
        row = Row(work, ours, "`crossing.cpp`, on one core, told the depth and threshold", theirs)
    else:
        row = Row(work, *processes(command, rounds=1))
    agree(row.ours.answer.splitlines()[0], b"YES: 27 moves")
    yield row


def six_men(bench: Bench) -> Iterator[Row]:
    question = *SIX_MEN, hopgraph.Rules("9x9", 6, 6, "chain")
    methods = (
        partial(contenders.moves_by, method, *question) for method in ("auto", "bidirectional")
    )
    ours, theirs = functions(*methods, rounds=1)
    agree(ours.answer, theirs.answer)
    yield Row("six men: 23 moves *", ours, "`--method bidirectional`", theirs)


def wide_board(bench: Bench) -> Iterator[Row]:
    command = [HOPGRAPH, "solve", *ACROSS_19X19, "--board", "19x19"]
    ours, numba = processes(command, IMPORT_NUMBA, rounds=QUICK_ROUNDS)
    agree(ours.answer.splitlines()[0], b"YES: 68 moves")
    yield Row("four pieces across 19x19: 68 moves", ours, '`python -c "import numba"`', numba)


def fifteen_puzzle(bench: Bench) -> Iterator[Row]:
    if levels := bench.other("sliding_tiles_princeton.txt"):
        rows = [line.split()[1:] for line in levels.read_text().splitlines() if line[0] != "#"]
        rows = [row for row in rows if row[0] == "4" and 0 <= int(row[2]) <= 45]
        tiles = ("".join(_TILE_MARKS[int(tile)] for tile in row[1].split(",")) for row in rows)
        starts = ["/".join(each[at : at + 4] for at in range(0, 16, 4)) for each in tiles]
        solve_all = partial(contenders.warm, contenders.tile_moves, starts, "1234/5678/9ABC/DEF.")
        (ours,) = functions(solve_all, rounds=1)
        agree(ours.answer, [int(row[2]) for row in rows])
        yield Row(f"all {len(rows)} published 15-puzzle positions of up to 45 moves *", ours)


def korf(bench: Bench) -> Iterator[Row]:
    if not ((levels := bench.other("korf100.txt")) and (baseline := bench.other("tiles.cpp"))):
        return
    file, moves = bench.folder / "korf.toml", list(map(int, published(levels, 1)))
    file.write_text('start = ".123/4567/89AB/CDEF"\ngoal = ".123/4567/89AB/CDEF"\n')
    command = [HOPGRAPH, "solve", "--puzzle", file, "--json"]
    processes([*command, published(levels, 2)[0]], rounds=1)  # which compiles the kernels
    command += "--starts", levels
    _forget_tables()
    first, later, theirs = processes(command, command, [baseline], stdin=levels, rounds=1)
    for ours in first, later:
        agree([json.loads(line)["moves"] for line in ours.answer.splitlines()], moves)
    agree(list(map(int, theirs.answer.split())), moves)
    yield Row("Korf's 100 by `--starts`, tables included", first, "`tiles.cpp`", theirs)
    yield Row("the same with the tables on disk", later, "`tiles.cpp`", theirs)

    file = bench.folder / "random.txt"
    file.write_text("\n".join(map(_shuffled_24, range(100))))
    some = [HOPGRAPH, "solve", "--puzzle", "twenty-four-puzzle", "--starts", file, "--any", "--csv"]
    (ours,) = processes(some, rounds=1)
    lengths = [int(row["moves"]) for row in csv.DictReader(ours.answer.decode().splitlines())]
    work = f"`--any`, {len(lengths)} random 24-puzzles: {statistics.mean(lengths):.0f} moves each"
    yield Row(work, ours, "`tiles.cpp` on Korf's 100", theirs)


def _forget_tables() -> None:
    from hopgraph import cache  # which a process that runs the release lacks

    shutil.rmtree(cache.home() / "tables", ignore_errors=True)


def _shuffled_24(seed: int) -> str:
    """An even permutation of the tiles, so that it can be solved."""
    tiles = random.Random(seed).sample(_24_TILES, 24)
    if sum(a > b for a, b in combinations(tiles, 2)) % 2:
        tiles[:2] = tiles[1::-1]
    return "/".join(textwrap.wrap("".join(tiles) + ".", 5))


def twenty_four(bench: Bench) -> Iterator[Row]:
    _forget_tables()
    for start, moves in _24_PUZZLES.items():
        command = [HOPGRAPH, "solve", "--puzzle", "twenty-four-puzzle", start, "--json"]
        (ours,) = processes(command, rounds=1)
        agree(json.loads(ours.answer)["moves"], moves)
        yield Row(f"the 24-puzzle from `{start}`: {moves} moves", ours)


def loyd(bench: Bench) -> Iterator[Row]:
    swapped = [HOPGRAPH, "solve", "--puzzle", "fifteen-puzzle", "1234/5678/9ABC/DFE."]
    ours, theirs = processes(swapped, [HOPGRAPH, "solve", *SAMPLE], rounds=21)
    agree(ours.answer[:16], b"NO: disconnected")
    yield Row("Loyd's swap of 14 and 15", ours, "one `solve` of the sample", theirs)


def first_run(bench: Bench) -> Iterator[Row]:
    cache = bench.folder / "empty cache"
    for name in "klotski", "peg-solitaire":
        command = [HOPGRAPH, "solve", "--puzzle", name]
        first, later = processes(
            ["env", f"NUMBA_CACHE_DIR={cache}", *command],
            command,
            before=partial(shutil.rmtree, cache, ignore_errors=True),
        )
        agree(first.answer, later.answer)
        yield Row(f"`solve --puzzle {name}`, with an empty cache", first, "later runs", later)


def eight_pieces(bench: Bench) -> Iterator[Row]:
    (ours,) = processes([HOPGRAPH, "layers", "1 1 1 2 1 3 2 1 2 2 2 3 3 1 3 2", "--json"], rounds=1)
    agree(sum(json.loads(ours.answer)["counts"]), math.comb(64, 8))
    yield Row(f"`layers`, all {math.comb(64, 8):,} states of eight pieces on 8x8", ours)


COMPARISONS = [ten_men, six_men, wide_board, fifteen_puzzle, korf, twenty_four, loyd, first_run]
LONG = [eight_pieces]
